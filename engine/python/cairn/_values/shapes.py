"""Geometry and materials."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Final, Literal, TypeAlias

from numpy.typing import NDArray

from .basics import ALL_LAYERS, IDENTITY, ZERO, VectorLike

HOLE: Final = 255
"""In place of a material's index, it leaves a cell out of a HeightField."""

Combine: TypeAlias = Literal["mean", "min", "max", "product", "default"]


@dataclass(slots=True)
class Box:
    half_extents: VectorLike = (0.5, 0.5, 0.5)


@dataclass(slots=True)
class Sphere:
    radius: float = 0.5


@dataclass(slots=True)
class Capsule:
    """Along y. `half_height` is that of the straight part."""

    radius: float = 0.5
    half_height: float = 0.5


@dataclass(slots=True)
class Cylinder:
    """Along y."""

    radius: float = 0.5
    half_height: float = 0.5


@dataclass(slots=True)
class Hull:
    """The convex hull of any cloud of points."""

    points: Sequence[VectorLike] | NDArray[Any]


@dataclass(slots=True)
class Mesh:
    """For static and kinematic bodies. Triangles are anticlockwise, seen from outside."""

    vertices: Sequence[VectorLike] | NDArray[Any]
    triangles: Sequence[Sequence[int]] | NDArray[Any]
    materials: Sequence[Material] = field(default_factory=list)
    triangle_materials: Sequence[int] | NDArray[Any] = field(default_factory=list)
    """For each triangle, its index in `materials`."""


@dataclass(slots=True)
class HeightField:
    """For static and kinematic bodies. `heights` is flat, row after row."""

    columns: int
    heights: VectorLike
    spacing_x: float = 1.0
    spacing_z: float = 1.0
    materials: Sequence[Material] = field(default_factory=list)
    cell_materials: Sequence[int] | NDArray[Any] = field(default_factory=list)
    """For each cell, its index in `materials`, or HOLE. It is flat too."""


@dataclass(slots=True)
class HeightPatch:
    """New heights for the rectangle of a HeightField's samples that begins at `column` and `row`."""

    column: int
    row: int
    columns: int
    heights: VectorLike


@dataclass(slots=True)
class Plane:
    """The plane y = 0, solid below, for static bodies."""


@dataclass(slots=True)
class Compound:
    """Convex shapes, or compounds of them, that move as one."""

    children: Sequence[Child]


Geometry: TypeAlias = Box | Sphere | Capsule | Cylinder | Hull | Mesh | HeightField | Plane | Compound


@dataclass(slots=True)
class Material:
    """By default, a pair takes the geometric mean of its frictions, and the larger of each of the others."""

    friction: float = 0.6
    restitution: float = 0.0
    rolling_resistance: float = 0.0
    friction_priority: int = 0
    """Of a pair whose priorities differ, the higher one's friction holds alone."""
    static_friction: float | None = None
    friction_rule: Combine = "default"
    restitution_rule: Combine = "default"
    id: int = 0
    """Your own, which hits and contacts report."""


@dataclass(slots=True)
class CollisionFilter:
    """Two things collide if each has a layer that is in the other's mask."""

    layers: int = 1
    mask: int = ALL_LAYERS


@dataclass(slots=True)
class Child:
    geometry: Geometry
    position: VectorLike = ZERO
    rotation: VectorLike = IDENTITY
    material: Material | None = None
    relative_density: float = 1.0
    filter: CollisionFilter | None = None
