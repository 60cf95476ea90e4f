"""Bodies, their states and what pushes them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from .basics import ALL_LAYERS, IDENTITY, ZERO, BodyId, Quat, ShapeId, Vec3, VectorLike

Motion: TypeAlias = Literal["static", "kinematic", "dynamic"]


@dataclass(slots=True)
class Inertia:
    """The principal moments about the centre of mass, and the rotation of the principal axes in the shape's frame."""

    moments: VectorLike = (1.0, 1.0, 1.0)
    axes: VectorLike = IDENTITY


@dataclass(slots=True)
class AxisSet:
    """Which of the world's axes."""

    x: bool = False
    y: bool = False
    z: bool = False


@dataclass(slots=True)
class Reports:
    """The events that a body asks for."""

    contacts: bool = False
    hits: bool = False
    sleep: bool = False
    moves: bool = False


@dataclass(slots=True)
class Fluid:
    """Water or air. It buoys up and drags on the share of each dynamic body that is within it."""

    density: float = 1000.0
    velocity: VectorLike = ZERO
    drag: float = 1.0
    damping: float = 0.5
    wave_damping: float = 0.4


@dataclass(slots=True)
class BodyDef:
    """`position` is that of the shape's frame, and `velocity` that of the centre of mass."""

    shape: ShapeId
    position: VectorLike = ZERO
    rotation: VectorLike = IDENTITY
    motion: Motion = "dynamic"
    density: float = 1000.0
    mass: float | None = None
    velocity: VectorLike = ZERO
    angular_velocity: VectorLike = ZERO
    linear_damping: float = 0.0
    angular_damping: float = 0.0
    surface_velocity: VectorLike = ZERO
    centre: VectorLike | None = None
    inertia: Inertia | None = None
    gravity_scale: float = 1.0
    locked_travel: AxisSet = field(default_factory=AxisSet)
    locked_turn: AxisSet = field(default_factory=AxisSet)
    can_sleep: bool = True
    layers: int = 1
    mask: int = ALL_LAYERS
    sensor: bool = False
    reports: Reports = field(default_factory=Reports)
    user_data: int = 0
    enabled: bool = True
    one_way: VectorLike | None = None
    """It is solid only from this side, in the shape's frame."""
    fluid: Fluid | None = None


@dataclass(slots=True)
class Velocity:
    linear: VectorLike = ZERO
    angular: VectorLike = ZERO


@dataclass(slots=True)
class BodyState:
    position: Vec3
    rotation: Quat
    velocity: Vec3
    angular_velocity: Vec3


@dataclass(slots=True)
class Push:
    """A force and a torque, or their impulses, in the world's frame. `point` is by default the centre of mass."""

    body: BodyId
    linear: VectorLike = ZERO
    angular: VectorLike = ZERO
    point: VectorLike | None = None
    wakes: bool = True
    """If not, the force leaves a sleeper asleep. An impulse always wakes."""


@dataclass(slots=True)
class Explosion:
    """A blast. Its impulse on a body falls in a straight line with the distance to that body's nearest point."""

    position: VectorLike = ZERO
    radius: float = 5.0
    impulse: float = 1000.0
    max_speed: float = 100.0


@dataclass(slots=True)
class MassProperties:
    mass: float
    centre: Vec3
    inertia: Vec3
    axes: Quat


@dataclass(slots=True)
class BodyActivity:
    asleep: bool
    substeps: int
    island: int
    displaced_mass: float
