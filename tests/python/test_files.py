"""Scenes, importers, recordings and the viewer."""

import json
import os
import shutil
from pathlib import Path

import pytest

import cairn

FIXTURES = Path(__file__).parents[1] / "io" / "fixtures"
HAS_VIEWER = bool(shutil.which("cairn-view", path=Path(cairn.__file__).parent) or shutil.which("cairn-view"))


def test_a_built_in_scene_has_the_bits_that_the_command_gives_it(command):
    assert "pile" in cairn.scene_names()
    scene = cairn.make_scene("pile", 40)
    world = cairn.World(device="cpu")
    cairn.add_scene(world, scene)
    world.step(scene.time_step, 30)
    report = json.loads(command("run", "pile", "--bodies", "40", "--steps", "30", "--device", "cpu", "--json"))
    assert int(report["hash"], 16) == world.hash()


def test_a_scene_that_is_saved_as_it_stands_loads_with_its_names(tmp_path):
    world, other = cairn.World(device="cpu"), cairn.World(device="cpu")
    loaded = cairn.add_scene(world, cairn.import_file(FIXTURES / "arm.urdf").scene)
    world.step(1 / 60, 10)
    scene = cairn.updated_scene(world, loaded)
    scene.time_step = 0.005
    cairn.save_scene(tmp_path / "arm.json", scene)
    again = cairn.load_scene(other, tmp_path / "arm.json")
    assert again.scene.time_step == 0.005
    assert other.position(again.named_bodies["fore"]) == pytest.approx(world.position(loaded.named_bodies["fore"]))


def test_the_options_of_an_import_are_keywords():
    imported = cairn.import_urdf(str(FIXTURES / "arm.urdf"), servos=True, pose={"shoulder": 0.25})
    world = cairn.World(device="cpu")
    shoulder = cairn.add_scene(world, imported.scene).named_joints["shoulder"]
    assert world.joint_state(shoulder).position == pytest.approx(0.25)
    assert world.freedom(shoulder).motor.max_force == 100
    assert imported.scene.body_names[imported.links["hand"].body] == "fore"


def test_gltf_and_meshes_are_read(world):
    assert cairn.add_scene(world, cairn.import_gltf(FIXTURES / "crate.gltf").scene).bodies
    mesh = cairn.read_mesh(FIXTURES / "wedge.obj")
    assert sorted(cairn.hull_of(mesh).points) == sorted(mesh.vertices)


@pytest.mark.parametrize("read", [cairn.read_scene, cairn.import_file, cairn.Recording, cairn.read_mesh])
def test_a_missing_file_is_named(read, tmp_path):
    with pytest.raises(cairn.BadInputError, match="lost"):
        read(tmp_path / os.fsdecode(b"lost\xff.obj"))


def test_a_recording_from_python_is_the_commands(command, tmp_path):
    scene = cairn.make_scene("ragdoll")
    world = cairn.World(device="cpu")
    loaded = cairn.add_scene(world, scene)
    with cairn.Recorder(tmp_path / "ours", world, loaded) as recorder:
        for _ in range(20):
            world.step(scene.time_step)
            recorder.add()
    with pytest.raises(ValueError, match="has been closed"):
        recorder.add()
    command("run", "ragdoll", "--steps", "20", "--device", "cpu", "--record", tmp_path / "theirs")
    command("diff", tmp_path / "ours", tmp_path / "theirs")

    recording = cairn.Recording(tmp_path / "theirs")
    assert (recording.first_step, recording.last_step, recording.scene.name) == (0, 20, scene.name)
    assert recording.frame(20) == cairn.Frame(20, world.hash(), world.states(loaded.bodies))
    with pytest.raises(IndexError, match="goes from 0 to 20"):
        recording.frame(21)


@pytest.mark.skipif(not HAS_VIEWER, reason="this build has no viewer")
def test_the_viewer_draws_a_scene_and_its_errors_are_raised(tmp_path):
    picture = tmp_path / "ragdoll.png"
    cairn.view(cairn.make_scene("ragdoll"), "--screenshot", str(picture), "--size", "320x240", "--device", "cpu")
    assert picture.read_bytes().startswith(b"\x89PNG")
    with pytest.raises(cairn.BadInputError, match="pyle"):
        cairn.view("pyle", "--screenshot", str(picture))


def test_a_missing_viewer_is_explained(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *arguments, **options: None)
    with pytest.raises(cairn.DeviceError, match="libglfw3-dev"):
        cairn.view("pile")
