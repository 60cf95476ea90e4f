"""Rays and casts, and what they hit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from .basics import ALL_LAYERS, DOWN, ZERO, BodyId, Pose, ShapeId, Vec3, VectorLike


@dataclass(slots=True)
class Filter:
    """Which bodies a query can find. `accept` has the last word. It may read the world, but not change it."""

    mask: int = ALL_LAYERS
    ignore: BodyId | None = None
    statics: bool = True
    kinematics: bool = True
    dynamics: bool = True
    sensors: bool = False
    accept: Callable[[BodyId], bool] | None = None


@dataclass(slots=True)
class Ray:
    origin: VectorLike = ZERO
    direction: VectorLike = DOWN
    max_distance: float = 1e9


@dataclass(slots=True)
class ShapeCast:
    shape: ShapeId
    pose: Pose = field(default_factory=Pose)
    direction: VectorLike = DOWN
    max_distance: float = 1e9


@dataclass(slots=True)
class Hit:
    body: BodyId
    part: int
    point: Vec3
    normal: Vec3
    distance: float
    material: int
