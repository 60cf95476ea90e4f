"""Runs a model in MuJoCo and, once converted, in the `cairn` program, and measures how far the two end apart.

As a script, it measures a row of the table in docs/mjcf.md for each model.
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import mujoco
import numpy as np

from cairn import mjcf

TINY_STEP = 1e-4


def compiled(xml):
    return mujoco.MjModel.from_xml_string(f"<mujoco><compiler angle='radian'/>{xml}</mujoco>")


def stiffen(model, time_step=TINY_STEP):
    """Makes MuJoCo's soft constraints as nearly rigid as a step of this length allows."""
    model.opt.timestep = time_step
    model.opt.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    model.opt.solver = mujoco.mjtSolver.mjSOL_NEWTON
    model.opt.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    model.opt.iterations = 100
    for array in (
        "geom_sol{}",
        "pair_sol{}",
        "eq_sol{}",
        "jnt_sol{}",
        "dof_sol{}",
        "tendon_sol{}_lim",
        "tendon_sol{}_fri",
    ):
        getattr(model, array.format("ref"))[:] = [2 * time_step, 1]
        getattr(model, array.format("imp"))[:] = [0.9999, 0.9999, 0.001, 0.5, 2]
    return model


def run_scene(document, folder, steps, *flags):
    """The last row of the state file for each body, by its name."""
    scene, state = Path(folder) / "scene.json", Path(folder) / "state.csv"
    scene.write_text(json.dumps(document))
    command = [os.environ["CAIRN_PROGRAM"], "run", scene, "--steps", str(steps), "--state", state]
    done = subprocess.run([*command, "--device", "cpu", "--threads", "1", *flags], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    with state.open() as text:
        rows = np.array(list(csv.reader(text))[1:], dtype=float)
    return {body["name"]: row[1:] for body, row in zip(document["bodies"], rows, strict=True)}


def matrix_of(quaternion):
    flat = np.empty(9)
    mujoco.mju_quat2Mat(flat, np.array(quaternion, dtype=float))
    return flat.reshape(3, 3)


def rotation_vector(matrix):
    quaternion, vector = np.empty(4), np.empty(3)
    mujoco.mju_mat2Quat(quaternion, matrix.ravel())
    mujoco.mju_quat2Vel(vector, quaternion, 1)
    return vector


@dataclass
class Outcome:
    model: mujoco.MjModel
    data: mujoco.MjData
    document: dict
    rows: dict

    def pose(self, body):
        """The position and the rotation matrix that Cairn gave one of MuJoCo's bodies, in MuJoCo's frame."""
        name = "world" if body == 0 else self.model.body(body).name or f"body {body}"
        z_up = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])

        def of_row(row):
            return row[:3], matrix_of(np.roll(row[3:7], 1))

        if body == 0:
            return np.zeros(3), np.eye(3)
        if name in self.rows:
            position, rotation = of_row(self.rows[name])
            return z_up @ position, z_up @ rotation
        site = next(site for site in reversed(self.document["sites"]) if site["name"].rstrip("'") == name)
        position, rotation = of_row(self.rows[site["body"]]) if site["body"] else (np.zeros(3), np.eye(3))
        turn = matrix_of(np.roll(site.get("rotation", [0, 0, 0, 1]), 1))
        return z_up @ (position + rotation @ site.get("position", [0, 0, 0])), z_up @ rotation @ turn

    def position(self, name):
        return self.pose(self.model.body(name).id)[0]

    def angle_error(self, bodies=None):
        """The largest of any hinge, and of any body's turn against its parent, in radians. By default, of all."""
        worst = 0.0
        for body in np.flatnonzero(self.model.body_jntnum) if bodies is None else bodies:
            parent = self.model.body_parentid[body]
            own, of_parent = (self.data.xmat[each].reshape(3, 3) for each in (body, parent))
            error = rotation_vector(of_parent @ self.pose(parent)[1].T @ self.pose(body)[1] @ own.T)
            hinges = (self.model.jnt_bodyid == body) & (self.model.jnt_type == int(mujoco.mjtJoint.mjJNT_HINGE))
            angles = np.linalg.lstsq(self.data.xaxis[hinges].T, error)[0]
            worst = max(worst, np.linalg.norm(error), *np.abs(angles))
        return worst

    def position_error(self):
        """The largest of any body, in metres."""
        return max(np.linalg.norm(self.pose(body)[0] - self.data.xpos[body]) for body in range(self.model.nbody))


def side_by_side(
    model, folder, *, seconds=1.0, controls=None, keyframe=None, time_step=2.5e-4, mujoco_step=TINY_STEP, flags=()
):
    """MuJoCo takes tiny steps with stiff constraints. The controls are constant."""
    document = mjcf.convert(model, keyframe=keyframe, visuals=False).document
    data = mujoco.MjData(stiffen(model, mujoco_step))
    if keyframe is not None:
        mujoco.mj_resetDataKeyframe(model, data, model.key(keyframe).id)
    if controls is not None:
        data.ctrl = controls
        for actuator, control in zip(document.get("actuators", []), controls, strict=True):
            actuator["control"] = control
    mujoco.mj_step(model, data, round(seconds / mujoco_step))
    mujoco.mj_kinematics(model, data)
    document["time_step"] = time_step
    return Outcome(model, data, document, run_scene(document, folder, round(seconds / time_step), *flags))


def with_random_start(file, seed):
    """The model without contacts, and with a keyframe "start" of random controls and angles within their limits."""
    spec = mujoco.MjSpec.from_file(str(file))
    spec.add_key(name="start")
    model = spec.compile()
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
    random = np.random.default_rng(seed)
    key = model.key("start")
    # Joints in a loop can't be placed one by one.
    for joint in np.flatnonzero(model.jnt_limited) if model.neq == 0 else []:
        key.qpos[model.jnt_qposadr[joint]] = np.interp(random.uniform(0.3, 0.7), [0, 1], model.jnt_range[joint])
    low, high = np.where(model.actuator_ctrllimited[:, None], model.actuator_ctrlrange, [-1, 1]).T
    key.ctrl = random.uniform(low, high)
    return model


def worst_of_ten_runs(file, mujoco_step):
    """The errors in the angles of joints, and in the orientation of a floating base."""
    errors = []
    for seed in range(10):
        model = with_random_start(file, seed)
        with tempfile.TemporaryDirectory() as folder:
            outcome = side_by_side(model, folder, keyframe="start", mujoco_step=mujoco_step)
        is_free = model.jnt_type == int(mujoco.mjtJoint.mjJNT_FREE)
        errors.append([outcome.angle_error(model.jnt_bodyid[chosen]) for chosen in (~is_free, is_free)])
    return np.max(errors, axis=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--mujoco-step", type=float, default=TINY_STEP, help="in seconds")
    options = parser.parse_args()
    for file in options.models:
        joints, base = worst_of_ten_runs(file, options.mujoco_step)
        print(f"{file.name}: joints {joints:.5f} rad, floating base {base:.5f} rad", flush=True)
