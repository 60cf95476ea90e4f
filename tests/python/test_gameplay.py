"""Surfaces, fluids, vehicles, orientation drives and skeletons."""

import copy
import math

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import cairn

STEP = 1 / 60
G = 9.81


def add_car(world):
    """Of 1,000 kg, on a floor of its own."""
    world.add_body(shape=world.add_shape(cairn.Plane(), cairn.Material(id=4)), motion="static")
    chassis = world.add_body(shape=world.add_shape(cairn.Box((2, 0.2, 0.8))), position=(0, 0.55, 0), mass=1000)
    wheels = [cairn.Wheel((x, 0, z), stiffness=25000, drive=1) for x in (1.3, -1.3) for z in (-0.8, 0.8)]
    return world.add_joint(cairn.VehicleJoint(chassis, wheels, [cairn.AntiRollBar(0, 1, 5000)]))


def test_a_height_field_has_a_material_or_a_hole_in_each_cell():
    world = cairn.World(device="cpu")
    materials = [cairn.Material(id=11), cairn.Material(static_friction=0.75, friction_rule="min", id=12)]
    field = cairn.HeightField(4, np.zeros(8), materials=materials, cell_materials=np.uint8([1, cairn.HOLE, 0]))
    shape = world.add_shape(field)
    world.add_body(shape=shape, motion="static")
    hits = [world.cast_ray(cairn.Ray((x, 5, 0.3))) for x in (0.5, 1.5, 2.5)]
    assert [hit and hit.material for hit in hits] == [12, None, 11]
    assert world.geometry(shape).materials == materials


def test_hits_and_contacts_name_the_material_of_a_triangle():
    world = cairn.World(device="cpu")
    mesh = cairn.Mesh([(-9, 0, -9), (0, 0, 9), (9, 0, -9)], [(0, 1, 2)], [cairn.Material(), cairn.Material(id=12)], [1])
    world.add_body(shape=world.add_shape(mesh), motion="static")
    shape = world.add_shape(cairn.Sphere(), cairn.Material(id=3))
    world.add_body(shape=shape, position=(0, 0.51, 0), velocity=(0, -3, 0), reports=cairn.Reports(hits=True))
    world.step(STEP)
    (hit,), (contact,) = world.events().hits, world.contacts()
    assert (hit.material_a, hit.material_b) == (12, 3)
    assert {contact.material_a, contact.material_b} == {12, 3}


def test_a_bad_rule_or_index_of_a_material_is_named(world):
    with pytest.raises(cairn.BadInputError, match="friction_rule: must be one of 'mean'"):
        world.add_shape(cairn.Box(), cairn.Material(friction_rule="most"))
    with pytest.raises(TypeError, match=r"cell_materials\[0\]: must be a whole number from 0 to 255"):
        world.add_shape(cairn.HeightField(2, [0] * 4, cell_materials=[256]))


def test_a_floating_body_displaces_its_own_mass():
    world = cairn.World(device="cpu")
    sea = world.add_body(shape=world.add_shape(cairn.Plane()), motion="static", fluid=cairn.Fluid())
    raft = world.add_body(shape=world.add_shape(cairn.Box((1, 0.25, 1))), mass=600)
    world.step(STEP, 600)
    assert world.activity(raft).displaced_mass == approx(600, rel=0.02)
    assert world.definition(sea).fluid == cairn.Fluid()


def test_a_ball_is_thrown_up_through_a_one_way_platform_and_lands_on_it(world, ball):
    world.add_body(
        shape=world.add_shape(cairn.Box((1, 0.1, 1))), position=(0, 2, 0), motion="static", one_way=(0, 1, 0)
    )
    world.set_velocity(ball, cairn.Velocity((0, 8, 0)))
    world.step(STEP, 120)
    assert world.position(ball).y == approx(2.6, abs=0.01)


def test_a_body_falls_only_while_it_is_enabled(world):
    body = world.add_body(shape=world.add_shape(cairn.Box()), position=(0, 9, 0), enabled=False)
    world.step(STEP, 10)
    world.set_enabled(body, True)
    world.step(STEP)
    world.set_enabled([body], False)
    world.step(STEP, 10)
    assert world.velocity(body).y == approx(-G * STEP)


@pytest.mark.parametrize("wakes", [False, True])
@pytest.mark.parametrize("by_array", [False, True])
def test_a_force_wakes_a_sleeper_only_if_it_is_to(world, ball, wakes, by_array):
    world.step(STEP, 120)
    if by_array:
        world.apply_forces([[0] * 6, [0, -1, 0, 0, 0, 0]], wakes=wakes)
    else:
        world.apply_force(ball, (0, -1, 0), wakes=wakes)
    world.step(STEP)
    assert world.activity(ball).asleep != wakes


def test_each_wheel_bears_a_quarter_of_the_weight():
    world = cairn.World(device="cpu")
    car = add_car(world)
    world.step(STEP, 120)
    wheels = world.vehicle_state(car).wheels
    assert [wheel.load for wheel in wheels] == approx([1000 * G / 4] * 4, rel=0.01)
    assert [wheel.compression for wheel in wheels] == approx([1000 * G / 4 / 25000] * 4, rel=0.02)
    assert {(wheel.ground, wheel.material) for wheel in wheels} == {(world.bodies()[0], 4)}


def test_an_array_drives_the_cars_of_a_batch_as_set_controls_drives_one(device):
    batch = cairn.Batch(device=device)
    throttles = (0.5, 0, -0.25)
    for _ in throttles:
        batch.add_world(add_car)
    batch.all().set_vehicle_controls([(throttle, 0, 0, 0) for throttle in throttles])
    batch.step(STEP, 60)
    states = batch.all().vehicle_states(batch.all().joints())
    for throttle, state in zip(throttles, states, strict=True):
        world = cairn.World(device="cpu")
        car = add_car(world)
        world.set_controls(car, throttle=throttle)
        world.step(STEP, 60)
        assert state.controls == cairn.VehicleControls(throttle)
        assert state.speed == world.vehicle_state(car).speed
        assert np.sign(round(state.speed, 1)) == np.sign(throttle)
    with pytest.raises(cairn.BadInputError, match=r"controls: must have the shape \(any, 4\)"):
        batch.all().set_vehicle_controls(np.zeros((3, 5)))


@pytest.mark.parametrize(("axis", "angle"), [((0, 1, 0), 0.3), ((0, 0, 1), 0.6)])
def test_a_drive_turns_a_ball_joint_as_far_as_its_elliptical_cone_allows(world, axis, angle):
    body = world.add_body(shape=world.add_shape(cairn.Box()), position=(0, 3, 0))
    joint = world.add_joint(cairn.BallJoint(body_b=body, anchor=(0, 3, 0), cone=1, side_cone=0.3))
    world.set_drive(joint, cairn.OrientationDrive(cairn.rotation_about(axis, 0.6), max_torque=2000))
    world.step(STEP, 120)
    assert 2 * math.acos(world.rotation(body).w) == approx(angle, abs=0.01)
    assert world.drive(joint).max_torque == 2000
    world.set_drive(joint, None)
    assert world.drive(joint) is None


def test_a_skeleton_takes_a_pose_and_a_copy_of_it_replays_with_the_same_bits(world):
    shape = world.add_shape(cairn.Box())
    chest, arm = (world.add_body(shape=shape, position=(x, 1, 0), mass=10) for x in (0, 2))
    bones = [cairn.Bone(chest), cairn.Bone(arm, 0, world.add_joint(cairn.BallJoint(chest, arm, (2, 1, 0))))]
    skeleton = cairn.Skeleton(world, bones)
    assert skeleton.bones() == bones
    pose = [cairn.Pose((0, 3, 0)), cairn.Pose((2, 0, 0))]
    skeleton.teleport(world, pose)
    assert world.position(arm) == approx((2, 3, 0))
    pose[1].rotation = cairn.rotation_about((0, 0, 1), 0.5)

    def play(skeleton):
        for _ in range(90):
            skeleton.drive(world, pose, cairn.Effort(root=3), STEP)
            world.step(STEP)
        return world.hash()

    saved, copies = world.save(), [copy.copy(skeleton), copy.deepcopy(skeleton)]
    first = play(skeleton)
    for reached, wanted in zip(skeleton.pose(world), pose, strict=True):
        assert (*reached.position, *reached.rotation) == approx((*wanted.position, *wanted.rotation), abs=0.01)
    for each in copies:
        world.restore(saved)
        assert play(each) == first
    with pytest.raises(cairn.BadInputError, match="has 2 bones"):
        skeleton.teleport(world, pose[:1])
