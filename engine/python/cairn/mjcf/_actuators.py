"""A scene's actuators: one for each of the model's controls, in the same order."""

from __future__ import annotations

import math
from collections import Counter

import numpy as np

from ._couplings import Couplings, fixed_tendon
from ._freedom import Coordinate, bounds
from ._joints import Joints
from ._model import Model, Names
from ._mujoco import mujoco
from ._pose import Json, Vector

_JOINT_TRANSMISSIONS = (int(mujoco.mjtTrn.mjTRN_JOINT), int(mujoco.mjtTrn.mjTRN_JOINTINPARENT))
_UNLIMITED = np.array([-math.inf, math.inf])


class _LeftOutError(Exception):
    """Says why an actuator can drive nothing."""


class Actuators:
    def __init__(self, model: Model, joints: Joints, couplings: Couplings) -> None:
        self._model = model
        self._joints = joints
        self._couplings = couplings
        self._count = len(model.mj.actuator_trntype)
        self._on_target = Counter(map(self._target, range(self._count)))
        self._with_feedback: dict[str, list[bool]] = {}  # by joint: whether each such actuator's force is limited

    def json(self, controls: Vector) -> list[Json]:
        model = self._model
        names = Names()
        entries = []
        for actuator in range(self._count):
            try:
                keys = self._keys(actuator)
            except _LeftOutError as cause:
                model.warn("actuator", actuator, f"{cause}, so it drives nothing")
                keys = {"joints": []}
            for _ in range(model.newer("actuator_ctrlnum", actuator, 1)):
                entries.append({"name": names.claim(model.name("actuator", actuator)), **keys})
        for index, entry in enumerate(entries):
            if model.mj.actuator_ctrllimited[index] and model.enables("CLAMPCTRL"):
                entry["control_range"] = bounds(*model.mj.actuator_ctrlrange[index])
            if controls[index]:
                entry["control"] = float(controls[index])
        return entries

    def _keys(self, actuator: int) -> Json:
        model, mj = self._model, self._model.mj
        group = mj.actuator_group[actuator]
        if not model.enables("ACTUATION") or (0 <= group < 31 and mj.opt.disableactuator >> group & 1):
            raise _LeftOutError("the model's options disable it")
        gain, bias = self._terms(actuator)
        has_feedback = bool(gain[1:].any() or bias[1:].any())
        rotor = [model.newer(array, actuator) for array in ("actuator_damping", "actuator_armature")]
        output = model.newer("actuator_outadr", actuator, actuator)
        gear = float(mj.actuator_gear[output, 0])
        lengths = [each.times(gear) for each in self._lengths(actuator, as_one=has_feedback or any(rotor))]
        force_range = self._force_range(actuator, gear)
        for length in lengths:
            length.add_resistance(*rotor)
            gain[0] += gain[1] * length.offset
            bias[0] += bias[1] * length.offset
        if has_feedback and np.isfinite(force_range).sum() == 1:
            model.warn("actuator", actuator, "a servo's forcerange with one infinite end is left out")
            force_range = _UNLIMITED
        if has_feedback:
            self._check_sharing(actuator, lengths[0], is_limited=bool(np.isfinite(force_range).any()))

        keys: Json = {"joints": [{"joint": length.joint, "gear": length.scale} for length in lengths]}
        if gain.tolist() != [1, 0, 0]:
            keys["gain"] = _affine(gain)
        if bias.any():
            keys["bias"] = _affine(bias)
        if np.isfinite(force_range).any():
            keys["force_range"] = bounds(*force_range)
        return keys

    def _terms(self, actuator: int) -> tuple[Vector, Vector]:
        """Of its gain and its bias: the constant, and the factors of its length and its speed."""
        model, mj = self._model, self._model.mj
        dynamics, gain_type, bias_type = (
            enum(array[actuator]).name.partition("_")[2].lower()
            for enum, array in (
                (mujoco.mjtDyn, mj.actuator_dyntype),
                (mujoco.mjtGain, mj.actuator_gaintype),
                (mujoco.mjtBias, mj.actuator_biastype),
            )
        )
        for attribute, value, known in (
            ("dyntype", dynamics, ("none", "filter", "filterexact")),
            ("gaintype", gain_type, ("fixed", "affine")),
            ("biastype", bias_type, ("none", "affine")),
        ):
            if value not in known:
                raise _LeftOutError(f'Cairn has no {attribute} "{value}"')
        if mj.actuator_plugin[actuator] >= 0:
            raise _LeftOutError("Cairn can't run its plugin")
        if dynamics != "none":
            model.warn("actuator", actuator, f'dyntype "{dynamics}" is left out, so its control acts at once')
        gain = mj.actuator_gainprm[actuator, :3] * [1, gain_type == "affine", gain_type == "affine"]
        bias = mj.actuator_biasprm[actuator, :3] * (bias_type == "affine")

        control = model.newer("actuator_ctrladr", actuator, actuator)
        is_clamped = mj.actuator_ctrllimited[control] and model.enables("CLAMPCTRL")
        controls = mj.actuator_ctrlrange[control] if is_clamped else _UNLIMITED
        if any(bias[k] + (max(gain[k] * controls) if gain[k] else 0) > 0 for k in (1, 2)):
            raise _LeftOutError("its gainprm and biasprm make a negative stiffness or damping")
        return gain, bias

    def _lengths(self, actuator: int, *, as_one: bool) -> list[Coordinate]:
        """The terms that sum to the length of its joint or its tendon."""
        mj = self._model.mj
        kind, target = self._target(actuator)
        if kind == "joint":
            if target not in self._joints.coordinates:
                raise _LeftOutError("it acts on a ball joint or a free joint")
            return [self._joints.coordinates[target]]
        if kind != "tendon":
            raise _LeftOutError(f"Cairn has no {kind} transmission")
        if not as_one and (length := fixed_tendon(mj, target)) is not None:
            return [self._joints.coordinates[joint].times(factor) for joint, factor in length.terms.items()]
        if (whole := self._couplings.tendon(target)) is None:
            raise _LeftOutError("its tendon is left out")
        return [whole]

    def _target(self, actuator: int) -> tuple[str, int]:
        mj = self._model.mj
        transmission = mj.actuator_trntype[actuator]
        name = mujoco.mjtTrn(transmission).name.partition("_")[2].lower()
        return "joint" if transmission in _JOINT_TRANSMISSIONS else name, int(mj.actuator_trnid[actuator, 0])

    def _force_range(self, actuator: int, gear: float) -> Vector:
        """Its own, within the actuatorfrcrange of its joint or its tendon."""
        model, mj = self._model, self._model.mj
        own: Vector = mj.actuator_forcerange[actuator] if mj.actuator_forcelimited[actuator] else _UNLIMITED
        kind, target = self._target(actuator)
        prefix = "jnt" if kind == "joint" else "tendon"
        if not model.newer(f"{prefix}_actfrclimited", target) or gear == 0:
            return own
        if self._on_target[kind, target] > 1:
            model.warn(kind, target, "actuatorfrcrange limits each of its actuators, and not their sum")
        shared = np.sort(getattr(mj, f"{prefix}_actfrcrange")[target] / (gear if kind == "joint" else 1))
        return np.array(np.clip(own, *shared))

    def _check_sharing(self, actuator: int, length: Coordinate, *, is_limited: bool) -> None:
        """A joint has one spring, with one limit, for all that depends on its position and its speed."""
        sharers = self._with_feedback.setdefault(length.joint, [False] if length.freedom.stiffness else [])
        sharers.append(is_limited)
        if len(sharers) > 1 and any(sharers):
            cause = "forcerange limits it together with its joint's stiffness and the joint's other actuators"
            self._model.warn("actuator", actuator, cause)


def _affine(terms: Vector) -> Json:
    return {key: term for key, term in zip(("constant", "length", "speed"), terms.tolist(), strict=True) if term}
