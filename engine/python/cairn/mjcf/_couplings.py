"""What ties a model's joints and bodies together beyond its trees: equalities and tendons."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Polynomial

from ._freedom import Coordinate, within_margin
from ._joints import Joints
from ._links import HINGE, SLIDE, Link, Links, State
from ._model import Model
from ._mujoco import mujoco
from ._pose import Json, Pose, Vector, numbers

_CONNECT, _WELD, _JOINT, _TENDON = (
    int(getattr(mujoco.mjtEq, f"mjEQ_{kind}")) for kind in ("CONNECT", "WELD", "JOINT", "TENDON")
)
_WRAP_JOINT, _WRAP_SITE = int(mujoco.mjtWrap.mjWRAP_JOINT), int(mujoco.mjtWrap.mjWRAP_SITE)

#: A coefficient this small is what is left when others cancel.
_NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class JointSum:
    """The sum of coefficient * position over some of the model's joints, plus a constant."""

    terms: dict[int, float]
    constant: float = 0

    def plus(self, factor: float, other: JointSum) -> JointSum:
        terms = defaultdict(float, self.terms)
        for joint, coefficient in other.terms.items():
            terms[joint] += factor * coefficient
        kept = {joint: coefficient for joint, coefficient in terms.items() if abs(coefficient) > _NEGLIGIBLE}
        return JointSum(kept, self.constant + factor * other.constant)

    def at(self, mj: mujoco.MjModel, qpos: Vector) -> float:
        return float(self.constant + sum(c * qpos[mj.jnt_qposadr[joint]] for joint, c in self.terms.items()))

    def without(self, zeros: list[JointSum]) -> JointSum:
        """The same value in fewer joints, given sums that are held at 0. The first joint of each is eliminated."""
        result = self
        for zero in zeros:
            joint, coefficient = next(iter(zero.terms.items()))
            result = result.plus(-result.terms.get(joint, 0) / coefficient, zero)
        return result


def fixed_tendon(mj: mujoco.MjModel, tendon: int) -> JointSum | None:
    """Its length, or None if the tendon is spatial."""
    length = JointSum({})
    for wrap in _wraps(mj, tendon):
        if mj.wrap_type[wrap] != _WRAP_JOINT:
            return None
        length = length.plus(float(mj.wrap_prm[wrap]), JointSum({int(mj.wrap_objid[wrap]): 1}))
    return length


def first_positions(model: Model, qpos: Vector) -> Vector:
    """`qpos`, moved to within the joints' limits and onto their equalities. A gear holds whatever it starts with."""
    mj = model.mj
    moved = qpos.copy()
    for joint in np.flatnonzero(mj.jnt_limited & np.isin(mj.jnt_type, (HINGE, SLIDE)) & model.enforces("LIMIT")):
        at = mj.jnt_qposadr[joint]
        moved[at] = np.clip(moved[at], *within_margin(mj.jnt_range[joint], mj.jnt_margin[joint]))
    for zero in reversed(_joint_equalities(model, moved)[1]):
        follower, coefficient = next(iter(zero.terms.items()))
        moved[mj.jnt_qposadr[follower]] -= zero.at(mj, moved) / coefficient
    model.warn_where(
        "joint",
        ~np.isclose(moved, qpos)[mj.jnt_qposadr],
        "its first position breaks its range or an equality, so it starts where they allow",
    )
    return moved


def _joint_equalities(model: Model, qpos: Vector) -> tuple[dict[int, JointSum], list[JointSum]]:
    """Those that a gear or a limit can hold, each as a sum that is 0, with polynomials linearised at `qpos`.

    They come by index as they were given, and then with the first joint of each eliminated from all later ones.
    """
    mj = model.mj
    given: dict[int, JointSum] = {}
    eliminated: list[JointSum] = []
    for equality in _active_equalities(model, (_JOINT, _TENDON)):
        first, second = (
            _moved_length(mj, mj.eq_type[equality], end) for end in (mj.eq_obj1id[equality], mj.eq_obj2id[equality])
        )
        if first is None or second is None:
            model.warn("equality", equality, "one of spatial tendons is left out")
            continue
        curve, x = Polynomial(mj.eq_data[equality, :5]), second.at(mj, qpos)
        if second.terms and curve.coef[2:].any():
            model.warn("equality", equality, "polycoef is not linear, so its tangent at the first pose is held")
        slope = float(curve.deriv()(x))
        zero = first.plus(-slope, second).plus(-1, JointSum({}, float(curve(x)) - slope * x))
        if len(zero.terms) > 2:
            model.warn("equality", equality, "one that ties more than two joints is left out")
        elif (new := zero.without(eliminated)).terms:
            given[equality] = zero
            eliminated.append(new)
    return given, eliminated


def _moved_length(mj: mujoco.MjModel, kind: int, end: int) -> JointSum | None:
    """How far one end of an equality is from its reference."""
    length = JointSum({}) if end < 0 else JointSum({int(end): 1}) if kind == _JOINT else fixed_tendon(mj, end)
    return None if length is None else JointSum(length.terms, -length.at(mj, mj.qpos0))


def _active_equalities(model: Model, kinds: tuple[int, ...]) -> list[int]:
    mj = model.mj
    found: list[int] = np.flatnonzero(mj.eq_active0 & np.isin(mj.eq_type, kinds) & model.enforces("EQUALITY")).tolist()
    return found


def _wraps(mj: mujoco.MjModel, tendon: int) -> range:
    return range(mj.tendon_adr[tendon], mj.tendon_adr[tendon] + mj.tendon_num[tendon])


class Couplings:
    """Adds them to the joints. A tendon gets a joint only once something acts on it."""

    def __init__(self, model: Model, links: Links, joints: Joints, start: State) -> None:
        self._model = model
        self._links = links
        self._joints = joints
        self._start = start
        self._of_tendon: dict[int, Coordinate | None] = {}
        mj = model.mj
        given, self._zeros = _joint_equalities(model, start.qpos)
        for equality, zero in given.items():
            self._hold_at_zero(equality, zero)
        for equality in _active_equalities(model, (_CONNECT, _WELD)):
            self._join_bodies(equality)
        model.warn_where(
            "equality", ~np.isin(mj.eq_type, (_CONNECT, _WELD, _JOINT, _TENDON)), "one of flexes is left out"
        )
        model.warn_where("equality", mj.eq_active0 == 0, "one that is not active is left out")
        for tendon in range(mj.ntendon):
            self._add_passive_forces(tendon)

    def tendon(self, tendon: int) -> Coordinate | None:
        """Its length, or None with a warning if no joint of a scene can measure that."""
        if tendon not in self._of_tendon:
            length = fixed_tendon(self._model.mj, tendon)
            self._of_tendon[tendon] = self._spatial(tendon) if length is None else self._fixed(tendon, length)
        return self._of_tendon[tendon]

    def _hold_at_zero(self, equality: int, zero: JointSum) -> None:
        first, *others = self._scaled(zero)
        if not others:
            first.limit((-zero.constant, -zero.constant))
            return
        keys = {"joints": [others[0].joint, first.joint], "ratio": -others[0].scale / first.scale}
        self._joints.add(self._model.name("equality", equality), "gear", keys)

    def _join_bodies(self, equality: int) -> None:
        mj = self._model.mj
        ends, data = (mj.eq_obj1id[equality], mj.eq_obj2id[equality]), mj.eq_data[equality]
        is_weld = mj.eq_type[equality] == _WELD
        if mj.eq_objtype[equality] == int(mujoco.mjtObj.mjOBJ_SITE):
            frames = [self._site(site) for site in ends]
        else:
            in_bodies = (Pose(data[3:6], data[6:10]), Pose(data[:3])) if is_weld else (Pose(data[:3]), Pose(data[3:6]))
            frames = [self._on_body(body, frame) for body, frame in zip(ends, in_bodies, strict=True)]
        (a, on_a), (b, on_b) = frames if _is_dynamic(frames[1][0]) else reversed(frames)
        if a is b or not _is_dynamic(b):
            return
        is_rigid = is_weld and data[10] != 0  # torquescale
        closing = on_a @ on_b.inverse() if is_rigid else Pose(on_a.position - on_b.position)
        keys = self._joints.between(a, b) | {"anchor": numbers(on_a.position)}
        if (closed := (closing @ self._start.pose(b)).json()) != self._start.pose(b).json():
            keys["pose_b"] = closed
        self._joints.add(self._model.name("equality", equality), "fixed" if is_rigid else "ball", keys)

    def _add_passive_forces(self, tendon: int) -> None:
        model, mj = self._model, self._model.mj
        is_limited = mj.tendon_limited[tendon] and model.enforces("LIMIT")
        stiffness = model.stiffness("tendon", tendon, mj.tendon_stiffness[tendon])
        shortest, longest = mj.tendon_lengthspring[tendon]
        if stiffness and shortest != longest:
            model.warn("tendon", tendon, "a springlength with a dead band becomes its middle")
        resistance = (
            model.damping("tendon", tendon, mj.tendon_damping[tendon]),
            model.newer("tendon_armature", tendon),
            mj.tendon_frictionloss[tendon] * model.enforces("FRICTIONLOSS"),
        )
        if not (is_limited or stiffness or any(resistance)) or (length := self.tendon(tendon)) is None:
            return
        if is_limited:
            length.limit(mj.tendon_range[tendon], mj.tendon_margin[tendon])
        length.add_spring(stiffness, (shortest + longest) / 2)
        length.add_resistance(*resistance)

    def _fixed(self, tendon: int, length: JointSum) -> Coordinate | None:
        # Joints that equalities tie together count as one.
        length = min(length, length.without(self._zeros), key=lambda each: len(each.terms) or 2)
        terms = self._scaled(length)
        if len(terms) == 1:
            return terms[0].times(1, plus=length.constant)
        if len(terms) != 2:
            self._model.warn("tendon", tendon, "a fixed tendon of more than two joints can only carry a motor's force")
            return None
        first, second = terms
        keys = {"joints": [first.joint, second.joint], "ratio": -first.scale / second.scale}
        gear = self._joints.add_free(self._model.name("tendon", tendon), "gear", keys)
        return gear.times(second.scale, plus=first.offset + second.offset + length.constant)

    def _spatial(self, tendon: int) -> Coordinate | None:
        mj = self._model.mj
        wraps = _wraps(mj, tendon)
        if mj.wrap_type[wraps].tolist() != [_WRAP_SITE, _WRAP_SITE]:
            self._model.warn("tendon", tendon, "a spatial tendon is left out unless it runs straight between two sites")
            return None
        (a, on_a), (b, on_b) = (self._site(site) for site in mj.wrap_objid[wraps])
        if a is b:
            return None
        keys: Json = {"anchor_a": numbers(on_a.position), "anchor_b": numbers(on_b.position)}
        # With no limits at all, it would be a rod.
        keys = self._joints.between(a, b) | keys | {"limits": [None, None]}
        return self._joints.add_free(self._model.name("tendon", tendon), "distance", keys)

    def _scaled(self, length: JointSum) -> list[Coordinate]:
        return [self._joints.coordinates[joint].times(coefficient) for joint, coefficient in length.terms.items()]

    def _site(self, site: int) -> tuple[Link | None, Pose]:
        mj = self._model.mj
        return self._on_body(mj.site_bodyid[site], Pose(mj.site_pos[site], mj.site_quat[site]))

    def _on_body(self, body: int, frame: Pose) -> tuple[Link | None, Pose]:
        """The body's link, and where a frame on the body starts."""
        return self._links.of_body[body], self._start.body_pose(body) @ frame


def _is_dynamic(link: Link | None) -> bool:
    return link is not None and link.motion == "dynamic"
