"""Puts a scene together from its parts."""

from __future__ import annotations

from ._actuators import Actuators
from ._bodies import collision_keys, sites_of, visuals_of
from ._contacts import Contacts
from ._couplings import Couplings, first_positions
from ._geoms import Shapes
from ._joints import Joints
from ._left_out import warn_of_left_out
from ._links import Links, State
from ._model import Model
from ._pose import Y_UP, Json, numbers

#: How long `cairn run` goes.
_SECONDS = 10


def scene_of(model: Model, key: int | None, *, visuals: bool) -> Json:
    """It starts from the keyframe `key`, or else from the model's reference pose."""
    mj = model.mj
    if not mj.opt.timestep > 0:
        raise ValueError(f"timestep: must be above 0, but is {mj.opt.timestep}")
    start = State(model, first_positions(model, mj.qpos0 if key is None else mj.key_qpos[key]), key)
    links = Links(model)
    contacts = Contacts(model, links)
    shapes = Shapes(model)
    joints = Joints(model, links, contacts, start)
    actuators = Actuators(model, joints, Couplings(model, links, joints, start)).json(start.controls)
    bodies = [
        {"name": link.name}
        | start.body_keys(link)
        | links.mass_keys(link)
        | collision_keys(model, links, link, contacts, shapes)
        for link in links.all
    ]
    optional = {
        "joints": joints.json(),
        "actuators": actuators,
        "sites": sites_of(model, links),
        "keyframes": [_keyframe(model, links, joints, each) for each in range(mj.nkey)],
        "visuals": visuals_of(model, links, shapes) if visuals else [],
        "shapes": shapes.named,
    }
    warn_of_left_out(model)
    return {
        "version": 1,
        "name": mj.names.partition(b"\0")[0].decode(errors="replace"),
        "gravity": numbers(Y_UP.rotate(mj.opt.gravity) * model.enables("GRAVITY")),
        "time_step": mj.opt.timestep,
        "steps": min(round(_SECONDS / mj.opt.timestep), 2**31 - 1),
        "sleep": False,
        "bodies": bodies,
    } | {name: items for name, items in optional.items() if items}


def _keyframe(model: Model, links: Links, joints: Joints, key: int) -> Json:
    mj = model.mj
    state = State(model, first_positions(model, mj.key_qpos[key]), key)
    return {
        "name": model.name("key", key),
        "controls": state.controls.tolist(),
        "joints": [
            {"joint": coordinate.joint, "position": float(state.qpos[mj.jnt_qposadr[joint]] - coordinate.offset)}
            for joint, coordinate in joints.coordinates.items()
        ],
        "bodies": [{"body": link.name} | state.body_keys(link) for link in links.all if link.motion != "static"],
    }
