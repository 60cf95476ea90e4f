"""Surfaces of triangles, and the volume, centre and inertia of what they enclose."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

_LINES = 512  # Along each side of the grid.
_BATCH = 1 << 20  # Pairs of a line and a triangle that are tested at once.
_MOST_LEAKS = 1e-3  # A surface is open if more than this share of the lines that enter it never leave.
_WELD = 1e-7  # Vertices within this share of the mesh's size are one.

# The rows are the axes of the grid. They are askew, so that no wall of a model lies along the lines.
_SKEW = np.array([[23, -36, 24], [36, 31, 12], [-24, 12, 41]]) / 49


@dataclass(frozen=True)
class Surface:
    vertices: Floats
    triangles: Indices

    @staticmethod
    def welded(vertices: Floats, triangles: Indices) -> Surface:
        """Joins triangles whose corners coincide, as an STL file's do, and drops the vertices that none uses."""
        corners = vertices[triangles.ravel()]
        if len(corners) == 0:
            return Surface(corners, triangles)
        cells = np.round((corners - corners.min(axis=0)) / (_WELD * np.ptp(corners, axis=0).max() or 1))
        _, first, numbers = np.unique(cells, axis=0, return_index=True, return_inverse=True)
        joined = numbers.reshape(-1, 3)
        return Surface(corners[first], joined[(joined != np.roll(joined, 1, axis=1)).all(axis=1)])

    @property
    def size(self) -> float:
        return float(np.ptp(self.vertices, axis=0).max())

    @property
    def signed_volume(self) -> float:
        return float(np.linalg.det((self.vertices - self.vertices.mean(axis=0))[self.triangles]).sum()) / 6

    def outward(self) -> Surface:
        """The same, with its triangles reversed if it was inside out."""
        return self if self.signed_volume >= 0 else Surface(self.vertices, self.triangles[:, ::-1])

    def is_closed(self) -> bool:
        """Whether each edge has two triangles, which run along it in opposite directions."""
        starts, ends = self.triangles.ravel(), np.roll(self.triangles, 1, axis=1).ravel()
        forward, backward = starts * len(self.vertices) + ends, ends * len(self.vertices) + starts
        return np.array_equal(np.unique(forward), np.sort(backward))

    def shells(self) -> Iterator[Surface]:
        """Its connected components."""
        # Union-find, for all triangles at once: each vertex ends with the lowest number in its component.
        roots = np.arange(len(self.vertices))
        while np.ptp(of_corners := roots[self.triangles], axis=1).any():
            np.minimum.at(roots, of_corners.ravel(), of_corners.min(axis=1).repeat(3))
            while (roots[roots] != roots).any():
                roots = roots[roots]
        for root in np.unique(of_corners):
            used, triangles = np.unique(self.triangles[of_corners[:, 0] == root], return_inverse=True)
            yield Surface(self.vertices[used], triangles.reshape(-1, 3))


@dataclass(frozen=True)
class Solid:
    volume: float
    centre: Floats
    inertia: Floats  #: The tensor about the centre, at a density of 1.

    def principal_axes(self) -> tuple[Floats, Floats]:
        """The principal moments, and the quaternion (x, y, z, w) that turns their axes into the solid's frame."""
        moments, r = np.linalg.eigh(self.inertia)
        r = r * np.sign(np.linalg.det(r))
        # For a rotation by the quaternion q, this matrix is 4 q qᵀ. Its largest row is the best conditioned.
        axial = np.array([r[2, 1] - r[1, 2], r[0, 2] - r[2, 0], r[1, 0] - r[0, 1]])
        outer = np.block([[r + r.T + (1 - r.trace()) * np.eye(3), axial[:, None]], [axial, 1 + r.trace()]])
        row = outer[outer.diagonal().argmax()]
        return moments, row / np.linalg.norm(row)


def solid_within(surfaces: Sequence[Surface]) -> Solid | None:
    """All that is inside any of the surfaces, counted once. None if they are open, or enclose nothing.

    A sum over tetrahedra would count twice where shells overlap, as a handle may overlap its mug. So a grid of lines is
    drawn through them, and the stretches where the winding number is not zero are integrated.
    """
    corners = np.concatenate([surface.vertices[surface.triangles] for surface in surfaces])
    to_grid = _SKEW @ _equalising(corners.reshape(-1, 3))
    corners = corners @ to_grid.T
    low = corners.min(axis=(0, 1))
    cell = np.append(np.ptp(corners, axis=(0, 1))[:2] / _LINES, 1)
    line, depth, sign = map(np.concatenate, zip(*_crossings((corners - low) / cell), strict=True))

    leaks = np.bincount(line, sign, _LINES**2) != 0
    if leaks.sum() > _MOST_LEAKS * len(np.unique(line)):
        return None
    order = np.lexsort((depth, line))
    order = order[~leaks[line[order]]]
    line, depth = line[order], depth[order]
    inside = np.flatnonzero(np.cumsum(sign[order]) != 0)

    lengths = depth[inside + 1] - depth[inside]
    if lengths.sum() <= _WELD * len(lengths) * np.ptp(corners[..., 2]):
        return None
    volumes = lengths * cell[0] * cell[1]
    middles = cell * np.stack(
        [line[inside] // _LINES + 0.5, line[inside] % _LINES + 0.5, depth[inside] + lengths / 2], 1
    )
    centre = np.average(middles, axis=0, weights=volumes)
    arms = middles - centre
    second_moments = np.einsum("i,ij,ik->jk", volumes, arms, arms)
    second_moments[2, 2] += (volumes * lengths**2).sum() / 12
    from_grid = np.linalg.inv(to_grid)
    jacobian = abs(np.linalg.det(from_grid))
    second_moments = jacobian * from_grid @ second_moments @ from_grid.T
    inertia = second_moments.trace() * np.eye(3) - second_moments
    return Solid(float(jacobian * volumes.sum()), from_grid @ (centre + low), inertia)


def _equalising(points: Floats) -> Floats:
    """The stretch that spreads the points equally in all directions, so that a rod can't slip between the lines."""
    variances, axes = np.linalg.eigh(np.cov(points.T))
    stretch: Floats = axes / np.sqrt(variances.clip(_WELD**2 * variances.max())) @ axes.T
    return stretch


def _crossings(corners: Floats) -> Iterator[tuple[Indices, Floats, Floats]]:
    """Where lines along z through (i + ½, j + ½) cross triangles: the line's number, z, and ±1 for the facing."""
    first = np.ceil(corners[..., :2].min(axis=1) - 0.5).astype(np.int64)
    spans = np.floor(corners[..., :2].max(axis=1) - 0.5).astype(np.int64) + 1 - first
    counts = spans.prod(axis=1)
    batches = np.flatnonzero(np.diff(np.cumsum(counts) // _BATCH)) + 1
    for batch in np.split(np.arange(len(corners)), batches):
        triangle = np.repeat(batch, counts[batch])
        within = np.arange(len(triangle)) - np.repeat(np.cumsum(counts[batch]) - counts[batch], counts[batch])
        i = first[triangle, 0] + within // spans[triangle, 1]
        j = first[triangle, 1] + within % spans[triangle, 1]
        x, y = corners[triangle, :, 0] - (i[:, None] + 0.5), corners[triangle, :, 1] - (j[:, None] + 0.5)
        # Twice the signed area between the line and the edge that is opposite each corner.
        areas = x[:, [1, 2, 0]] * y[:, [2, 0, 1]] - x[:, [2, 0, 1]] * y[:, [1, 2, 0]]
        hit = (areas > 0).all(axis=1) | (areas < 0).all(axis=1)
        total = areas[hit].sum(axis=1)
        yield (i * _LINES + j)[hit], (areas[hit] * corners[triangle[hit], :, 2]).sum(axis=1) / total, np.sign(total)
