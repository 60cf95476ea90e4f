"""Sharing by DLPack. The tests of PyTorch and JAX are skipped where those are not installed."""

import gc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import cairn

STEP = 1 / 60
WORLDS = 64
CRATE_AT_REST = [[5, 0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]]


def place(batch, angles):
    batch.reset(joint_positions=angles, root_states=CRATE_AT_REST)


def test_numpy_shares_an_arrays_memory(world, ball):
    poses = world.device_poses()
    assert np.shares_memory(np.from_dlpack(poses), np.asarray(poses))
    assert not np.shares_memory(np.from_dlpack(poses, copy=True), np.asarray(poses))
    assert np.from_dlpack(poses)[ball.index].tolist() == [0, 0.5, 0, 0, 0, 0, 1]


def test_an_array_keeps_its_values_after_the_world_grows_and_goes(device):
    world = cairn.World(device=device)
    shape = world.add_shape(cairn.Sphere())
    world.add_body(shape=shape, position=(1, 2, 3))
    array, view = world.device_poses(), world.poses()
    for height in range(300):
        world.add_body(shape=shape, position=(9, 2 * height, 0))
        if height % 100 == 0:
            world.step(STEP)
            world.device_poses()
    del world
    gc.collect()
    assert array.numpy().tolist() == view.tolist() == [[1, 2, 3, 0, 0, 0, 1]]


def test_memory_is_used_again_only_once_nothing_holds_it(pendulums):
    batch = pendulums(2)
    held = np.from_dlpack(batch.observe("joint_positions")[0])
    address = held.ctypes.data
    place(batch, 1)
    later = np.from_dlpack(batch.observe("joint_positions")[0])
    assert_allclose([held, later], [[[0], [0]], [[1], [1]]], atol=1e-6)
    del held
    assert np.from_dlpack(batch.observe("joint_positions")[0]).ctypes.data == address


def test_what_dlpack_forbids_is_refused(world):
    poses = world.device_poses()
    assert poses.__dlpack_device__() == (1, 0)
    with pytest.raises(ValueError, match="must be None"):
        poses.__dlpack__(stream=1)
    with pytest.raises(BufferError):
        poses.__dlpack__(dl_device=(2, 0))


def test_empty_arrays_go_both_ways(device):
    world = cairn.World(device=device)
    world.apply_forces(np.zeros((0, 6)))
    assert world.poses().shape == (0, 7)
    assert world.cast_rays(np.zeros((0, 8))).normal.numpy().shape == (0, 3)


def test_a_world_takes_forces_goals_and_rays_as_arrays(device):
    world = cairn.World(device=device, settings=cairn.Settings(gravity=(0, 0, 0)))
    shape = world.add_shape(cairn.Sphere())
    world.add_body(shape=shape, mass=2)
    wheel = world.add_body(shape=shape, position=(5, 0, 0))
    world.add_joint(cairn.HingeJoint(body_b=wheel, anchor=(5, 0, 0), motor=cairn.Motor()))
    assert_array_equal(world.cast_rays(cairn.pack_rays([[5, 3, 0], [3, 3, 0]], (0, -1, 0))).body, [1, -1])
    world.apply_forces([[120, 0, 0, 0, 0, 0]])
    world.set_motor_goals([3])
    world.step(STEP)
    assert_allclose(world.device_velocities(), [[1, 0, 0, 0, 0, 0], [0, 0, 0, 3, 0, 0]], atol=1e-4)


def test_pytorch_shares_memory_both_ways(pendulums, device):
    torch = pytest.importorskip("torch")
    batch = pendulums(WORLDS, device)
    angles = torch.linspace(-1, 1, WORLDS, device=device)[:, None].contiguous()
    batch.reset(angles[:, 0] > 0, joint_positions=angles, root_states=CRATE_AT_REST)
    array, failed = batch.observe("joint_positions", "failed")
    first, second = torch.from_dlpack(array), torch.from_dlpack(array)
    assert (first.device.type, first.data_ptr()) == (device, second.data_ptr())
    assert torch.from_dlpack(failed).tolist() == [False] * WORLDS
    hits = batch.cast_rays(torch.as_tensor(cairn.pack_rays(np.full((WORLDS, 1, 3), 9), (0, -1, 0)), device=device))
    del batch, array
    gc.collect()
    torch.testing.assert_close(first, angles.clamp(min=0), atol=1e-6, rtol=0)
    assert torch.from_dlpack(hits.body).tolist() == [[0]] * WORLDS


def test_jax_shares_memory_both_ways(pendulums, device):
    jax = pytest.importorskip("jax")
    batch = pendulums(WORLDS, device)
    angles = jax.device_put(np.linspace(-1, 1, WORLDS, dtype=np.float32)[:, None], jax.devices(device)[0])
    batch.reset(angles[:, 0] > 0, joint_positions=angles, root_states=CRATE_AT_REST)
    array, failed = batch.observe("joint_positions", "failed")
    first, second = jax.numpy.from_dlpack(array), jax.numpy.from_dlpack(array)
    assert first.unsafe_buffer_pointer() == second.unsafe_buffer_pointer()
    assert first.devices() == angles.devices()
    assert_allclose(first, angles.clip(0), atol=1e-6)
    assert not jax.numpy.from_dlpack(failed).any()


@pytest.fixture(params=["the default stream", "another stream"])
def torch(request):
    """With that stream as its current one."""
    torch = pytest.importorskip("torch")
    with torch.cuda.stream(torch.cuda.Stream() if request.param == "another stream" else None):
        yield torch


def keep_busy(torch):
    """Queues tens of milliseconds of work, so that whatever fails to wait for the current stream gets ahead of it."""
    matrix = torch.ones(8192, 8192, device="cuda")
    for _ in range(3):
        matrix @ matrix


@pytest.mark.gpu
def test_cairn_waits_for_an_input_and_pytorch_waits_to_overwrite_it(pendulums, torch):
    batch = pendulums(WORLDS, "cuda")
    roots = torch.tensor([CRATE_AT_REST] * WORLDS, device="cuda")
    angles = torch.zeros(WORLDS, 1, device="cuda")
    for angle in (0.25, 0.5, 0.75):
        with torch.cuda.stream(torch.cuda.ExternalStream(batch.all().stream())):
            keep_busy(torch)
            keep_busy(torch)
        keep_busy(torch)
        angles.fill_(angle)
        batch.reset(joint_positions=angles, root_states=roots)
        angles.fill_(-1)
        assert_allclose(batch.observe("joint_positions")[0], angle, atol=1e-6)
        keep_busy(torch)
        angles.fill_(-angle)
        batch.reset(joint_positions=angles, root_states=roots)
        assert_allclose(batch.observe("joint_positions")[0], -angle, atol=1e-6)


@pytest.mark.gpu
def test_pytorch_waits_for_an_output_and_cairn_waits_to_use_its_memory_again(pendulums, torch):
    batch = pendulums(WORLDS, "cuda")
    roots = torch.tensor([CRATE_AT_REST] * WORLDS, device="cuda")
    copies = []
    for angle in (0.25, 0.5, 0.75):
        batch.reset(joint_positions=torch.full((WORLDS, 1), angle, device="cuda"), root_states=roots)
        with torch.cuda.stream(torch.cuda.ExternalStream(batch.all().stream())):
            keep_busy(torch)
        angles = torch.from_dlpack(batch.observe("joint_positions")[0])
        copies.append(angles.clone())
        keep_busy(torch)
        copies.append(angles.clone())
        del angles
        batch.observe("joint_speeds")  # of the same size, so it takes that memory
    assert_allclose([copy.mean().item() for copy in copies], [0.25, 0.25, 0.5, 0.5, 0.75, 0.75], atol=1e-6)


@pytest.mark.gpu
def test_a_tensor_on_the_gpu_is_never_converted_in_secret(pendulums):
    torch = pytest.importorskip("torch")
    with pytest.raises(ValueError, match="is on cuda:0, and the world is on the CPU"):
        pendulums(2).set(forces=torch.ones(2, 1, device="cuda"))
    batch = pendulums(2, "cuda")
    with pytest.raises(ValueError, match=r"forces: on the GPU it must hold float32, but holds torch\.float64"):
        batch.set(forces=torch.ones(2, 1, device="cuda", dtype=torch.float64))
    with pytest.raises(ValueError, match="must be contiguous"):
        batch.set(gravity=torch.ones(3, 2, device="cuda").T)
