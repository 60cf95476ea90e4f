"""Lists what headers declare, by Universal Ctags."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Declaration(NamedTuple):
    kind: str  # as ctags has it, such as "prototype", "member" or "enumerator"
    scope: str  # the struct, class or enum that it is in, or ""
    name: str
    type: str
    parameters: str
    header: str

    @property
    def full_name(self) -> str:
        return f"{self.scope}::{self.name}" if self.scope else self.name


def public_declarations(headers: Iterable[Path]) -> list[Declaration]:
    """In the order of the source, without the namespace `cairn`."""
    command = ["ctags-universal", "--output-format=json", "--language-force=C++", "--kinds-C++=+px-d", "--fields=+aS"]
    command += ["--sort=no", "-I", "CAIRN_API,alignas+", "-f", "-", *map(str, sorted(headers))]
    tags = map(json.loads, subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines())
    found = []
    hidden = {"std"}
    for tag in tags:
        scope = tag.get("scope", "").removeprefix("cairn::")
        declaration = Declaration(
            tag["kind"],
            "" if scope == "cairn" else scope,
            tag["name"].replace("operator ", "operator"),
            tag.get("typeref", "").removeprefix("typename:"),
            tag.get("signature", ""),
            Path(tag["path"]).name,
        )
        if tag.get("access") in ("private", "protected") or scope in hidden:
            hidden.add(declaration.full_name)
        else:
            found.append(declaration)
    return found


def c_declarations(root: Path) -> list[Declaration]:
    return public_declarations(root.glob("engine/c/include/cairn/c/*.h"))
