"""The bones of a skeleton, and how hard they are driven."""

from __future__ import annotations

from dataclasses import dataclass, field

from .basics import BodyId, JointId, Pose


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
