import os
import subprocess

import pytest

import cairn


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and (problem := cairn.find_devices().gpu_problem):
        pytest.skip(problem)


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def device(request):
    return request.param


@pytest.fixture
def world():
    """On the CPU, with a floor."""
    world = cairn.World(device="cpu", threads=1)
    world.add_body(shape=world.add_shape(cairn.Plane()), motion="static")
    return world


@pytest.fixture
def ball(world):
    """Of 2 kg, resting on the floor."""
    return world.add_body(shape=world.add_shape(cairn.Sphere(0.5)), position=(0, 0.5, 0), mass=2)


@pytest.fixture
def pendulums():
    """Makes a batch. Each world has a bob of 1 kg, 1 m under a hinge about z, and a crate of 2 kg on a floor."""

    def build(world):
        world.add_body(shape=world.add_shape(cairn.Plane()), motion="static")
        bob = world.add_body(shape=world.add_shape(cairn.Sphere(0.1)), position=(0, 2, 0), mass=1)
        world.add_joint(cairn.HingeJoint(body_b=bob, anchor=(0, 3, 0), axis=(0, 0, 1)))
        world.add_body(shape=world.add_shape(cairn.Box()), position=(5, 0.5, 0), mass=2)

    def make(worlds, device="cpu"):
        batch = cairn.Batch(device=device, threads=1)
        for _ in range(worlds):
            batch.add_world(build)
        return batch

    return make


@pytest.fixture
def command():
    """Runs the `cairn` program, and returns what it prints."""
    program = os.environ.get("CAIRN_PROGRAM") or pytest.skip("set CAIRN_PROGRAM to the path of the cairn program")
    return lambda *arguments: subprocess.run([program, *arguments], check=True, capture_output=True, text=True).stdout
