"""A scene's bodies, and what is fixed to them: visuals and sites."""

from __future__ import annotations

import functools
import operator

from ._contacts import ALL_LAYERS, Contacts
from ._geoms import Shapes, geom_frame, is_ground, shown_colour
from ._links import Link, Links
from ._model import Model, Names
from ._pose import Json, Pose

#: Every body needs a shape, so one with no colliders has this, which touches nothing.
_PLACEHOLDER = {"shape": {"type": "sphere", "radius": 0.005}, "layers": 0, "mask": 0}


def collision_keys(model: Model, links: Links, link: Link, contacts: Contacts, shapes: Shapes) -> Json:
    """The shape, the material and the filter of the link's body in the scene."""
    geoms = contacts.colliders_of(link)
    if link.geoms and is_ground(model.mj, link.geoms[0]) and not geoms:
        return _PLACEHOLDER | {"shape": shapes.solid(link.geoms[0])}
    if not geoms:
        return _PLACEHOLDER
    layers, mask = (functools.reduce(operator.or_, bits) for bits in zip(*map(contacts.filter_of, geoms), strict=True))
    material = contacts.material_of(geoms[0])

    def child(geom: int) -> Json:
        keys = {"shape": shapes.solid(geom), **_frame_in_link(model, links, geom).json()}
        if contacts.material_of(geom) != material:
            keys["material"] = contacts.material_of(geom)
        if contacts.filter_of(geom) != (layers, mask):
            keys["filter"] = _filter_keys(*contacts.filter_of(geom))
        return keys

    children = [child(geom) for geom in geoms]
    is_plain = len(children) == 1 and len(children[0]) == 1
    shape = children[0] if is_plain else {"shape": {"type": "compound", "children": children}}
    return material | _filter_keys(layers, mask) | shape


def visuals_of(model: Model, links: Links, shapes: Shapes) -> list[Json]:
    return [
        {"body": link.name, "shape": shapes.visual(geom), **_frame_in_link(model, links, geom).json(), "colour": colour}
        for geom, link in sorted(links.of_geom.items())
        if not is_ground(model.mj, geom) and (colour := shown_colour(model.mj, geom))
    ]


def sites_of(model: Model, links: Links) -> list[Json]:
    """The model's sites, and then one for each body that is not a body of the scene, so that it can be found."""
    mj = model.mj
    frames = [
        (model.name("site", site), mj.site_bodyid[site], Pose(mj.site_pos[site], mj.site_quat[site]))
        for site in range(mj.nsite)
    ]
    frames += [
        (model.name("body", body), body, Pose())
        for body, link in enumerate(links.of_body)
        if body > 0 and (link is None or link.body != body)
    ]
    names = Names()
    sites = []
    for name, body, frame in frames:
        link, in_link = links.frame_in_link(body, frame)
        sites.append({"name": names.claim(name), "body": link.name if link else None, **in_link.json()})
    return sites


def _frame_in_link(model: Model, links: Links, geom: int) -> Pose:
    if is_ground(model.mj, geom):
        return Pose()
    return links.frame_in_link(model.mj.geom_bodyid[geom], geom_frame(model.mj, geom))[1]


def _filter_keys(layers: int, mask: int) -> Json:
    return {key: bits for key, bits, default in (("layers", layers, 1), ("mask", mask, ALL_LAYERS)) if bits != default}
