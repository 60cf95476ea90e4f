"""Joints. Anchors and axes are in the world's frame. A body that is None stands for the world."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from .basics import IDENTITY, UNLIMITED, UP, ZERO, BodyId, JointId, Pose, Vec3, VectorLike, X
from .vehicles import VehicleJoint

Axis: TypeAlias = Literal[
    "along_x", "along_y", "along_z", "about_x", "about_y", "about_z", "main", "suspension", "steering", "cone"
]


@dataclass(slots=True)
class Limits:
    lower: float = -UNLIMITED
    upper: float = UNLIMITED


@dataclass(slots=True)
class Motor:
    """Drives at `speed`, or with a `target`, is a servo."""

    speed: float = 0.0
    target: float | None = None
    max_force: float = UNLIMITED
    target_speed: float = 0.0


@dataclass(slots=True)
class Spring:
    """Pushes with stiffness * (target - position) + damping * (speed - its speed)."""

    stiffness: float = 0.0
    damping: float = 0.0
    target: float = 0.0
    speed: float = 0.0
    max_force: float = UNLIMITED


@dataclass(slots=True, kw_only=True)
class Freedom:
    """A way in which a joint can move. About an axis, each force is a torque."""

    limits: Limits | None = None
    motor: Motor | None = None
    spring: Spring | None = None
    armature: float = 0.0
    friction: float = 0.0
    max_speed: float = UNLIMITED
    force: float = 0.0
    damping: float = 0.0


@dataclass(slots=True)
class OrientationDrive:
    """Turns body b to `target`, a rotation in body a's frame. It is a servo unless it has a stiffness."""

    target: VectorLike = IDENTITY
    velocity: VectorLike = ZERO
    max_torque: float = UNLIMITED
    stiffness: float = UNLIMITED
    damping: float = 0.0


@dataclass(slots=True)
class BallJoint:
    body_a: BodyId | None = None
    body_b: BodyId | None = None
    anchor: VectorLike = ZERO
    axis: VectorLike = X
    cone: float | None = None
    twist: Limits | None = None
    side_cone: float | None = None
    """Makes the cone elliptical: how far the axis may swing towards `side`, or away."""
    side: VectorLike = (0.0, 0.0, 1.0)
    drive: OrientationDrive | None = None


@dataclass(slots=True)
class HingeJoint(Freedom):
    body_a: BodyId | None = None
    body_b: BodyId | None = None
    anchor: VectorLike = ZERO
    axis: VectorLike = X


@dataclass(slots=True)
class SliderJoint(Freedom):
    body_a: BodyId | None = None
    body_b: BodyId | None = None
    anchor: VectorLike = ZERO
    axis: VectorLike = X


@dataclass(slots=True)
class FixedJoint:
    body_a: BodyId | None = None
    body_b: BodyId | None = None
    anchor: VectorLike = ZERO


@dataclass(slots=True)
class DistanceJoint(Freedom):
    """With none of a Freedom's members it is a rod, and with only an upper limit a rope."""

    body_a: BodyId | None = None
    body_b: BodyId | None = None
    anchor_a: VectorLike = ZERO
    anchor_b: VectorLike = ZERO


@dataclass(slots=True)
class WheelJoint:
    """Body b is a wheel of the chassis a. `suspension` and `steering` are locked unless given."""

    body_a: BodyId | None = None
    body_b: BodyId | None = None
    anchor: VectorLike = ZERO
    axle: VectorLike = X
    up: VectorLike = UP
    suspension: Freedom | None = None
    steering: Freedom | None = None
    drive: Freedom = field(default_factory=Freedom)


@dataclass(slots=True)
class SixAxisJoint:
    """Each of the six axes is locked unless it is given."""

    body_a: BodyId | None = None
    body_b: BodyId | None = None
    anchor: VectorLike = ZERO
    frame: VectorLike = IDENTITY
    along: Sequence[Freedom | None] = (None, None, None)
    about: Sequence[Freedom | None] = (None, None, None)


@dataclass(slots=True)
class GearJoint:
    """Moves `second` by `ratio` times what `first` moves. With a `freedom`, it is a fixed tendon."""

    first: JointId
    second: JointId
    ratio: float = 1.0
    freedom: Freedom | None = None


@dataclass(slots=True)
class CustomRow:
    """One equation of a CustomJoint: the Jacobian times the bodies' velocities is `speed`."""

    linear_a: VectorLike = ZERO
    angular_a: VectorLike = ZERO
    linear_b: VectorLike = ZERO
    angular_b: VectorLike = ZERO
    speed: float = 0.0
    error: float | None = None
    lower: float = -UNLIMITED
    upper: float = UNLIMITED
    friction_row: int | None = None


@dataclass(slots=True)
class CustomJoint:
    body_a: BodyId | None = None
    body_b: BodyId | None = None
    rows: Sequence[CustomRow] = ()


@dataclass(slots=True)
class IgnoredPair:
    """Holds nothing. Like any joint, it stops its bodies colliding."""

    body_a: BodyId | None = None
    body_b: BodyId | None = None


JointDef: TypeAlias = (
    BallJoint
    | HingeJoint
    | SliderJoint
    | FixedJoint
    | DistanceJoint
    | WheelJoint
    | SixAxisJoint
    | GearJoint
    | CustomJoint
    | IgnoredPair
    | VehicleJoint
)


@dataclass(slots=True, kw_only=True)
class JointOptions:
    break_force: float = UNLIMITED
    break_torque: float = UNLIMITED
    bodies_collide: bool = False
    pose_a: Pose | None = None
    pose_b: Pose | None = None
    user_data: int = 0


@dataclass(slots=True)
class JointState:
    """The forces are means over the last step."""

    position: float
    speed: float
    drive_force: float
    force: Vec3
    torque: Vec3
    anchor_a: Vec3
    anchor_b: Vec3
    body_a: BodyId | None
    body_b: BodyId | None
    user_data: int
