"""An MJCF model's actuators and tendons, in a world and in a batch."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import cairn

MODEL = """
<mujoco>
  <option timestep="0.005"/>
  <default><geom type="capsule" size="0.03" fromto="0 0 0 0.3 0 0"/><joint axis="0 1 0"/></default>
  <worldbody>
    <body pos="0 0 2"><geom/><joint name="a" damping="0.2" stiffness="3"/>
      <body pos="0.3 0 0"><geom/><joint name="b" damping="0.1"/>
        <body pos="0.3 0 0"><geom/><joint name="c" armature="0.01"/></body>
      </body>
    </body>
  </worldbody>
  <tendon><fixed name="t" stiffness="2"><joint joint="b" coef="-0.5"/><joint joint="c" coef="1"/></fixed></tendon>
  <actuator>
    <position name="servo" joint="a" kp="40" kv="1" forcerange="-6 9"/>
    <motor name="motor" joint="b" gear="3" ctrlrange="-0.5 0.5"/>
    <velocity name="wheel" joint="c" kv="0.5"/>
    <motor name="pull" tendon="t"/>
  </actuator>
</mujoco>
"""


@pytest.fixture
def scene(tmp_path):
    pytest.importorskip("mujoco")
    (tmp_path / "arm.xml").write_text(MODEL)
    scene = cairn.import_mjcf(tmp_path / "arm.xml").scene
    scene.sleep = False
    return scene


def test_controls_in_a_batch_give_the_bits_that_they_give_a_world_alone(scene, device):
    batch = cairn.Batch(device=device)
    batch.add_worlds(scene, 3)
    batch.restore(batch.save())
    alone = cairn.World(device="cpu")
    joints = cairn.add_scene(alone, scene).joints
    actuators = cairn.Actuators(scene)
    assert scene.actuator_names == ["servo", "motor", "wheel", "pull"]
    assert actuators.control_ranges()[1] == cairn.Limits(-0.5, 0.5)

    for controls in np.random.default_rng(1).uniform(-1, 1, (10, 3, 4)).astype(np.float32):
        batch.set(controls=controls)
        actuators.apply(alone, joints, controls[2])
        for each in (batch, alone):
            each.step(scene.time_step, 4)
    assert batch.hashes()[2] == alone.hash() != batch.hashes()[0]
    states = [alone.joint_state(joints[freedom.joint]) for freedom in batch.layout().freedoms]
    observed = [array.numpy()[2] for array in batch.observe("joint_positions", "joint_speeds", "joint_forces")]
    assert_allclose(observed, np.transpose([(s.position, s.speed, s.drive_force) for s in states]), atol=1e-5)


def test_a_reset_stretches_a_tendon_by_its_joints_whole_turns(scene, device):
    batch = cairn.Batch(device=device)
    batch.add_worlds(scene, 1)
    batch.reset(joint_positions=[0, 1, 7, 0])
    batch.step(1e-5, 2)
    positions, forces = (array.numpy()[0] for array in batch.observe("joint_positions", "joint_forces"))
    assert_allclose([positions[3], forces[3]], [6.5, -2 * 6.5], rtol=1e-3)


def test_actuators_need_their_joints(scene, pendulums):
    batch = pendulums(1)
    with pytest.raises(cairn.BadInputError, match="no joint 1 that can be driven"):
        cairn.Actuators(scene).attach_to(batch)
    assert batch.layout().actuators == 0


def test_worlds_whose_actuators_differ_take_no_controls(scene):
    batch = cairn.Batch(device="cpu")
    batch.add_worlds(scene, 1)
    batch.add_worlds(scene, 2)
    batch.set(controls=[0, 1, 0, 0])
    batch.add_worlds(cairn.Scene.from_json(scene.to_json().replace('"gear": 3', '"gear": 5')), 1)
    batch.add_worlds(scene, 1)
    with pytest.raises(cairn.BadInputError, match="differ"):
        batch.set(controls=[0, 1, 0, 0])
