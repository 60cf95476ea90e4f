"""Vehicles, their wheels and their drivetrains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final

from .basics import UP, ZERO, BodyId, Pose, Vec3, VectorLike, X

MAX_WHEELS: Final = 8
MAX_GEARS: Final = 10


@dataclass(slots=True)
class Tyre:
    """Its force rises with slip to a peak of the load times the friction, and then falls to `sliding` times that."""

    friction: float = 1.5
    peak_slip: float = 0.12
    peak_angle: float = 0.14
    sliding: float = 0.8
    rolling_resistance: float = 0.01


@dataclass(slots=True)
class Wheel:
    """`position` is that of its centre with the suspension fully compressed, in the frame of the chassis's shape."""

    position: VectorLike = ZERO
    radius: float = 0.33
    width: float = 0.22
    inertia: float = 1.5
    travel: float = 0.3
    stiffness: float | None = None
    damping: float | None = None
    max_steer: float = 0.0
    drive: float = 0.0
    """Its share of the engine's torque."""
    brake_torque: float = 2500.0
    handbrake_torque: float = 0.0
    tyre: Tyre = field(default_factory=Tyre)


@dataclass(slots=True)
class AntiRollBar:
    """Between the wheels that have these indices."""

    left: int = 0
    right: int = 1
    stiffness: float = 0.0


@dataclass(slots=True)
class Drivetrain:
    """An engine, a gearbox and the differentials. A gear is the engine's turns for one of the wheels'."""

    max_torque: float = 300.0
    max_power: float = 120000.0
    max_speed: float = 650.0
    gears: VectorLike = (12.0, 7.5, 5.2, 4.0, 3.2)
    reverse_gear: float = 12.0
    torque_bias: float = 2.5


@dataclass(slots=True)
class VehicleControls:
    """A negative throttle reverses, and positive steering is to the left. With a gear of 0, it shifts by itself."""

    throttle: float = 0.0
    brake: float = 0.0
    handbrake: float = 0.0
    steering: float = 0.0
    gear: int = 0


@dataclass(slots=True)
class VehicleJoint:
    """Puts a body on wheels. Its directions are in the frame of the chassis's shape, unlike those of other joints."""

    chassis: BodyId
    wheels: Sequence[Wheel] = ()
    anti_roll_bars: Sequence[AntiRollBar] = ()
    drivetrain: Drivetrain = field(default_factory=Drivetrain)
    forward: VectorLike = X
    up: VectorLike = UP
    anti_lock: bool = True
    air_drag: float = 0.4
    downforce: float = 0.0
    controls: VehicleControls = field(default_factory=VehicleControls)


@dataclass(slots=True)
class WheelState:
    """Of the last step, in the world's frame. In the air, `ground` is None and the members after it are zeros."""

    pose: Pose
    compression: float
    spin: float
    steer: float
    ground: BodyId | None
    material: int
    point: Vec3
    normal: Vec3
    load: float
    force: Vec3
    slip: float
    slip_angle: float


@dataclass(slots=True)
class VehicleState:
    speed: float
    engine_speed: float
    gear: int
    controls: VehicleControls
    wheels: list[WheelState]
