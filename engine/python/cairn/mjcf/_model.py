"""MuJoCo's compiled model, with the names of its elements and the warnings about them."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from ._mujoco import mujoco

_MOST_NAMED = 4

_OBJECT_TYPES = {
    "actuator": mujoco.mjtObj.mjOBJ_ACTUATOR,
    "body": mujoco.mjtObj.mjOBJ_BODY,
    "equality": mujoco.mjtObj.mjOBJ_EQUALITY,
    "flex": mujoco.mjtObj.mjOBJ_FLEX,
    "geom": mujoco.mjtObj.mjOBJ_GEOM,
    "joint": mujoco.mjtObj.mjOBJ_JOINT,
    "key": mujoco.mjtObj.mjOBJ_KEY,
    "mesh": mujoco.mjtObj.mjOBJ_MESH,
    "pair": mujoco.mjtObj.mjOBJ_PAIR,
    "plugin": mujoco.mjtObj.mjOBJ_PLUGIN,
    "sensor": mujoco.mjtObj.mjOBJ_SENSOR,
    "site": mujoco.mjtObj.mjOBJ_SITE,
    "tendon": mujoco.mjtObj.mjOBJ_TENDON,
}


class Model:
    def __init__(self, compiled: mujoco.MjModel) -> None:
        self.mj = compiled
        self._subjects_by_cause: dict[str, dict[str, None]] = {}

    def name(self, kind: str, index: int) -> str:
        """An element that has no name is called such as "joint 3"."""
        return self._given_name(kind, index) or f"{kind} {index}"

    def enables(self, flag: str) -> bool:
        """Whether <option><flag> leaves a feature on. `flag` is such as "GRAVITY"."""
        bit = getattr(mujoco.mjtDisableBit, f"mjDSBL_{flag}", None)
        return bit is None or not self.mj.opt.disableflags & int(bit)

    def enforces(self, flag: str) -> bool:
        """The same for a kind of constraint."""
        return self.enables("CONSTRAINT") and self.enables(flag)

    def stiffness(self, kind: str, index: int, given: float) -> float:
        """That of a joint or a tendon, as far as it is in force and Cairn can follow it."""
        return self._passive(kind, index, "stiffness", given) if self.enables("SPRING") else 0

    def damping(self, kind: str, index: int, given: float) -> float:
        """Likewise."""
        return self._passive(kind, index, "damping", given) if self.enables("DAMPER") else 0

    def newer(self, array: str, index: int, default: Any = 0) -> Any:
        """An item of an array that older versions of MuJoCo lack."""
        return getattr(self.mj, array)[index] if hasattr(self.mj, array) else default

    def warn(self, kind: str, index: int, cause: str) -> None:
        name = self._given_name(kind, index)
        self.warn_of(f"{kind} {json.dumps(name, ensure_ascii=False) if name else index}", cause)

    def warn_where(self, kind: str, applies: Any, cause: str) -> None:
        """Warns of each element whose row of `applies` has anything that is not 0."""
        for index in np.unique(np.nonzero(applies)[0]):
            self.warn(kind, index, cause)

    def warn_of(self, subject: str, cause: str) -> None:
        self._subjects_by_cause.setdefault(cause, {})[subject] = None

    def warnings(self) -> list[str]:
        """One line for each cause."""
        lines = []
        for cause, subjects in self._subjects_by_cause.items():
            more = f" and {len(subjects) - _MOST_NAMED} more" if len(subjects) > _MOST_NAMED else ""
            lines.append(f"{', '.join(list(subjects)[:_MOST_NAMED])}{more}: {cause}")
        return lines

    def _passive(self, kind: str, index: int, attribute: str, given: float) -> float:
        if given < 0:
            self.warn(kind, index, f"a negative {attribute} is left out")
        return max(given, 0) if self.enables("PASSIVE") else 0

    def _given_name(self, kind: str, index: int) -> str | None:
        name: str | None = mujoco.mj_id2name(self.mj, _OBJECT_TYPES[kind], index)
        return name


class Names:
    """Hands out distinct names, for one list of a scene."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def claim(self, name: str) -> str:
        while name in self._taken:
            name += "'"
        self._taken.add(name)
        return name
