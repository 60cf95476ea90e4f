"""Which rigid bodies a model becomes, with their masses, and where they are in a given state.

Bodies that move as one are merged into a link. Cairn has one joint between two bodies, so a body with several joints
hangs from a chain of carriers: links with next to no mass, and no shape.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ._geoms import geom_frame, is_ground
from ._model import Model, Names
from ._mujoco import mujoco
from ._pose import Y_UP, Json, Pose, Vector, numbers

FREE, BALL, SLIDE, HINGE = (int(getattr(mujoco.mjtJoint, f"mjJNT_{t}")) for t in ("FREE", "BALL", "SLIDE", "HINGE"))

#: A carrier's mass and inertia, as a share of those of the body that it carries.
_CARRIER_SHARE = 1e-4
#: Kilograms, and kg·m², for a body that has less.
_LEAST_MASS, _LEAST_MOMENT = 1e-7, 1e-15


@dataclass(eq=False)
class Link:
    name: str
    motion: str
    body: int  #: The MuJoCo body whose frame it has, or that it carries.
    joint: int | None = None  #: The joint that it hangs by.
    parent: Link | None = None  #: Over that joint. None is the world.
    frame: Pose = field(default_factory=Pose)  #: Its own, in that of its body.
    geoms: list[int] = field(default_factory=list)
    members: list[int] = field(default_factory=list)  #: The MuJoCo bodies that it is made of. A carrier has none.
    centre: Vector = field(default_factory=lambda: np.zeros(3))  #: Of mass, in its frame.


class Links:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._names = Names()
        self.all: list[Link] = []
        self.of_body: list[Link | None] = []  #: None for a static body with no geoms.
        self.of_joint: dict[int, Link] = {}
        self.of_geom: dict[int, Link] = {}
        self.body_frames: list[Pose] = []  #: Each body's frame in its link's, or else in the scene's.
        names = [self._names.claim(model.name("body", body)) for body in range(model.mj.nbody)]
        self._at_rest = State(model, model.mj.qpos0)
        for body, name in enumerate(names):
            self._add_body(body, name)

    def frame_in_link(self, body: int, frame: Pose) -> tuple[Link | None, Pose]:
        return self.of_body[body], self.body_frames[body] @ frame

    def mass_keys(self, link: Link) -> Json:
        """Those of the link's body in the scene."""
        if link.motion != "dynamic":
            return {"motion": link.motion}
        mj = self._model.mj
        members = link.members or self.of_joint[mj.body_jntadr[link.body] + mj.body_jntnum[link.body] - 1].members
        mass, centre, inertia = self._sum_masses(members)
        moments, axes = _principal_axes(inertia)
        if link.members:
            keys = {"mass": mass, "centre": numbers(centre), "inertia": {"moments": moments, "axes": axes.xyzw()}}
        else:
            keys = {"mass": mass * _CARRIER_SHARE, "inertia": {"moments": [min(moments) * _CARRIER_SHARE] * 3}}
        if lifted := float(mj.body_mass[members] @ mj.body_gravcomp[members]):
            keys["gravity_scale"] = 1 - lifted / mass
        if link.members and np.ptp(mj.body_gravcomp[members][mj.body_mass[members] > 0].tolist() or [0]) > 0:
            cause = "the bodies that are fixed to it differ in gravcomp, whose sum lifts at their centre of mass"
            self._model.warn("body", link.body, cause)
        return keys

    def _add_body(self, body: int, name: str) -> None:
        mj = self._model.mj
        parent = self.of_body[mj.body_parentid[body]] if body else None
        geoms = range(mj.body_geomadr[body], mj.body_geomadr[body] + mj.body_geomnum[body])
        # A compound can't hold a plane or a height field, so each is a body by itself.
        grounds = [geom for geom in geoms if is_ground(mj, geom)]
        solids = [geom for geom in geoms if geom not in grounds]
        frame = Pose()
        link: Link | None = None
        if mj.body_jntnum[body]:
            link = self._add_chain(body, name, parent)
        elif mj.body_mocapid[body] >= 0:
            link = self._add(Link(name, "kinematic", body))
        elif parent is not None and parent.motion != "static":
            link = parent
            frame = self.body_frames[mj.body_parentid[body]] @ Pose(mj.body_pos[body], mj.body_quat[body])
        elif solids:
            link = self._add(Link(name, "static", body))
        else:
            frame = self._at_rest.body_pose(body)
        self.of_body.append(link)
        self.body_frames.append(frame)
        if link is not None:
            link.members.append(body)
            link.geoms += solids
            link.centre = self._sum_masses(link.members)[1]
            self.of_geom.update(dict.fromkeys(solids, link))
        for geom in grounds:
            ground = Link(self._names.claim(self._model.name("geom", geom)), "static", body, geoms=[geom])
            ground.frame = geom_frame(mj, geom)
            self.of_geom[geom] = self._add(ground)

    def _add_chain(self, body: int, name: str, parent: Link | None) -> Link:
        mj = self._model.mj
        *carried, last = range(mj.body_jntadr[body], mj.body_jntadr[body] + mj.body_jntnum[body])
        for joint in carried:
            carrier = self._names.claim(f"{self._model.name('joint', joint)} carrier")
            parent = self._add(Link(carrier, "dynamic", body, joint, parent, Pose(mj.jnt_pos[joint + 1])))
        return self._add(Link(name, "dynamic", body, last, parent))

    def _add(self, link: Link) -> Link:
        self.all.append(link)
        if link.joint is not None:
            self.of_joint[link.joint] = link
        return link

    def _sum_masses(self, bodies: list[int]) -> tuple[float, Vector, Vector]:
        """The mass, its centre, and the inertia tensor about that, in the frame of the bodies' link."""
        mj = self._model.mj
        frames = [self.body_frames[body] @ Pose(mj.body_ipos[body], mj.body_iquat[body]) for body in bodies]
        mass = max(float(mj.body_mass[bodies].sum()), _LEAST_MASS)
        centre = mj.body_mass[bodies] @ np.array([frame.position for frame in frames]) / mass
        inertia = np.zeros((3, 3))
        for body, frame in zip(bodies, frames, strict=True):
            arm = frame.position - centre
            inertia += frame.matrix() @ np.diag(mj.body_inertia[body]) @ frame.matrix().T
            inertia += mj.body_mass[body] * (arm @ arm * np.eye(3) - np.outer(arm, arm))
        return mass, centre, inertia


class State:
    """The poses and velocities that go with MuJoCo's coordinates, in the scene's frame."""

    def __init__(self, model: Model, qpos: Vector, key: int | None = None) -> None:
        """The velocities and the poses of mocap bodies are those of the keyframe `key`, if one is given."""
        self._mj = mj = model.mj
        self._data = data = mujoco.MjData(mj)
        if key is not None:
            mujoco.mj_resetDataKeyframe(mj, data, key)
        data.qpos = qpos
        mujoco.mj_normalizeQuat(mj, data.qpos)
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_comVel):
            stage(mj, data)
        self.qpos: Vector = data.qpos
        self.controls: Vector = data.ctrl

    def body_pose(self, body: int) -> Pose:
        return Y_UP @ Pose(self._data.xpos[body], self._data.xquat[body])

    def pose(self, link: Link | None) -> Pose:
        if link is None:
            return Pose()
        if link.joint is None or link.members:
            return self.body_pose(link.body) @ link.frame
        return self.before(link.joint) @ self._motion(link.joint, self.qpos) @ link.frame

    def before(self, joint: int) -> Pose:
        """Where the joint's body would be, had only its earlier joints moved it."""
        mj = self._mj
        body = mj.jnt_bodyid[joint]
        pose = self.body_pose(mj.body_parentid[body]) @ Pose(mj.body_pos[body], mj.body_quat[body])
        for earlier in range(mj.body_jntadr[body], joint):
            pose = pose @ self._motion(earlier, self.qpos)
        return pose

    def at_zero(self, joint: int) -> Pose:
        """The same, had this joint moved it too, to a position of 0."""
        if self._mj.jnt_type[joint] == BALL:
            return self.before(joint)
        return self.before(joint) @ self._motion(joint, np.zeros_like(self.qpos))

    def body_keys(self, link: Link) -> Json:
        """The pose and the velocities of the link's body in the scene."""
        mj, data = self._mj, self._data
        pose = self.pose(link)
        if link.joint is None or not data.qvel.any():
            return pose.json()
        # MuJoCo's spatial velocities are (angular, linear), at the centre of mass of the whole tree.
        first = mj.body_dofadr[link.body]
        end = first + mj.body_dofnum[link.body] if link.members else mj.jnt_dofadr[link.joint + 1]
        spatial = data.cvel[mj.body_parentid[link.body]] + data.qvel[first:end] @ data.cdof[first:end]
        angular, linear = Y_UP.rotate(spatial[:3]), Y_UP.rotate(spatial[3:])
        arm = (pose @ Pose(link.centre)).position - Y_UP.rotate(data.subtree_com[mj.body_rootid[link.body]])
        return pose.json() | {
            "velocity": numbers(linear + np.cross(angular, arm)),
            "angular_velocity": numbers(angular),
        }

    def _motion(self, joint: int, qpos: Vector) -> Pose:
        mj = self._mj
        at = mj.jnt_qposadr[joint]
        moved = qpos[at] - mj.qpos0[at]
        if mj.jnt_type[joint] == SLIDE:
            return Pose(mj.jnt_axis[joint] * moved)
        turn = Pose.turn(mj.jnt_axis[joint], moved) if mj.jnt_type[joint] == HINGE else Pose(rotation=qpos[at : at + 4])
        return Pose(mj.jnt_pos[joint]) @ turn @ Pose(-mj.jnt_pos[joint])


def _principal_axes(inertia: Vector) -> tuple[list[float], Pose]:
    moments, axes = np.linalg.eigh(inertia)
    rotation = np.empty(4)
    mujoco.mju_mat2Quat(rotation, (axes * np.sign(np.linalg.det(axes))).ravel())
    return [max(moment, _LEAST_MOMENT) for moment in moments.tolist()], Pose(rotation=rotation)
