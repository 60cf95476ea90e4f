"""The limits and passive forces of one coordinate of a scene's joint."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ._pose import Json


def bounds(lower: float, upper: float) -> list[float | None]:
    """JSON has no infinity."""
    return [float(end) if math.isfinite(end) else None for end in (lower, upper)]


def within_margin(ends: tuple[float, float], margin: float) -> tuple[float, float]:
    """A limit pushes from as far off as its margin."""
    lower, upper = ends
    margin = min(margin, (upper - lower) / 2)
    return lower + margin, upper - margin


@dataclass
class Freedom:
    lower: float = -math.inf
    upper: float = math.inf
    stiffness: float = 0
    force_at_zero: float = 0  #: Of the spring.
    damping: float = 0
    armature: float = 0
    friction: float = 0

    def json(self) -> Json:
        keys: Json = {}
        if (self.lower, self.upper) != (-math.inf, math.inf):
            keys["limits"] = bounds(self.lower, max(self.lower, self.upper))
        if self.stiffness:
            keys["spring"] = {"stiffness": float(self.stiffness), "target": float(self.force_at_zero / self.stiffness)}
        passive = {"damping": self.damping, "armature": self.armature, "friction": self.friction}
        return keys | {key: float(value) for key, value in passive.items() if value}


@dataclass(frozen=True)
class Coordinate:
    """One of MuJoCo's positions or lengths, as scale * (the position of a joint of the scene) + offset.

    Its methods take MuJoCo's values, and add them to that joint's freedom.
    """

    joint: str
    freedom: Freedom
    scale: float = 1
    offset: float = 0

    def times(self, factor: float, plus: float = 0) -> Coordinate:
        return Coordinate(self.joint, self.freedom, self.scale * factor, self.offset * factor + plus)

    def limit(self, given: tuple[float, float], margin: float = 0) -> None:
        ends = [(end - self.offset) / self.scale for end in within_margin(given, margin)]
        self.freedom.lower = max(self.freedom.lower, min(ends))
        self.freedom.upper = min(self.freedom.upper, max(ends))

    def add_spring(self, stiffness: float, rest: float) -> None:
        self.freedom.stiffness += stiffness * self.scale**2
        self.freedom.force_at_zero += stiffness * self.scale * (rest - self.offset)

    def add_resistance(self, damping: float, armature: float, friction: float = 0) -> None:
        self.freedom.damping += damping * self.scale**2
        self.freedom.armature += armature * self.scale**2
        self.freedom.friction += friction * abs(self.scale)
