"""The bodies of a MuJoCo model as objects, with their shapes and poses. This module imports MuJoCo."""

import os
import tempfile
from typing import Any

import mujoco
import numpy as np

from lsdsim._fields import Field
from lsdsim._objects import Objects, Shape
from lsdsim._sim import Sim
from lsdsim._values import Array

_XYZW = np.array([1, 2, 3, 0])  # MuJoCo's quaternions have w first
_VISIBLE_GROUPS = 3  # MuJoCo's viewer also shows only the geoms of the groups 0 to 2
_DEFAULT_RGBA = (0.5, 0.5, 0.5, 1.0)  # a geom of this colour takes its material's
_ENDLESS_PLANE_EXTENTS = 10  # half the width at which an endless plane is drawn, in sizes of the model


class Bodies:
    """Poses the bodies on a private MjData.

    After mj_step, the program's own `xpos` is still that of the step before. Updating it there would change what a
    controller reads, and so the simulation.
    """

    def __init__(self, model: Any, data: Any) -> None:
        self._model = model
        self._data = mujoco.MjData(model)
        self._source = data
        self._position = self._data.xpos
        self._rotation = np.zeros((model.nbody, 4))
        # A step leaves NumPy's code out of the processor's caches, and a copy between memoryviews needs far less code.
        wxyz, xyzw = self._data.xquat.ravel().data, self._rotation.ravel().data
        self._qpos, self._source_qpos = self._data.qpos.data, data.qpos.data
        self._rotation_copies = [(xyzw[:-1], wxyz[1:]), (xyzw[3::4], wxyz[::4])]
        self._has_mocap = model.nmocap > 0
        self._mesh_folder: tempfile.TemporaryDirectory[str] | None = None

    def pose(self) -> None:
        """Pose the bodies from the joints of the program's MjData, which is left as it is."""
        self._qpos[:] = self._source_qpos
        if self._has_mocap:
            self._data.mocap_pos[:] = self._source.mocap_pos
            self._data.mocap_quat[:] = self._source.mocap_quat
        mujoco.mj_kinematics(self._model, self._data)
        for place, values in self._rotation_copies:
            place[:] = values

    def declare(self, sim: Sim) -> Objects:
        model = self._model
        shapes: list[list[Shape]] = [[] for _ in range(model.nbody)]
        if sim._session.uses_lsd:
            for geom in range(model.ngeom):
                shapes[model.geom_bodyid[geom]] += self._shapes(sim, geom)
        names = [model.body(body).name or f"body_{body}" for body in range(model.nbody)]
        objects = sim.objects(names, mesh="none", shapes=shapes)
        for name, values in (("position", self._position), ("rotation", self._rotation)):
            sim._state.add_block(values, [Field(name, values, rows=objects._rows)])
        return objects

    def _shapes(self, sim: Sim, geom: int) -> list[Shape]:
        """Return the shapes that draw a geom. MuJoCo's sizes are half lengths, and lsd's meshes are one unit wide."""
        model = self._model
        color = model.geom_rgba[geom]
        if model.geom_matid[geom] >= 0 and tuple(color) == _DEFAULT_RGBA:
            color = model.mat_rgba[model.geom_matid[geom]]
        if model.geom_group[geom] >= _VISIBLE_GROUPS or color[3] == 0:
            return []

        def shape(mesh: str, scale: Any, offset: Any = (0, 0, 0)) -> Shape:
            turned = np.zeros(3)
            mujoco.mju_rotVecQuat(turned, np.array(offset, float), model.geom_quat[geom])
            return Shape(mesh, scale, np.clip(color, 0, 1), model.geom_pos[geom] + turned, model.geom_quat[geom][_XYZW])

        x, y, z = 2 * model.geom_size[geom]
        kinds = mujoco.mjtGeom
        match kinds(model.geom_type[geom]):
            case kinds.mjGEOM_PLANE:
                endless = 2 * _ENDLESS_PLANE_EXTENTS * model.stat.extent
                return [shape("plane", (x or endless, y or endless, 1))]
            case kinds.mjGEOM_SPHERE:
                return [shape("sphere", x)]
            case kinds.mjGEOM_ELLIPSOID:
                return [shape("sphere", (x, y, z))]
            case kinds.mjGEOM_CYLINDER:
                return [shape("cylinder", (x, x, y))]
            case kinds.mjGEOM_CAPSULE:  # the ends of lsd's own capsule are round at only one ratio of length to width
                return [shape("cylinder", (x, x, y)), shape("sphere", x, (0, 0, y / 2)), shape("sphere", x, (0, 0, -y / 2))]
            case kinds.mjGEOM_MESH | kinds.mjGEOM_SDF:
                return [shape(self._mesh_file(sim, *_mesh(model, model.geom_dataid[geom])), 1)]
            case kinds.mjGEOM_HFIELD:
                return [shape(self._mesh_file(sim, *_height_field(model, model.geom_dataid[geom])), 1)]
            case _:
                return [shape("box", (x, y, z))]

    def _mesh_file(self, sim: Sim, name: str, vertices: Array, triangles: Array) -> str:
        """Write an OBJ file for lsd, which has read it by the time that the run has started.

        The model's own files will not do: MuJoCo moves and scales their vertices, and a model need not have files at all.
        """
        if self._mesh_folder is None:
            self._mesh_folder = sim._session.temporary_folder()
            sim._after_start.append(self._mesh_folder.cleanup)
        path = os.path.join(self._mesh_folder.name, f"{name}.obj")
        if not os.path.exists(path):
            with open(path, "w", encoding="ascii") as file:
                np.savetxt(file, vertices, fmt="v %.9g %.9g %.9g")
                np.savetxt(file, triangles + 1, fmt="f %d %d %d")
        return path


def _mesh(model: Any, mesh: int) -> tuple[str, Array, Array]:
    vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
    triangles = model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]]
    return f"mesh_{mesh}", vertices, triangles


def _height_field(model: Any, field: int) -> tuple[str, Array, Array]:
    rows, columns = model.hfield_nrow[field], model.hfield_ncol[field]
    half_x, half_y, height, _ = model.hfield_size[field]
    x, y = np.meshgrid(np.linspace(-half_x, half_x, columns), np.linspace(-half_y, half_y, rows))
    z = height * model.hfield_data[model.hfield_adr[field] :][: rows * columns]
    corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    triangles = (corners + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)
    return f"height_field_{field}", np.column_stack([x.ravel(), y.ravel(), z]), triangles
