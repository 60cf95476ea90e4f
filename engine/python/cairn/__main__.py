"""The command `python -m cairn`."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import concave

_BAD_INPUT = 2
_MJCF_FLAGS = {"keyframe": "--keyframe", "visuals": "--no-visuals"}
_MESH_FLAGS = {"scale": "--scale", "density": "--density", "concavity": "--concavity"}
_MJCF_SUFFIXES = (".xml", ".mjcf", ".mjb", ".urdf")  # MuJoCo's compiler reads URDF too.


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        _convert(**vars(options))
    except (ValueError, ModuleNotFoundError) as error:
        print(f"cairn: {error}", file=sys.stderr)
        return _BAD_INPUT
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m cairn")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    summary = "turn an MJCF model or a concave mesh into a scene file"
    convert = commands.add_parser("convert", help=summary, description=summary, argument_default=argparse.SUPPRESS)
    convert.add_argument(
        "model", metavar="MODEL", type=Path, help=f"an MJCF file, or a mesh: {' '.join(concave.SUFFIXES)}"
    )
    convert.add_argument("scene", metavar="SCENE.json", type=Path, help="the scene file to write")
    model = convert.add_argument_group("for an MJCF model")
    model.add_argument("--keyframe", metavar="NAME", help="start from this keyframe, and not the reference pose")
    model.add_argument("--no-visuals", dest="visuals", action="store_false", help="leave out what is only drawn")
    mesh = convert.add_argument_group("for a mesh")
    mesh.add_argument("--scale", type=float, help="metres for each of the file's units (default: 1)")
    mesh.add_argument("--density", type=float, help="in kg/m^3 (default: 1000)")
    mesh.add_argument("--concavity", type=float, help="from 0.01 to 1; less gives more parts (default: 0.05)")
    return parser


def _convert(model: Path, scene: Path, **options: Any) -> None:
    # The suffix keeps a slip of the arguments from overwriting the model, or a file that it includes.
    if scene.suffix.lower() != ".json":
        raise ValueError(f"{scene}: a scene file's name must end in .json; give the model first, and then the scene")
    is_mesh = model.suffix.lower() in concave.SUFFIXES
    if not is_mesh and model.suffix.lower() not in _MJCF_SUFFIXES and model.is_file():
        meshes = ", ".join(concave.SUFFIXES)
        raise ValueError(f"{model}: must be an MJCF model (.xml) or a mesh ({meshes}); export it as one of these")
    for name, flag in (_MJCF_FLAGS if is_mesh else _MESH_FLAGS).items():
        if name in options:
            raise ValueError(f"{flag}: is only for {'an MJCF model' if is_mesh else 'a mesh'}; leave it out")
    conversion: concave.Conversion | mjcf.Conversion
    if is_mesh:
        conversion = concave.convert(model, **options)
    else:
        from . import mjcf

        conversion = mjcf.convert(model, **options)
    for warning in conversion.warnings:
        print(f"cairn: warning: {warning}", file=sys.stderr)
    _write_whole(scene, conversion.to_json())


def _write_whole(file: Path, text: str) -> None:
    target = file.resolve()
    partial = target.with_name(f".{os.getpid()}.partial")
    try:
        try:
            partial.write_text(text, encoding="utf-8")
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise ValueError(f"{file}: cannot be written: {error.strerror}") from error


if __name__ == "__main__":
    sys.exit(main())
