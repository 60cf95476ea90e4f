"""Batches. Bodies and joints are indices into Batch.bodies and Batch.joints."""

from __future__ import annotations

from dataclasses import dataclass, field

from .basics import Pose
from .joints import Axis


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
