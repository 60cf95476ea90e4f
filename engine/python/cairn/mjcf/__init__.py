"""MJCF models as scenes, through MuJoCo's own compiler. docs/mjcf.md says how each part of a model is taken."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._core import Scene
from .._scenes import add_scene
from .._world import World
from ._model import Model
from ._mujoco import mujoco
from ._scene import scene_of

__all__ = ["Conversion", "convert"]


@dataclass(frozen=True)
class Conversion:
    document: dict[str, Any]  #: The JSON of a scene file, which can be edited.
    warnings: list[str]  #: Each names something in the model that was changed or left out.

    def to_json(self) -> str:
        """The text of the scene file, with a line for each body, joint and so on."""
        sections = (f"    {_dumps(key)}: {_section(key, value)}" for key, value in self.document.items())
        return "{\n" + ",\n".join(sections) + "\n}\n"


def convert(
    model: str | os.PathLike[str] | mujoco.MjModel, *, keyframe: str | None = None, visuals: bool = True
) -> Conversion:
    """Takes the path of an MJCF file, or a model that MuJoCo has compiled.

    The scene starts from `keyframe`, if that is given. Raises ValueError for a model that MuJoCo or Cairn refuses.
    """
    prefix = "" if isinstance(model, mujoco.MjModel) else f"{model}: "
    try:
        with _caught_warnings() as of_mujoco:
            source = Model(model if isinstance(model, mujoco.MjModel) else _compile(Path(model)))
            document = scene_of(source, _key_named(source, keyframe), visuals=visuals)
        # MuJoCo accepts some numbers that are out of Cairn's ranges. Most are checked only as a world takes them.
        add_scene(World(device="cpu", threads=1), Scene.from_json(_dumps(document), "as a scene"))
    except ValueError as error:
        raise ValueError(prefix + _one_line(str(error))) from error
    return Conversion(document, [prefix + line for line in of_mujoco + source.warnings()])


@contextlib.contextmanager
def _caught_warnings() -> Iterator[list[str]]:
    """Left to itself, MuJoCo writes its warnings to a log in the working directory."""
    caught: list[str] = []
    before = mujoco.get_mju_user_warning()
    mujoco.set_mju_user_warning(lambda text: caught.append(f"MuJoCo says: {_one_line(text)}"))
    try:
        yield caught
    finally:
        mujoco.set_mju_user_warning(before)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _compile(file: Path) -> mujoco.MjModel:
    if not file.is_file():
        raise ValueError("is a folder; name the model's file" if file.is_dir() else "no such file")
    if file.suffix.lower() == ".mjb":
        return mujoco.MjModel.from_binary_path(str(file))
    return mujoco.MjModel.from_xml_path(str(file))


def _key_named(model: Model, name: str | None) -> int | None:
    if name is None:
        return None
    names = [model.name("key", key) for key in range(model.mj.nkey)]
    if name not in names:
        raise ValueError(f"no keyframe named {_dumps(name)}; the model has {', '.join(map(_dumps, names)) or 'none'}")
    return names.index(name)


def _dumps(value: object) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    except ValueError:
        raise ValueError(f"the model has a number that is not finite, in {json.dumps(value):.200}") from None


def _section(key: str, value: Any) -> str:
    if key == "shapes":
        lines, brackets = [f"{_dumps(name)}: {_dumps(shape)}" for name, shape in value.items()], "{}"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        lines, brackets = [_dumps(item) for item in value], "[]"
    else:
        return _dumps(value)
    return brackets[0] + ",".join(f"\n        {line}" for line in lines) + "\n    " + brackets[1]
