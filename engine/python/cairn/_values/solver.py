"""The solver by itself."""

from __future__ import annotations

from dataclasses import dataclass

from .basics import IDENTITY, UNLIMITED, ZERO, VectorLike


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
