"""Warns of the attributes of a model that have no counterpart in Cairn."""

from __future__ import annotations

import numpy as np

from ._model import Model
from ._mujoco import mujoco

_SOFTNESS = "is left out: Cairn's contacts, limits and joints are as stiff as it can make them"

#: The element, MuJoCo's array, and the attribute that fills it.
_SOLREFS = (
    ("geom", "geom_sol{}", "sol{}"),
    ("pair", "pair_sol{}", "sol{}"),
    ("equality", "eq_sol{}", "sol{}"),
    ("joint", "jnt_sol{}", "sol{}limit"),
    ("joint", "dof_sol{}", "sol{}friction"),
    ("tendon", "tendon_sol{}_lim", "sol{}limit"),
    ("tendon", "tendon_sol{}_fri", "sol{}friction"),
)

#: The same for what is off while it is 0. Older versions of MuJoCo lack some of these arrays.
_UNLESS_ZERO = (
    ("geom", "geom_gap", "gap"),
    ("geom", "geom_adhesion", "adhesion"),
    ("geom", "geom_surfacevel", "surfacevel"),
    ("pair", "pair_gap", "gap"),
    ("pair", "pair_adhesion", "adhesion"),
    ("joint", "jnt_stiffnesspoly", "the non-linear part of stiffness"),
    ("joint", "dof_dampingpoly", "the non-linear part of damping"),
    ("joint", "jnt_springyield", "springyield"),
    ("tendon", "tendon_stiffnesspoly", "the non-linear part of stiffness"),
    ("tendon", "tendon_dampingpoly", "the non-linear part of damping"),
    ("tendon", "tendon_springyield", "springyield"),
    ("actuator", "actuator_dampingpoly", "the non-linear part of damping"),
    ("actuator", "actuator_delay", "delay"),
)


def warn_of_left_out(model: Model) -> None:
    mj = model.mj
    defaults = mujoco.MjOption()

    def warn(kind: str, array: str, applies: object, cause: str) -> None:
        rows = np.nonzero(np.asarray(applies))[0]
        for index in np.unique(mj.dof_jntid[rows] if array.startswith("dof") else rows):
            model.warn(kind, index, cause)

    for kind, array, attribute in _SOLREFS:
        for part, default in (("ref", defaults.o_solref), ("imp", defaults.o_solimp)):
            warn(kind, array, getattr(mj, array.format(part)) != default, f"{attribute.format(part)} {_SOFTNESS}")
    for kind, array, attribute in _UNLESS_ZERO:
        warn(kind, array, getattr(mj, array, []), f"{attribute} is left out")

    torsion = "the torsional friction of condim 4 and 6 is left out: a contact has that of its own patch"
    model.warn_where("geom", mj.geom_condim > 3, torsion)
    model.warn_where("pair", mj.pair_dim > 3, torsion)
    of_geoms = mj.geom_margin[mj.pair_geom1] + mj.geom_margin[mj.pair_geom2]
    model.warn_where("pair", ~np.isclose(mj.pair_margin, of_geoms), "its margin is left out: those of its geoms hold")
    model.warn_where("pair", mj.pair_friction[:, 0] != mj.pair_friction[:, 1], "friction is the same in all directions")
    model.warn_where("joint", mj.jnt_actgravcomp, "with actuatorgravcomp, gravcomp still does not load the actuators")
    for kind, count in (("sensor", mj.nsensor), ("flex", mj.nflex), ("plugin", mj.nplugin)):
        model.warn_where(kind, np.ones(count), f"each {kind} is left out")

    for attribute in ("density", "viscosity"):
        if getattr(mj.opt, attribute):
            model.warn_of("option", f"{attribute} is left out: there is no drag or lift")
    if mj.opt.enableflags & int(mujoco.mjtEnableBit.mjENBL_OVERRIDE):
        model.warn_of("option", "the override of contacts' parameters is left out")
