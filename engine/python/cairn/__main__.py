"""The command `python -m cairn`."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

_BAD_INPUT = 2


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        _convert(options.model, options.scene, keyframe=options.keyframe, visuals=options.visuals)
    except (ValueError, ModuleNotFoundError) as error:
        print(f"cairn: {error}", file=sys.stderr)
        return _BAD_INPUT
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m cairn")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    summary = "turn an MJCF model into a scene file"
    convert = commands.add_parser("convert", help=summary, description=summary)
    convert.add_argument("model", metavar="MODEL", type=Path, help="an MJCF file")
    convert.add_argument("scene", metavar="SCENE.json", type=Path, help="the scene file to write")
    convert.add_argument("--keyframe", metavar="NAME", help="start from this keyframe, and not the reference pose")
    convert.add_argument("--no-visuals", dest="visuals", action="store_false", help="leave out what is only drawn")
    return parser


def _convert(model: Path, scene: Path, *, keyframe: str | None, visuals: bool) -> None:
    from . import mjcf

    # The suffix keeps a slip of the arguments from overwriting the model, or a file that it includes.
    if scene.suffix.lower() != ".json":
        raise ValueError(f"{scene}: a scene file's name must end in .json; give the model first, and then the scene")
    conversion = mjcf.convert(model, keyframe=keyframe, visuals=visuals)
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
