"""Scenes in worlds, and the files that they come from and go to."""

from dataclasses import dataclass

from . import _core
from ._core import Import, Scene
from ._errors import BadInputError
from ._keywords import second_from
from ._values import BodyId, ImportOptions, JointId, PathName
from ._world import World


@dataclass(slots=True)
class LoadedScene:
    """What a scene put in a world. The lists are in the scene's order."""

    scene: Scene
    bodies: list[BodyId]
    joints: list[JointId]
    named_bodies: dict[str, BodyId]
    named_joints: dict[str, JointId]


def add_scene(world: World, scene: Scene) -> LoadedScene:
    """Adds the scene's contents to the world, and gives the world its settings."""
    bodies, joints = _core.add_scene(world, scene)
    named_bodies = {name: body for name, body in zip(scene.body_names, bodies, strict=True) if name}
    named_joints = {name: joint for name, joint in zip(scene.joint_names, joints, strict=True) if name}
    return LoadedScene(scene, bodies, joints, named_bodies, named_joints)


def load_scene(world: World, file: PathName) -> LoadedScene:
    """Reads a scene file, and adds it to the world."""
    return add_scene(world, _core.read_scene(file))


def updated_scene(world: World, loaded: LoadedScene) -> Scene:
    """The scene as it now stands in the world that it was added to."""
    return _core.updated_scene(world, loaded.scene, loaded.bodies, loaded.joints)


@second_from(ImportOptions)
def import_file(file: PathName, options: ImportOptions) -> Import:
    """Chooses URDF or glTF by the extension, and takes any other file as a scene file."""
    return _core.import_file(file, options)


@second_from(ImportOptions)
def import_urdf(file: PathName, options: ImportOptions) -> Import:
    """The robot is turned so that its z is the scene's y."""
    return _core.import_urdf(file, options)


@second_from(ImportOptions)
def import_gltf(file: PathName, options: ImportOptions) -> Import:
    """Takes a .gltf or .glb file with KHR_physics_rigid_bodies."""
    return _core.import_gltf(file, options)


def import_mjcf(file: PathName, *, keyframe: str | None = None, visuals: bool = True) -> Import:
    """Takes an MJCF model through MuJoCo's compiler, which is the package `mujoco`."""
    from . import mjcf

    try:
        conversion = mjcf.convert(file, keyframe=keyframe, visuals=visuals)
    except ValueError as error:
        raise BadInputError(str(error)) from error
    return Import(Scene.from_json(conversion.to_json(), file), conversion.warnings)


class Recorder:
    """Records a scene's bodies, for `cairn view`, `cairn diff` and Recording. The first frame is the world as it is.

    The file is written when the recorder is closed, as it is at the end of a `with`, even after an exception.
    """

    def __init__(self, file: PathName, world: World, loaded: LoadedScene) -> None:
        self._writer = _core.RecordingWriter(file, loaded.scene, world.precision())
        self._world = world
        self._bodies = list(loaded.bodies)
        self.add()

    def add(self) -> None:
        """Adds a frame. The viewer shows frames the scene's time step apart."""
        self._writer.add(self._world, self._bodies)

    def close(self) -> None:
        self._writer.close()

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
