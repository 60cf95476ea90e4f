import json
import struct
import subprocess
import sys

import numpy as np
import pytest

import cairn
from cairn import concave
from cairn.__main__ import main

SIDES = 8
OUTER, INNER, HEIGHT, BASE = 0.05, 0.042, 0.1, 0.01
HOLE = (0.07, 0.05)  # The middle of the handle, which is in the plane z = 0.


def rings_joined(rings):
    """The quads between each ring of points and the next, as triangles of corners."""
    a, b = np.array(rings[:-1], float), np.array(rings[1:], float)
    c, d = np.roll(b, -1, axis=1), np.roll(a, -1, axis=1)
    return np.concatenate([np.stack(corners, axis=2).reshape(-1, 3, 3) for corners in [(a, b, c), (a, c, d)]])


def cup():
    angles = 2 * np.pi * (np.arange(SIDES) + 0.5) / SIDES
    profile = [(0, 0), (OUTER, 0), (OUTER, HEIGHT), (INNER, HEIGHT), (INNER, BASE), (0, BASE)]
    return rings_joined([[(r * np.cos(a), y, r * np.sin(a)) for a in angles] for r, y in profile])


def box(low, high):
    (x0, y0, z0), (x1, y1, z1) = low, high
    square = [(x0, z0), (x1, z0), (x1, z1), (x0, z1)]
    middle = [((x0 + x1) / 2, (z0 + z1) / 2)] * 4
    return rings_joined(
        [[(x, y, z) for x, z in ring] for ring, y in [(middle, y0), (square, y0), (square, y1), (middle, y1)]]
    )


def mug():
    """As an artist might leave it: the handle is three bars, which overlap each other and the cup."""
    bars = [((0.043, 0.015), (0.1, 0.025)), ((0.043, 0.075), (0.1, 0.085)), ((0.09, 0.016), (0.099, 0.084))]
    return np.concatenate([cup(), *(box((*low, -0.006), (*high, 0.006)) for low, high in bars)])


def write_obj(file, triangles):
    lines = [f"v {x} {y} {z}" for x, y, z in triangles.reshape(-1, 3)]
    file.write_text("\n".join(lines + [f"f {i + 1} {i + 2} {i + 3}" for i in range(0, len(lines), 3)]))
    return file


def write_stl(file, triangles):
    faces = (struct.pack("<12fH", 0, 0, 0, *triangle.ravel(), 0) for triangle in triangles)
    file.write_bytes(bytes(80) + struct.pack("<I", len(triangles)) + b"".join(faces))
    return file


def body_of(world, text):
    return cairn.add_scene(world, cairn.Scene.from_json(text)).bodies[0]


@pytest.fixture(scope="module")
def mug_scene(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mug")
    line = [sys.executable, "-B", "-m", "cairn", "convert", write_obj(folder / "mug.obj", mug()), folder / "mug.json"]
    result = subprocess.run(line, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    return (folder / "mug.json").read_text()


def test_a_mug_holds_a_ball(world, mug_scene):
    body = body_of(world, mug_scene)
    ball = world.add_body(shape=world.add_shape(cairn.Sphere(0.025)), position=(0.005, 0.15, 0))
    world.step(1 / 60, steps=120)
    x, y, z = np.subtract(world.position(ball), world.position(body))
    assert y == pytest.approx(BASE + 0.025, abs=0.006)
    assert np.hypot(x, z) < INNER - 0.025


def test_shells_that_overlap_are_not_thickened(mug_scene):
    children = json.loads(mug_scene)["shapes"]["mug"]["children"]
    points, corners = np.concatenate([child["shape"]["points"] for child in children]), mug().reshape(-1, 3)
    assert points.min(axis=0) == pytest.approx(corners.min(axis=0), abs=1e-6)
    assert points.max(axis=0) == pytest.approx(corners.max(axis=0), abs=1e-6)


def test_a_cavity_has_no_mass_and_no_part_of_its_own(tmp_path):
    hollow = np.concatenate([box((0, 0, 0), (1, 1, 1)), box((0.25,) * 3, (0.75,) * 3)[:, ::-1]])
    document = concave.convert(write_obj(tmp_path / "safe.obj", hollow), concavity=1).document
    assert document["bodies"][0]["mass"] == pytest.approx(875, rel=1e-3)
    assert len(document["shapes"]["safe"]["children"]) == 1


def test_a_mug_hangs_on_a_hook(mug_scene):
    world = cairn.World(device="cpu", threads=1)
    body = body_of(world, mug_scene)
    definition = world.definition(body)
    definition.linear_damping = definition.angular_damping = 3
    world.redefine(body, definition)
    along_z = (0.5**0.5, 0, 0, 0.5**0.5)
    world.add_body(
        shape=world.add_shape(cairn.Capsule(0.004, 0.2)), position=(*HOLE, 0), rotation=along_z, motion="static"
    )
    world.step(1 / 60, steps=300)
    centre = np.add(world.position(body), turned(world.rotation(body), world.mass_properties(body).centre))
    # Its centre of mass is under the hook, and as far from it as the outer bar of the handle allows.
    assert centre[0] == pytest.approx(HOLE[0], abs=0.005)
    assert 0.075 < HOLE[1] - centre[1] < 0.09


def turned(rotation, vector):
    axis, w = np.array(rotation[:3]), rotation[3]
    return vector + 2 * np.cross(axis, np.cross(axis, vector) + w * np.array(vector))


def test_a_mug_has_the_mass_of_its_mesh(world, mug_scene):
    octagon = SIDES / 2 * np.sin(2 * np.pi / SIDES)
    wall = OUTER * np.cos(np.pi / SIDES)
    volume = octagon * (OUTER**2 * HEIGHT - INNER**2 * (HEIGHT - BASE)) + 0.012 * (0.02 * (0.1 - wall) + 0.009 * 0.05)
    assert world.mass_properties(body_of(world, mug_scene)).mass == pytest.approx(1000 * volume, rel=1e-3)


@pytest.mark.parametrize("inside_out", [False, True])
def test_boxes_that_overlap_have_the_mass_and_inertia_of_their_union(world, tmp_path, inside_out):
    triangles = np.concatenate([box((0, 0, 0), (200, 100, 200)), box((100, 0, 0), (300, 100, 200))])
    file = write_stl(tmp_path / "bar.STL", triangles[:, ::-1] if inside_out else triangles)
    conversion = concave.convert(file, scale=0.01, density=500, concavity=0.5)
    mass = world.mass_properties(body_of(world, conversion.to_json()))
    assert conversion.warnings == []
    assert mass.mass == pytest.approx(3000, rel=1e-3)
    assert mass.centre == pytest.approx((1.5, 0.5, 1), abs=1e-3)
    axes = np.array([turned(mass.axes, axis) for axis in np.eye(3)])
    assert axes.T @ np.diag(mass.inertia) @ axes == pytest.approx(3000 / 12 * np.diag([5, 13, 10]), abs=3)


def test_a_thin_rod_that_lies_askew_has_its_mass(tmp_path):
    rod = np.apply_along_axis(lambda point: turned((0.1, 0.5, 0.7, 0.5), point), 2, box((0, 0, 0), (1, 0.001, 0.001)))
    (body,) = concave.convert(write_obj(tmp_path / "rod.obj", rod), concavity=1).document["bodies"]
    assert body["mass"] == pytest.approx(0.001, rel=1e-3)
    assert body["inertia"]["moments"] == pytest.approx(0.001 / 12 * np.array([2e-6, 1, 1]), rel=1e-3)


def test_an_open_mesh_gets_a_warning_and_the_mass_of_its_parts(tmp_path):
    conversion = concave.convert(write_obj(tmp_path / "bin.obj", box((0, 0, 0), (1, 1, 1))[:-1]), concavity=1)
    (warning,) = conversion.warnings
    assert "not closed" in warning
    # CoACD thickens an open surface by a cell or two of its grid of 50.
    assert 1000 <= conversion.document["bodies"][0]["mass"] < 1000 * 1.08**3


def test_every_run_gives_the_same_file(tmp_path, monkeypatch):
    outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    spine = [(0.5, 0.5), (2.5, 0.5), (2.5, 2.5), (2.5, 2.5), (2.5, 0.5), (0.5, 0.5), (0.5, 2.5), (0.5, 2.5)]
    rings = [[(x, y, z) for x, z in ring] for ring, y in [(spine, 0), (outline, 0), (outline, 1), (spine, 1)]]
    file = write_obj(tmp_path / "channel.obj", rings_joined(rings))
    texts = []
    for threads in "1", "4":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        texts.append(concave.convert(file).to_json())
    assert texts[0] == texts[1]
    assert len(json.loads(texts[0])["shapes"]["channel"]["children"]) >= 3


TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"


@pytest.fixture
def refusal(tmp_path, capsys):
    """Runs the command, checks that it fails and leaves an older file alone, and returns its message."""

    def run(name, text, *flags):
        if text is not None:
            (tmp_path / name).write_text(text)
        scene = tmp_path / "scene.json"
        scene.write_text("older")
        files = set(tmp_path.iterdir())
        assert main(["convert", str(tmp_path / name), str(scene), *flags]) == 2
        assert (scene.read_text(), set(tmp_path.iterdir())) == ("older", files)
        (message,) = capsys.readouterr().err.splitlines()
        return message

    return run


@pytest.mark.parametrize(
    ("name", "text", "flags", "words"),
    [
        ("missing.obj", None, [], "missing.obj"),
        ("damaged.glb", "not a mesh", [], "damaged.glb"),
        ("other.ply", "ply", [], "a mesh (.obj, .stl"),
        ("part.step", "ISO-10303-21;", [], "a mesh (.obj, .stl"),
        ("points.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n", [], "no faces"),
        ("sheet.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", [], "it is flat"),
        ("a.obj", TETRAHEDRON, ["--scale", "1e6"], "m across"),
        ("a.obj", TETRAHEDRON, ["--density", "nan"], "density"),
        ("a.obj", TETRAHEDRON, ["--concavity", "0"], "concavity"),
        ("a.obj", TETRAHEDRON, ["--keyframe", "home"], "only for an MJCF model"),
        ("a.xml", "<mujoco/>", ["--scale", "2"], "only for a mesh"),
    ],
)
def test_bad_input_is_refused(refusal, name, text, flags, words):
    assert words in refusal(name, text, *flags)


def test_without_coacd_it_says_what_to_install(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "coacd", None)
    assert "pip install coacd" in refusal("a.obj", TETRAHEDRON)


def test_a_failure_of_coacd_is_reported(refusal, monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("broken")
    (folder / "coacd.py").write_text("import os\nos._exit(7)\n")
    monkeypatch.syspath_prepend(folder)
    assert "CoACD failed on it (exit status 7)" in refusal("a.obj", TETRAHEDRON)
