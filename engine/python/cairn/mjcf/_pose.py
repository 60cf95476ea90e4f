"""Rigid transforms, with MuJoCo's quaternions: (w, x, y, z)."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._mujoco import mujoco

Vector = NDArray[np.float64]
Json = dict[str, Any]


def numbers(values: ArrayLike) -> list[float]:
    """For a scene file, less the noise that rounding leaves in the last digits."""
    return [round(value, 14) + 0.0 for value in np.asarray(values, dtype=float).tolist()]


@dataclass(frozen=True)
class Pose:
    position: Vector = field(default_factory=lambda: np.zeros(3))
    rotation: Vector = field(default_factory=lambda: np.array([1.0, 0.0, 0.0, 0.0]))

    @staticmethod
    def turn(axis: Vector, angle: float) -> Pose:
        return Pose(rotation=np.array([math.cos(angle / 2), *(math.sin(angle / 2) * axis)]))

    def __matmul__(self, inner: Pose) -> Pose:
        rotation = np.empty(4)
        mujoco.mju_mulQuat(rotation, self.rotation, inner.rotation)
        return Pose(self.position + self.rotate(inner.position), rotation)

    def inverse(self) -> Pose:
        return Pose(rotation=self.rotation * [1, -1, -1, -1]) @ Pose(-self.position)

    def matrix(self) -> Vector:
        flat = np.empty(9)
        mujoco.mju_quat2Mat(flat, self.rotation)
        return flat.reshape(3, 3)

    def rotate(self, vector: Vector) -> Vector:
        return self.matrix() @ vector

    def xyzw(self) -> list[float]:
        return numbers(np.roll(self.rotation, -1))

    def json(self) -> Json:
        """The keys "position" and "rotation", each unless it has its default."""
        keys = {"position": (numbers(self.position), [0, 0, 0]), "rotation": (self.xyzw(), [0, 0, 0, 1])}
        return {key: value for key, (value, default) in keys.items() if value != default}


#: Lays a shape whose axis is y, as Cairn's are, along z, as MuJoCo's are.
Y_ALONG_Z = Pose.turn(np.array([1.0, 0.0, 0.0]), math.pi / 2)

#: From MuJoCo's world to the scene's: (x, y, z) becomes (x, z, -y).
Y_UP = Y_ALONG_Z.inverse()
