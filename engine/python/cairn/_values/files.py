"""Imports and recordings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from .basics import PathName, Pose
from .bodies import BodyState

Base: TypeAlias = Literal["auto", "fixed", "floating"]


@dataclass(slots=True, kw_only=True)
class ImportOptions:
    """All but `floor` are for URDF only."""

    floor: bool | None = None
    base: Base = "auto"
    servos: bool = False
    self_collision: bool = False
    pose: Mapping[str, float] = field(default_factory=dict)
    package_paths: Sequence[PathName] = ()


@dataclass(slots=True)
class ImportedLink:
    """A link's body, as an index among the scene's, and its pose in that body's frame."""

    body: int
    pose: Pose


@dataclass(slots=True)
class Frame:
    """One step of a recording. `bodies` is empty if that step's were not kept."""

    step: int
    hash: int
    bodies: list[BodyState]
