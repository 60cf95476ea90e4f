"""The process that runs CoACD: `python _worker.py MESH.npz PARTS.npz CONCAVITY`. It imports nothing of Cairn's."""

import sys

import coacd
import numpy as np


def decompose(given: str, made: str, concavity: float) -> None:
    with np.load(given) as file:
        mesh = coacd.Mesh(file["vertices"], file["triangles"])
    coacd.set_log_level("off")
    parts = coacd.run_coacd(mesh, threshold=concavity, seed=1)
    np.savez(made, *(array for part in parts for array in part))


if __name__ == "__main__":
    decompose(sys.argv[1], sys.argv[2], float(sys.argv[3]))
