"""The structs of the C++ library, as dataclasses with the same names and defaults. Its enums are strings.

Units are metres, kilograms, seconds and radians. The compiled module reads and makes these by the names of their
members, which ../records.hpp lists.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Final, Literal, NamedTuple, TypeAlias

from numpy.typing import NDArray

UNLIMITED: Final = float("inf")
ALL_LAYERS: Final = 0xFFFFFFFF
HOLE: Final = 255
"""In place of a material's index, it leaves a cell out of a HeightField."""
MAX_WHEELS: Final = 8
MAX_GEARS: Final = 10

Motion: TypeAlias = Literal["static", "kinematic", "dynamic"]
Combine: TypeAlias = Literal["mean", "min", "max", "product", "default"]
DeviceKind: TypeAlias = Literal["auto", "cpu", "cuda"]
Precision: TypeAlias = Literal["float", "double"]
LogLevel: TypeAlias = Literal["note", "warning"]
Base: TypeAlias = Literal["auto", "fixed", "floating"]
Axis: TypeAlias = Literal[
    "along_x", "along_y", "along_z", "about_x", "about_y", "about_z", "main", "suspension", "steering", "cone"
]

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


# Shapes.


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


# Bodies.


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


# Joints. Anchors and axes are in the world's frame. A body that is None stands for the world.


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


# Skeletons.


@dataclass(slots=True)
class Bone:
    """`parent` is an earlier bone, and `joint` a ball joint or a hinge to its body. The root has neither."""

    body: BodyId
    parent: int = -1
    joint: JointId | None = None
    frame: Pose = field(default_factory=Pose)
    """The animation's frame of the bone, in the frame of the body's shape."""
    max_torque: float = 300.0


@dataclass(slots=True)
class Effort:
    """A share of each bone's max_torque, and how hard the world holds the root, in weights of the whole figure."""

    joints: float = 1.0
    root: float = 0.0


# Queries and events.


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


@dataclass(slots=True)
class ContactEvent:
    a: BodyId
    b: BodyId


@dataclass(slots=True)
class HitEvent:
    a: BodyId
    b: BodyId
    point: Vec3
    normal: Vec3
    speed: float
    material_a: int
    material_b: int


@dataclass(slots=True)
class SensorEvent:
    sensor: BodyId
    visitor: BodyId


@dataclass(slots=True)
class BreakEvent:
    joint: JointId
    body_a: BodyId | None
    body_b: BodyId | None
    user_data: int


@dataclass(slots=True)
class Events:
    """What happened in one step."""

    contacts_begun: list[ContactEvent]
    contacts_ended: list[ContactEvent]
    hits: list[HitEvent]
    sensors_entered: list[SensorEvent]
    sensors_left: list[SensorEvent]
    joints_broken: list[BreakEvent]
    fell_asleep: list[BodyId]
    woke: list[BodyId]
    moved: list[BodyId]
    frozen: list[BodyId]


@dataclass(slots=True)
class Contact:
    """The forces are those on body a, as means over the last step. The normal points from b towards a."""

    a: BodyId
    b: BodyId
    part_a: int
    part_b: int
    point: Vec3
    normal: Vec3
    gap: float
    normal_force: float
    friction_force: Vec3
    colour: int
    material_a: int
    material_b: int


# Worlds and devices.


@dataclass(slots=True)
class Settings:
    """What may change between steps. With 0 substeps, each island picks its own."""

    gravity: VectorLike = (0.0, -9.81, 0.0)
    substeps: int = 0
    sleep: bool = True
    profile: bool = False
    hit_speed: float = 1.0


@dataclass(slots=True, kw_only=True)
class WorldDef:
    """Of these, only `precision` and `settings` affect results."""

    device: DeviceKind = "auto"
    precision: Precision = "float"
    threads: int = 0
    settings: Settings = field(default_factory=Settings)
    memory_limit: int = 0
    log: Callable[[LogLevel, str], object] | None = None
    gpu: int = 0
    tag: int = 0


@dataclass(slots=True)
class SubstepGroup:
    substeps: int
    bodies: int


@dataclass(slots=True)
class StageTime:
    name: str
    milliseconds: float


@dataclass(slots=True)
class Statistics:
    """What the last step did."""

    bodies: int
    awake_bodies: int
    joints: int
    pairs: int
    contacts: int
    colours: int
    hubs: int
    substeps: list[SubstepGroup]
    regrowths: int
    memory_bytes: int
    stages: list[StageTime]
    visited_bodies: int


@dataclass(slots=True)
class GpuInfo:
    name: str
    compute_capability: int
    multiprocessors: int
    memory_bytes: int


@dataclass(slots=True)
class DeviceReport:
    """`gpu_problem` says why the GPU can't be used, and is empty if it can."""

    cpu_threads: int
    gpus: list[GpuInfo]
    gpu_problem: str


# Batches. Bodies and joints are indices into Batch.bodies and Batch.joints.


@dataclass(slots=True)
class JointFreedom:
    joint: int
    axis: Axis


@dataclass(slots=True)
class Accelerometer:
    """Reads acceleration less gravity, along its own axes. `pose` is in the frame of the body's shape."""

    body: int
    pose: Pose = field(default_factory=Pose)


@dataclass(slots=True)
class BatchLayout:
    """What the columns of a batch's arrays stand for."""

    bodies: int
    freedoms: list[JointFreedom]
    roots: list[int]
    accelerometers: list[Accelerometer]
    actuators: int = 0


# Files.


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


# The solver by itself.


@dataclass(slots=True)
class LcpBody:
    mass: float = 1.0
    inertia: VectorLike = (1.0, 1.0, 1.0)
    position: VectorLike = ZERO
    rotation: VectorLike = IDENTITY
    velocity: VectorLike = ZERO
    angular_velocity: VectorLike = ZERO
    force: VectorLike = ZERO
    torque: VectorLike = ZERO


@dataclass(slots=True)
class LcpRow:
    """One row of J. A negative body is the static world. `lambda_` is where the sweeps start."""

    body_a: int = -1
    body_b: int = -1
    linear_a: VectorLike = ZERO
    angular_a: VectorLike = ZERO
    linear_b: VectorLike = ZERO
    angular_b: VectorLike = ZERO
    rhs: float = 0.0
    cfm: float = 0.0
    lower: float = -UNLIMITED
    upper: float = UNLIMITED
    friction_index: int = -1
    lambda_: float = 0.0


@dataclass(slots=True, kw_only=True)
class LcpOptions:
    sweeps: int = 20
    tolerance: float = 0.0
    relaxation: float = 1.0


@dataclass(slots=True)
class VelocityChange:
    linear: VectorLike = ZERO
    angular: VectorLike = ZERO


@dataclass(slots=True)
class LcpResult:
    lambda_: list[float]
    velocity_changes: list[VelocityChange]
    residual: float
    sweeps: int
    converged: bool
