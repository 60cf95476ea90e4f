"""Concave meshes as bodies of convex parts, through CoACD. See docs/importing.md."""

from __future__ import annotations

import json
import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .. import Error, read_mesh
from ._parts import convex_parts, require_coacd
from ._solid import Solid, Surface, solid_within

__all__ = ["SUFFIXES", "Conversion", "convert"]

SUFFIXES = (".obj", ".stl", ".dae", ".gltf", ".glb")  #: Those that `cairn.read_mesh` reads.

_DIGITS = 7  # As many as a float has.
_FLAT = 1e-6  # A mesh that is thinner than this share of its size has no thickness.
_SIZES = (1e-4, 1e4)  # Metres. Within these, parts and masses are well inside a scene file's limits.


@dataclass(frozen=True)
class Conversion:
    document: dict[str, Any]  #: The JSON of a scene file, which can be edited.
    warnings: list[str]

    def to_json(self) -> str:
        """The text of the scene file, with a line for each part."""
        return json.dumps(self.document, allow_nan=False).replace('{"shape": ', '\n    {"shape": ') + "\n"


def convert(
    mesh: str | os.PathLike[str], *, scale: float = 1.0, density: float = 1000.0, concavity: float = 0.05
) -> Conversion:
    """Makes a scene of one body, named after the file and in the mesh's own frame.

    `scale` turns the file's units into metres. A lower `concavity` gives more parts, which fit more closely. Raises
    ValueError for a bad file or option, and ModuleNotFoundError without CoACD.
    """
    _check("scale", scale, 1e-9, 1e9)
    _check("density", density, 0.01, 1e5)
    _check("concavity", concavity, 0.01, 1)
    file = Path(mesh)
    surface = _read(file, scale)
    require_coacd()

    solid = solid_within([surface])
    try:
        parts = convex_parts(surface.outward(), concavity)
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from error
    warnings = []
    if solid is None:
        warnings.append(f"{file}: the surface is not closed, so the mass is that of the space that its parts fill")
        solid = solid_within(parts)
    if solid is None:
        raise ValueError(f"{file}: it encloses no volume; give the mesh a thickness")

    children = [{"shape": {"type": "hull", "points": _rounded(part.vertices, surface.size)}} for part in parts]
    name = file.stem.encode(errors="replace").decode()
    document = {
        "shapes": {name: {"type": "compound", "children": children}},
        "bodies": [{"shape": name, "name": name, **_mass_keys(solid, density, surface.size)}],
    }
    return Conversion(document, warnings)


def _check(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise ValueError(f"{name}: must be from {low:g} to {high:g}, not {value:g}")


def _read(file: Path, scale: float) -> Surface:
    try:
        mesh = read_mesh(file)
    except Error as error:
        raise ValueError(str(error)) from error
    surface = Surface.welded(scale * np.asarray(mesh.vertices, float), np.asarray(mesh.triangles, int).reshape(-1, 3))
    if len(surface.triangles) == 0:
        raise ValueError(f"{file}: it has no faces; for a cloud of points, use a hull in the scene file")
    if not _SIZES[0] <= surface.size <= _SIZES[1]:
        raise ValueError(f"{file}: it is {surface.size:g} m across; set the scale that turns its units into metres")
    spreads = np.linalg.svd(surface.vertices - surface.vertices.mean(axis=0), compute_uv=False)
    if spreads[-1] < _FLAT * spreads[0]:
        raise ValueError(f"{file}: it is flat; give the mesh a thickness")
    return surface


def _mass_keys(solid: Solid, density: float, size: float) -> dict[str, Any]:
    """Left to itself, a compound would count the mass twice where parts overlap, and count the hollows they bridge."""
    mass = density * solid.volume
    moments, axes = solid.principal_axes()
    return {
        "mass": _rounded(mass, mass),
        "centre": _rounded(solid.centre, size),
        "inertia": {"moments": _rounded(density * moments, density * moments.min()), "axes": _rounded(axes, 1)},
    }


def _rounded(values: Any, size: float) -> Any:
    decimals = _DIGITS - math.ceil(math.log10(size))
    return (np.round(values, decimals) + 0.0).tolist()
