"""Approximate convex decomposition, by CoACD.

It runs in a process of its own. There it can be held to one thread, without which its result varies from run to run,
and a mesh that makes it abort does not take the caller with it.
"""

from __future__ import annotations

import importlib.util
import os
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

import numpy as np

from ._solid import Surface

_SLIVER = 1e-5  # A part that is thinner than this share of the mesh's size can't be made into a hull.
_MOST_SHELLS = 64  # Each gives at least one part, so a mesh with more is better taken whole.


def require_coacd() -> None:
    if importlib.util.find_spec("coacd") is None:
        message = 'converting a mesh needs CoACD; install it with: pip install coacd, or pip install ".[concave]"'
        raise ModuleNotFoundError(message, name="coacd")


def convex_parts(surface: Surface, concavity: float) -> list[Surface]:
    middle = surface.vertices.mean(axis=0)
    pieces = [((piece.vertices - middle) / surface.size, piece.triangles) for piece in _pieces(surface)]
    with tempfile.TemporaryDirectory() as folder:
        given, made = Path(folder, "mesh.npz"), Path(folder, "parts.npz")
        np.savez(given, *(array for piece in pieces for array in piece))
        result = subprocess.run(
            [sys.executable, Path(__file__).with_name("_worker.py"), given, made, repr(float(concavity))],
            env={**os.environ, "OMP_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)},
            capture_output=True,
            text=True,
            errors="replace",
        )
        if result.returncode != 0:
            reason = (result.stderr.strip() or f"exit status {result.returncode}").splitlines()[-1].strip()
            raise ValueError(f"CoACD failed on it ({reason}); repair the mesh so that it is closed")
        with np.load(made) as file:
            arrays = [file[f"arr_{i}"] for i in range(len(file.files))]

    parts = [
        Surface(middle + surface.size * vertices, triangles).outward()
        for vertices, triangles in zip(arrays[::2], arrays[1::2], strict=True)
        if len(vertices) > 3 and np.linalg.svd(vertices - vertices.mean(axis=0), compute_uv=False)[-1] > _SLIVER
    ]
    if not parts:
        raise ValueError("CoACD found no solid part in it; give the mesh a thickness")
    return parts


def _pieces(surface: Surface) -> list[Surface]:
    """Its shells if each is a solid, and otherwise the whole. A shell that faces inwards is a cavity, and no solid.

    Given shells that overlap, CoACD would remesh them on a grid, which is slow and thickens their walls.
    """
    if not surface.is_closed():
        return [surface]
    shells = list(islice(surface.shells(), _MOST_SHELLS + 1))
    are_solids = all(shell.signed_volume > _SLIVER * shell.size**3 for shell in shells)
    return shells if are_solids and len(shells) <= _MOST_SHELLS else [surface]
