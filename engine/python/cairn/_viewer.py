"""Opens scenes in the viewer, which is a program of its own."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from ._core import Scene, save_scene
from ._errors import BadInputError, DeviceError
from ._values import PathName

_PROGRAM = "cairn-view"
_BAD_INPUT_STATUS = 2


def view(scene: Scene | PathName, *flags: str) -> None:
    """Shows a scene, a file that `cairn view` opens, or a built-in scene by name, until the window is closed.

    The flags are those of `cairn view`, such as "--screenshot", "robot.png".
    """
    program = shutil.which(_PROGRAM, path=Path(__file__).parent) or shutil.which(_PROGRAM)
    if program is None:
        raise DeviceError(
            f"view: {_PROGRAM} is neither in this package nor on the PATH; install libglfw3-dev, libepoxy-dev, "
            "libimgui-dev, libglm-dev and libstb-dev, and then install Cairn again"
        )
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scene.json") if isinstance(scene, Scene) else scene
        if isinstance(scene, Scene):
            save_scene(file, scene)
        ended = subprocess.run([program, "view", os.fspath(file), *flags], stderr=subprocess.PIPE, check=False)
    if ended.returncode != 0:
        kind = BadInputError if ended.returncode == _BAD_INPUT_STATUS else DeviceError
        raise kind(ended.stderr.decode(errors="replace").strip() or f"view: ended with status {ended.returncode}")
