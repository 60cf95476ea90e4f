"""Runs the Python in the README and in docs/python.md. A page's blocks run in order, and share their names."""

import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_pages_python_runs(page, tmp_path, monkeypatch):
    if page == "docs/python.md":
        pytest.importorskip("gymnasium")
    shutil.copy(ROOT / "tests/io/fixtures/arm.urdf", tmp_path)
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    names = {}
    for block in blocks:
        exec(block, names)
