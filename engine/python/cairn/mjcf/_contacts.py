"""Which geoms collide and with what friction, as layers, masks, ignored pairs and materials."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._links import Link, Links
from ._model import Model
from ._pose import Json

Flags = NDArray[np.bool_]

_LAYERS = 32
ALL_LAYERS = 2**_LAYERS - 1

#: By the value of MuJoCo's fricmix. Older versions lack it, and take the first.
_FRICTION_MIXES = ("max", "geometric", "min")


class Contacts:
    """Its matrices have a row and a column for each of `geoms`."""

    def __init__(self, model: Model, links: Links) -> None:
        self._model = model
        self._links = links
        mj = model.mj
        self._mix = _FRICTION_MIXES[getattr(mj.opt, "fricmix", 0)]
        collides = (mj.geom_contype | mj.geom_conaffinity) != 0
        collides[mj.pair_geom1] = collides[mj.pair_geom2] = True
        self.geoms: list[int] = np.flatnonzero(collides).tolist() if model.enforces("CONTACT") else []
        self._row = {geom: row for row, geom in enumerate(self.geoms)}
        self._place = {link: place for place, link in enumerate(links.all)}
        self._link = np.array([self._place[links.of_geom[geom]] for geom in self.geoms], dtype=int)
        self._pairs = [
            (pair, self._row[first], self._row[second])
            for pair, (first, second) in enumerate(zip(mj.pair_geom1, mj.pair_geom2, strict=True))
            if self.geoms
        ]

        is_dynamic = np.array([links.of_geom[geom].motion == "dynamic" for geom in self.geoms], dtype=bool)
        can_meet = (is_dynamic[:, None] | is_dynamic) & (self._link[:, None] != self._link)
        types_match = (mj.geom_contype[self.geoms, None] & mj.geom_conaffinity[self.geoms]) != 0
        types_match |= types_match.T
        self._collide = can_meet & types_match & ~self._excluded()
        for _, first, second in self._pairs:
            self._collide[first, second] = self._collide[second, first] = can_meet[first, second]

        self._links_collide = self._by_link(self._collide)
        self._ignored = self._by_link(can_meet & types_match) & ~self._links_collide
        self._filters = self._assign_layers(can_meet & ~self._collide & ~self._ignored[np.ix_(self._link, self._link)])
        self._materials = self._assign_materials()

    def collide(self, first: Link | None, second: Link | None) -> bool:
        if first is None or second is None:
            return False
        return bool(self._links_collide[self._place[first], self._place[second]])

    def ignored_pairs(self) -> Iterator[tuple[Link, Link]]:
        """The links that must not collide, though their layers may let them."""
        for first, second in np.argwhere(np.triu(self._ignored)):
            yield self._links.all[first], self._links.all[second]

    def colliders_of(self, link: Link) -> list[int]:
        return [geom for geom in link.geoms if geom in self._row]

    def filter_of(self, geom: int) -> tuple[int, int]:
        """Its layers and its mask."""
        return self._filters[self._row[geom]]

    def material_of(self, geom: int) -> Json:
        return self._materials[self._row[geom]]

    def _excluded(self) -> Flags:
        mj = self._model.mj
        body = mj.geom_bodyid[self.geoms].astype(np.int64)
        signature = (np.minimum(body[:, None], body) << 16) + np.maximum(body[:, None], body)
        excluded: Flags = np.isin(signature, mj.exclude_signature)
        if self._model.enables("FILTERPARENT"):
            weld = mj.body_weldid[body]
            is_child = (mj.body_weldid[mj.body_parentid[weld]][:, None] == weld) & (weld != 0)
            excluded |= is_child | is_child.T
        return excluded

    def _by_link(self, of_geoms: Flags) -> Flags:
        of_links = np.zeros((len(self._place),) * 2, dtype=bool)
        first, second = np.nonzero(of_geoms)
        of_links[self._link[first], self._link[second]] = True
        return of_links

    def _assign_layers(self, apart: Flags) -> list[tuple[int, int]]:
        """Geoms share a layer unless some other must collide with one of them, and must not with another.

        The first layer is the one that other bodies in a world have by default. It stands for a geom with MuJoCo's
        default contype and conaffinity.
        """
        mj = self._model.mj
        meets_default = (mj.geom_contype[self.geoms] | mj.geom_conaffinity[self.geoms]) & 1 != 0
        # For each layer, the geoms that must meet one of its members, and those that must avoid one.
        meets, avoids = [meets_default], [~meets_default]
        layers = []
        for row, geom in enumerate(self.geoms):
            clashes = ((np.array(meets) & apart[row]) | (np.array(avoids) & self._collide[row])).sum(axis=1)
            layer = int(clashes.argmin())
            if clashes[layer] and len(meets) < _LAYERS:
                layer = len(meets)
                meets.append(self._collide[row])
                avoids.append(apart[row])
            elif clashes[layer]:
                self._model.warn("geom", geom, f"with only {_LAYERS} layers, it collides with more than contype says")
            meets[layer] = meets[layer] | self._collide[row]
            avoids[layer] = avoids[layer] | apart[row]
            layers.append(1 << layer)
        avoided = (1 << np.arange(len(meets))) @ (np.array(avoids) & ~np.array(meets))
        return [(layer, ALL_LAYERS & ~int(bits)) for layer, bits in zip(layers, avoided, strict=True)]

    def _assign_materials(self) -> list[Json]:
        """MuJoCo takes the friction of the geom with the higher priority, or else mixes the two. So each is ranked."""
        mj = self._model.mj
        wanted = self._pair_frictions(of_geom=0, of_pair=0, least_condim=3)
        friction = np.where(mj.geom_condim[self.geoms] > 1, mj.geom_friction[self.geoms, 0], 0).clip(0)
        priority = mj.geom_priority[self.geoms].astype(float)
        # A geom that has one friction with all that it meets can have that outright. Its own tree matters least.
        tree = mj.body_rootid[mj.geom_bodyid[self.geoms]]
        with_other_trees = self._collide & (tree[:, None] != tree)
        ranks, got = _ranked(priority, friction, self._mix)
        for row in np.argsort(with_other_trees.sum(axis=1), kind="stable"):
            others = with_other_trees[row] if with_other_trees[row].any() else self._collide[row]
            if not np.allclose(got[row, others], wanted[row, others]) and np.ptp(wanted[row, others]) == 0:
                friction[row], priority[row] = wanted[row, others][0], np.inf
                ranks, got = _ranked(priority, friction, self._mix)
        for row in np.flatnonzero((self._collide & ~np.isclose(got, wanted)).any(axis=1)):
            self._model.warn(
                "geom", self.geoms[row], "its friction with some geoms is not MuJoCo's, as no one value is"
            )
        keys = zip(friction.tolist(), ranks.tolist(), self._rolling_resistances().tolist(), strict=True)
        rule = {"friction_rule": "min"} if self._mix == "min" else {}  # the geometric mean is Cairn's default
        return [
            {"friction": sliding}
            | rule
            | {k: v for k, v in (("friction_priority", rank), ("rolling_resistance", lever)) if v}
            for sliding, rank, lever in keys
        ]

    def _rolling_resistances(self) -> NDArray[np.float64]:
        """Cairn takes the larger of a pair, so a geom gets the least that it has with any that it meets."""
        mj = self._model.mj
        wanted = self._pair_frictions(of_geom=2, of_pair=3, least_condim=6)
        own = np.where(mj.geom_condim[self.geoms] == 6, mj.geom_friction[self.geoms, 2], 0).clip(0)
        least = np.min(wanted, axis=1, where=self._collide, initial=np.inf)
        rolling = np.where(np.isfinite(least), least, own)
        is_off = self._collide & ~np.isclose(np.maximum(rolling[:, None], rolling), wanted)
        for row in np.flatnonzero(is_off.any(axis=1)):
            self._model.warn("geom", self.geoms[row], "its rolling friction with some geoms is less than MuJoCo's")
        return rolling

    def _pair_frictions(self, *, of_geom: int, of_pair: int, least_condim: int) -> NDArray[np.float64]:
        """MuJoCo's friction of one kind for each pair, from its column in a geom's frictions and in a <pair>'s."""
        mj = self._model.mj
        priority = mj.geom_priority[self.geoms]
        applies = _mixed(priority, mj.geom_condim[self.geoms], "max") >= least_condim
        friction = np.where(applies, _mixed(priority, mj.geom_friction[self.geoms, of_geom].clip(0), self._mix), 0)
        for pair, first, second in self._pairs:
            given = mj.pair_friction[pair, of_pair] * (mj.pair_dim[pair] >= least_condim)
            friction[first, second] = friction[second, first] = given
        return friction.clip(0)


def _mixed(priority: NDArray[Any], own: NDArray[np.float64], mix: str) -> NDArray[np.float64]:
    """For each pair, the value of the geom with the higher priority, or else the mix of the two."""
    first = np.where(priority[:, None] >= priority, own[:, None], own)
    mixed: NDArray[np.float64] = (
        np.sqrt(first * first.T) if mix == "geometric" else (np.minimum if mix == "min" else np.maximum)(first, first.T)
    )
    return mixed


def _ranked(
    priority: NDArray[np.float64], friction: NDArray[np.float64], mix: str
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Each geom's rank by priority, and then by friction if the larger holds, and what that gives each pair."""
    keys = [priority, friction] if mix == "max" else [priority]
    ranks = np.unique(np.column_stack(keys), axis=0, return_inverse=True)[1].ravel()
    return ranks, _mixed(ranks, friction, mix)
