"""Worlds and devices."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from .basics import VectorLike

DeviceKind: TypeAlias = Literal["auto", "cpu", "cuda"]
Precision: TypeAlias = Literal["float", "double"]
LogLevel: TypeAlias = Literal["note", "warning"]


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
