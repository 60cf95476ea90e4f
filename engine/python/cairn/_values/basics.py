"""Vectors, poses and handles, and the constants that the other modules share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Final, NamedTuple, TypeAlias

from numpy.typing import NDArray

UNLIMITED: Final = float("inf")
ALL_LAYERS: Final = 0xFFFFFFFF

VectorLike: TypeAlias = Sequence[float] | NDArray[Any]
PathName: TypeAlias = str | PathLike[str]


class Vec3(NamedTuple):
    """Any three numbers can be given in its place."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


class Quat(NamedTuple):
    """A rotation. Any four numbers can be given in its place, in this order."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    w: float = 1.0


ZERO: Final = Vec3()
X: Final = Vec3(1.0, 0.0, 0.0)
UP: Final = Vec3(0.0, 1.0, 0.0)
DOWN: Final = Vec3(0.0, -1.0, 0.0)
IDENTITY: Final = Quat()


@dataclass(frozen=True, order=True, slots=True)
class _Handle:
    index: int
    """Its place in arrays such as World.poses()."""
    generation: int
    world: int


class ShapeId(_Handle):
    """Names a shape in one world."""

    __slots__ = ()


class BodyId(_Handle):
    """Names a body in one world."""

    __slots__ = ()


class JointId(_Handle):
    """Names a joint in one world."""

    __slots__ = ()


@dataclass(slots=True)
class Pose:
    position: VectorLike = ZERO
    rotation: VectorLike = IDENTITY


@dataclass(slots=True)
class Extent:
    """A box along the world's axes."""

    low: Vec3
    high: Vec3
