"""Geoms as a scene's shapes, to collide with and to draw."""

from __future__ import annotations

import math

import numpy as np

from ._model import Model, Names
from ._mujoco import mujoco
from ._pose import Y_ALONG_Z, Json, Pose, Vector, numbers

_PLANE, _HFIELD, _SPHERE, _CAPSULE, _ELLIPSOID, _CYLINDER, _BOX, _MESH = (
    int(getattr(mujoco.mjtGeom, f"mjGEOM_{kind}"))
    for kind in ("PLANE", "HFIELD", "SPHERE", "CAPSULE", "ELLIPSOID", "CYLINDER", "BOX", "MESH")
)

#: MuJoCo's viewer shows the groups below this.
_FIRST_HIDDEN_GROUP = 3
#: Of any shape in Cairn, in metres.
_LEAST_SIZE = 1e-6
_DEFAULT_RGBA = (0.5, 0.5, 0.5, 1)
#: An ellipsoid's hull has this many rings of latitude, and twice as many meridians.
_RINGS = 12


def is_ground(mj: mujoco.MjModel, geom: int) -> bool:
    return mj.geom_type[geom] in (_PLANE, _HFIELD)


def geom_frame(mj: mujoco.MjModel, geom: int) -> Pose:
    """That of the geom's shape, in its body's."""
    frame = Pose(mj.geom_pos[geom], mj.geom_quat[geom])
    if is_ground(mj, geom):
        frame = frame @ Pose(np.array([0, 0, mj.geom_margin[geom]]))
    if mj.geom_type[geom] == _HFIELD:
        half_x, half_y, _, _ = mj.hfield_size[mj.geom_dataid[geom]]
        frame = frame @ Pose(np.array([-half_x, half_y, 0]))
    return frame @ Y_ALONG_Z if mj.geom_type[geom] in (_PLANE, _HFIELD, _CAPSULE, _CYLINDER) else frame


def shown_colour(mj: mujoco.MjModel, geom: int) -> list[float] | None:
    """None for a geom that MuJoCo does not show."""
    rgba = mj.geom_rgba[geom]
    if mj.geom_matid[geom] >= 0 and tuple(rgba) == _DEFAULT_RGBA:
        rgba = mj.mat_rgba[mj.geom_matid[geom]]
    if mj.geom_group[geom] >= _FIRST_HIDDEN_GROUP or rgba[3] == 0:
        return None
    return numbers(np.clip(rgba[:3].astype(float), 0, 1).round(4))


class Shapes:
    """Geoms that share a mesh share a named shape. Other shapes are written in place."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._names = Names()
        self._of_mesh: dict[tuple[int, str], str] = {}
        self.named: Json = {}

    def solid(self, geom: int) -> Json | str:
        """MuJoCo keeps two geoms apart by the sum of their margins, so each is larger by its own."""
        kind, margin = self._model.mj.geom_type[geom], self._model.mj.geom_margin[geom]
        if margin and kind >= _MESH:
            self._model.warn("geom", geom, "a mesh's margin is left out")
        elif margin and kind in (_BOX, _CYLINDER):
            self._model.warn("geom", geom, "its margin makes it larger, but does not round its edges")
        if kind == _ELLIPSOID:
            self._model.warn("geom", geom, "an ellipsoid becomes a hull of points on it")
        if kind > _MESH:
            self._model.warn("geom", geom, "an sdf becomes the hull of its mesh")
        return self._mesh(geom, "hull") if kind >= _MESH else self._primitive(geom, margin)

    def visual(self, geom: int) -> Json | str:
        return self._mesh(geom, "mesh") if self._model.mj.geom_type[geom] >= _MESH else self._primitive(geom)

    def _primitive(self, geom: int, margin: float = 0) -> Json:
        mj = self._model.mj
        kind = mj.geom_type[geom]
        size = numbers(np.maximum(mj.geom_size[geom] + margin * np.array([1, kind != _CAPSULE, 1]), _LEAST_SIZE))
        if kind == _PLANE:
            return {"type": "plane"}
        if kind == _HFIELD:
            return _height_field(mj, mj.geom_dataid[geom])
        if kind == _SPHERE:
            return {"type": "sphere", "radius": size[0]}
        if kind == _BOX:
            return {"type": "box", "half_extents": size}
        if kind == _ELLIPSOID:
            return {"type": "hull", "points": _rounded(_unit_sphere() * size)}
        return {"type": "capsule" if kind == _CAPSULE else "cylinder", "radius": size[0], "half_height": size[1]}

    def _mesh(self, geom: int, kind: str) -> str:
        mj = self._model.mj
        mesh = int(mj.geom_dataid[geom])
        if (mesh, kind) not in self._of_mesh:
            name = self._of_mesh[mesh, kind] = self._names.claim(f"{self._model.name('mesh', mesh)} {kind}")
            self.named[name] = _hull(mj, mesh) if kind == "hull" else _triangles(mj, mesh)
        return self._of_mesh[mesh, kind]


def _rounded(points: Vector) -> list[list[float]]:
    """To the seven digits that MuJoCo's meshes have, of the largest coordinate."""
    decimals = 7 - math.ceil(math.log10(np.abs(points).max()))
    rounded: list[list[float]] = points.astype(float).round(decimals).tolist()
    return rounded


def _vertices(mj: mujoco.MjModel, mesh: int) -> Vector:
    vertices: Vector = mj.mesh_vert[mj.mesh_vertadr[mesh] :][: mj.mesh_vertnum[mesh]]
    return vertices


def _hull(mj: mujoco.MjModel, mesh: int) -> Json:
    points = _vertices(mj, mesh)
    if mj.mesh_graphadr[mesh] >= 0:
        # The graph of MuJoCo's own hull begins with its counts of vertices and of faces. Then come two lists with an
        # item for each vertex, and the second has its index in the mesh.
        graph = mj.mesh_graph[mj.mesh_graphadr[mesh] :]
        points = points[graph[2 + graph[0] :][: graph[0]]]
    return {"type": "hull", "points": _rounded(points)}


def _triangles(mj: mujoco.MjModel, mesh: int) -> Json:
    faces = mj.mesh_face[mj.mesh_faceadr[mesh] :][: mj.mesh_facenum[mesh]]
    return {"type": "mesh", "vertices": _rounded(_vertices(mj, mesh)), "triangles": faces.tolist()}


def _height_field(mj: mujoco.MjModel, field: int) -> Json:
    rows, columns = int(mj.hfield_nrow[field]), int(mj.hfield_ncol[field])
    half_x, half_y, height, _ = mj.hfield_size[field].tolist()
    # MuJoCo's rows run along its y, which is the shape's -z.
    samples = mj.hfield_data[mj.hfield_adr[field] :][: rows * columns].reshape(rows, columns)[::-1]
    return {
        "type": "height_field",
        "columns": columns,
        "spacing_x": 2 * half_x / max(columns - 1, 1),
        "spacing_z": 2 * half_y / max(rows - 1, 1),
        "heights": (samples.astype(float) * height).round(7).ravel().tolist(),
    }


def _unit_sphere() -> Vector:
    down, around = np.meshgrid(np.arange(1, _RINGS) * np.pi / _RINGS, np.arange(2 * _RINGS) * np.pi / _RINGS)
    rings = np.stack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)], axis=-1)
    return np.vstack([rings.reshape(-1, 3), [[0, 0, 1], [0, 0, -1]]])
