"""The process that runs CoACD: `python _worker.py MESH.npz PARTS.npz CONCAVITY`. It imports nothing of Cairn's.

Each file holds vertices and triangles in turn, for one piece after another. The mesh's longest side is 1.
"""

import sys

import coacd
import numpy as np


def decompose(given: str, made: str, concavity: float) -> None:
    with np.load(given) as file:
        arrays = [file[f"arr_{i}"] for i in range(len(file.files))]
    coacd.set_log_level("off")
    parts = []
    for vertices, triangles in zip(arrays[::2], arrays[1::2], strict=True):
        threshold = min(concavity / np.ptp(vertices, axis=0).max(), 1)  # CoACD's is a share of what it is given.
        parts += coacd.run_coacd(coacd.Mesh(vertices, triangles), threshold=threshold, seed=1)
    np.savez(made, *(array for part in parts for array in part))


if __name__ == "__main__":
    decompose(sys.argv[1], sys.argv[2], float(sys.argv[3]))
