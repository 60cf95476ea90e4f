"""The same geoms collide as in MuJoCo, in the same places and with the same friction."""

import itertools

import mujoco
import numpy as np
import pytest
from side_by_side import compiled, side_by_side

from cairn import mjcf

FLOOR = "<geom name='floor' type='plane' size='1 1 1' {}/>"


def random_cluster(random):
    """Spheres that all overlap, on a random tree of bodies, with random filters. Each has its own radius."""
    radii = (1 + k / 1000 for k in itertools.count())

    def geoms(body):
        return "".join(
            f"<geom name='g{body}_{k}' size='{next(radii)}' contype='{random.integers(8)}' "
            f"conaffinity='{random.integers(8)}'/>"
            for k in range(2)
        )

    parents = [None] + [int(random.integers(body)) for body in range(1, 8)]

    def contents(body):
        joints = ("", "<joint/>", "<joint/>", "<joint/><joint axis='1 0 0'/>")[random.integers(4)] if body else ""
        own = geoms(body)
        children = (f"<body name='b{c}' pos='.01 0 0'>{contents(c)}</body>" for c in range(8) if parents[c] == body)
        return joints + own + "".join(children)

    a, b, c, d = random.permutation(range(1, 8))[:4]
    contact = f"<exclude body1='b{a}' body2='b{b}'/><exclude body1='b{b}' body2='b{c}'/>"
    contact += f"<pair geom1='g{a}_0' geom2='g{b}_1'/><pair geom1='g{c}_0' geom2='g{d}_1'/>"
    return compiled(f"<worldbody>{contents(0)}</worldbody><contact>{contact}</contact>")


def colliding_radii(document):
    """By the rules of the scene format."""
    apart = [set(joint["bodies"]) for joint in document.get("joints", []) if not joint.get("bodies_collide")]

    def meet(first, second):
        pairs = ((first, second), (second, first))
        return all(one.get("layers", 1) & other.get("mask", 2**32 - 1) for one, other in pairs)

    def parts(body):
        children = body["shape"].get("children", [body])
        return [(child["shape"]["radius"], child.get("filter", body)) for child in children]

    return {
        frozenset((radius_a, radius_b))
        for a, b in itertools.combinations(document["bodies"], 2)
        if meet(a, b) and {a["name"], b["name"]} not in apart and not ("motion" in a and "motion" in b)
        for (radius_a, filter_a), (radius_b, filter_b) in itertools.product(parts(a), parts(b))
        if meet(filter_a, filter_b)
    }


@pytest.mark.parametrize("seed", range(25))
def test_the_geoms_that_may_collide_are_mujocos(seed):
    model = random_cluster(np.random.default_rng(seed))
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    mujoco.mj_collision(model, data)
    # MuJoCo lists an explicit pair even if neither geom can move against the other.
    contacts = [pair for pair in data.contact.geom if len(set(model.body_weldid[model.geom_bodyid[pair]])) == 2]
    expected = {frozenset(model.geom_size[pair, 0].round(6).tolist()) for pair in contacts}
    assert colliding_radii(mjcf.convert(model).document) == expected


def test_a_body_rests_on_the_geom_whose_contype_meets_the_floors(tmp_path):
    model = compiled(f"""
        <worldbody>{FLOOR.format("")}
          <body name='b' pos='0 0 .5'><freejoint/>
            <geom type='box' size='.2 .2 .1'/>
            <geom type='box' size='.1 .1 .1' pos='0 0 -.2' contype='2' conaffinity='2'/>
          </body>
        </worldbody>""")
    assert side_by_side(model, tmp_path).position("b")[2] == pytest.approx(0.1, abs=0.001)


@pytest.mark.parametrize(
    "geom",
    [
        "type='sphere' size='.1'",
        "type='capsule' size='.05 .2' euler='0 1.5708 0'",
        "type='capsule' size='.05 .1' margin='.02'",
        "type='cylinder' size='.2 .05'",
        "type='box' size='.3 .2 .1'",
        "type='ellipsoid' size='.3 .2 .1'",
        "type='mesh' mesh='wedge'",
    ],
)
def test_each_kind_of_geom_rests_at_mujocos_height(geom, tmp_path):
    model = compiled(f"""
        <asset><mesh name='wedge' vertex='0 0 -1  4 0 -1  0 3 -1  1 1 1  1 1 0' scale='.1 .1 .1'/></asset>
        <worldbody>{FLOOR.format("pos='0 0 -.2' margin='.01'")}
          <body name='b'><freejoint/><geom {geom}/></body>
        </worldbody>""")
    outcome = side_by_side(model, tmp_path, seconds=0.5)
    assert outcome.position("b")[2] == pytest.approx(outcome.data.body("b").xpos[2], abs=0.001)


def test_a_ball_rolls_down_a_height_field_as_in_mujoco(tmp_path):
    model = compiled("""
        <asset><hfield name='slope' nrow='3' ncol='2' size='2 3 .6 .1' elevation='0 1  2 3  4 5'/></asset>
        <worldbody><geom type='hfield' hfield='slope' pos='.5 0 0' euler='0 0 .4'/>
          <body name='b' pos='.6 .2 .42'><freejoint/><geom size='.1'/></body>
        </worldbody>""")
    outcome = side_by_side(model, tmp_path)
    assert np.linalg.norm(outcome.data.body("b").xpos[:2] - [0.6, 0.2]) > 0.2
    assert outcome.position_error() < 0.005


@pytest.mark.parametrize(
    ("floor", "box", "contact", "friction"),
    [
        ("friction='.1'", "friction='.3'", "", 0.3),
        ("friction='.3'", "friction='.1'", "", 0.3),
        ("friction='.1' priority='1'", "friction='.3'", "", 0.1),
        ("condim='1'", "condim='1'", "", 0),
        ("friction='.1'", "condim='1' friction='.3'", "", 0.3),
        ("", "condim='1' priority='1'", "", 0),
        ("", "", "<pair geom1='floor' geom2='box' friction='.2 .2'/>", 0.2),
    ],
)
def test_a_box_slides_with_the_friction_that_mujoco_gives_the_pair(floor, box, contact, friction, tmp_path):
    model = compiled(f"""
        <option gravity='5 0 -10'/>
        <worldbody>{FLOOR.format(floor)}
          <body name='b' pos='0 0 .02'><freejoint/><geom name='box' type='box' size='.2 .2 .02' {box}/></body>
        </worldbody><contact>{contact}</contact>""")
    data = mujoco.MjData(model)
    data.qpos[2] = 0.019
    mujoco.mj_forward(model, data)
    assert data.contact[0].friction[0] * (data.contact[0].dim > 1) == pytest.approx(friction)
    assert side_by_side(model, tmp_path).position("b")[0] == pytest.approx((5 - 10 * friction) / 2, abs=0.005)


@pytest.mark.skipif(not hasattr(mujoco, "mjtFricMix"), reason="this version of MuJoCo has no fricmix")
@pytest.mark.parametrize(
    ("mix", "box", "friction"),
    [("min", "", 0.1), ("geometric", "", 0.2), ("geometric", "condim='1'", 0.2), ("min", "priority='1'", 0.4)],
)
def test_frictions_are_mixed_by_fricmix(mix, box, friction, tmp_path):
    model = compiled(f"""
        <option gravity='5 0 -10' fricmix='{mix}'/>
        <worldbody>{FLOOR.format("friction='.1'")}
          <body name='b' pos='0 0 .02'><freejoint/><geom type='box' size='.2 .2 .02' friction='.4' {box}/></body>
        </worldbody>""")
    data = mujoco.MjData(model)
    data.qpos[2] = 0.019
    mujoco.mj_forward(model, data)
    assert data.contact[0].friction[0] == pytest.approx(friction)
    assert not mjcf.convert(model).warnings
    assert side_by_side(model, tmp_path).position("b")[0] == pytest.approx((5 - 10 * friction) / 2, abs=0.005)


def test_a_gripper_whose_fingers_share_a_tendon_lifts_a_kilogram(tmp_path):
    finger = """
        <body pos='{x} 0 0'><joint name='{name}' type='slide' axis='{axis} 0 0' damping='20'/>
          <geom type='box' size='.005 .02 .02'/>
        </body>"""
    model = compiled(f"""
        <worldbody>{FLOOR.format("")}
          <body name='cube' pos='0 0 .03'><freejoint/><geom type='box' size='.02 .02 .03' mass='1'/></body>
          <body pos='0 0 .03' gravcomp='1'>
            <joint name='lift' type='slide'/><inertial pos='0 0 0' mass='1' diaginertia='.01 .01 .01'/>
            {finger.format(name="left", x=-0.025, axis=1)}{finger.format(name="right", x=0.025, axis=-1)}
          </body>
        </worldbody>
        <tendon><fixed name='grip'><joint joint='left' coef='.5'/><joint joint='right' coef='.5'/></fixed></tendon>
        <equality><joint joint1='left' joint2='right'/></equality>
        <actuator><position tendon='grip' kp='1000'/><velocity joint='lift' kv='100'/></actuator>""")
    outcome = side_by_side(model, tmp_path, controls=[0.05, 0.3])
    assert outcome.position("cube")[2] > 0.2
    assert outcome.position_error() < 0.002


@pytest.mark.parametrize(
    ("floor", "ball", "resistance"), [("condim='6'", "", 0.02), ("priority='1'", "condim='6'", 0), ("", "", 0)]
)
def test_rolling_friction_is_mixed_as_in_mujoco(floor, ball, resistance):
    model = compiled(f"""
        <worldbody>{FLOOR.format(floor)}
          <body pos='0 0 .1'><freejoint/><geom size='.1' friction='1 .005 .02' {ball}/></body>
        </worldbody>""")
    assert max(body.get("rolling_resistance", 0) for body in mjcf.convert(model).document["bodies"]) == resistance


@pytest.mark.parametrize(
    ("in_body", "rest", "word"),
    [
        ("", "<contact><pair geom1='f' geom2='g' margin='0'/></contact>", "margin"),
        ("<body pos='1 0 0' gravcomp='1'><geom size='.1'/></body>", "", "gravcomp"),
        ("", "<actuator><position joint='j' forcerange='-inf 3'/></actuator>", "forcerange"),
    ],
)
def test_what_only_some_combinations_lose_gets_a_warning(in_body, rest, word):
    model = compiled(f"""
        <worldbody><geom name='f' type='plane' size='1 1 1' margin='.05'/>
          <body pos='0 0 1'><joint name='j'/><geom name='g' size='.1'/>{in_body}</body>
        </worldbody>{rest}""")
    (warning,) = mjcf.convert(model).warnings
    assert word in warning


@pytest.mark.parametrize(("option", "friction", "word"), [("timestep='0'", 1, "timestep"), ("", 1e9, "friction")])
def test_a_model_whose_scene_could_not_be_read_is_refused(option, friction, word):
    body = f"<body><freejoint/><geom size='1' friction='{friction}'/></body><geom size='1'/>"
    with pytest.raises(ValueError, match=word):
        mjcf.convert(compiled(f"<option {option}/><worldbody>{body}</worldbody>"))
