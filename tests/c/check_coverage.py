"""usage: check_coverage.py [ROOT]

Fails if C++ has a public call, member, enum value or constant that C lacks, unless counterparts.txt says why.

World::add_body is expected to be cairn_world_add_body, and a constructor to end in _create. Members and enum values
must be in the tables of engine/c/members.hpp, so that they are copied as well as declared.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from declarations import Declaration, c_declarations, public_declarations

INCLUDE_FOLDERS = ("solver_kernels", "engine", "engine/io")
CALLS = ("function", "prototype")


def snake_case(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()


class Counterparts:
    """The lines of counterparts.txt, and which of them have been used."""

    def __init__(self, file: Path) -> None:
        self.renamed: dict[str, list[str]] = {}
        self.left_out: list[str] = []
        for line in file.read_text().splitlines():
            if line.startswith("- "):
                names, reason = line[2:].split(": ", 1)
                assert reason.strip(), f"{file}: give a reason for {names}"
                self.left_out += names.split()
            elif line and not line.startswith("#"):
                name, c_names = line.split(" = ")
                self.renamed[name] = c_names.split()
        self.unused = {*self.renamed, *self.left_out}

    def is_left_out(self, item: Declaration) -> bool:
        matches = {p for p in self.left_out if p in (item.header, item.scope) or fnmatchcase(item.full_name, p)}
        self.unused -= matches
        return bool(matches)

    def c_names(self, item: Declaration) -> list[str]:
        self.unused.discard(item.full_name)
        words = (item.scope, "create" if item.name == item.scope else item.name)
        usual = "_".join(snake_case(word) for word in ("cairn", *words) if word)
        return self.renamed.get(item.full_name, [usual])


class Tables:
    """The names that engine/c/members.hpp copies, on each side."""

    def __init__(self, file: Path) -> None:
        self.cpp: set[str] = set()
        self.c: set[str] = set()
        for macro, cpp, c, rows in re.findall(
            r"^(STRUCT|ENUM)\((\w+),\s+(\w+),(.*?)\);$", file.read_text(), re.M | re.S
        ):
            if macro == "ENUM":
                self.cpp.update(re.findall(r"\w+::\w+", rows))
                continue
            self.cpp.add(cpp)
            for kind, names in re.findall(r"([A-Z_]+)\(((?:[^()]|\(\d\))*)\)", rows):
                words = re.findall(r"\w+", names)
                self.cpp.add(f"{'Handle' if cpp.endswith('Id') else cpp}::{words[0]}")
                self.c.update(f"{c}::{word}" for word in words + [f"has_{words[0]}"] * (kind == "FLAGGED"))


def is_part_of_the_language(item: Declaration) -> bool:
    """Destructors, copies, moves and comparisons."""
    copies = item.name == item.scope and re.fullmatch(rf"\((const )?{item.scope} ?&&?[ \w]*\)", item.parameters)
    return bool(copies) or item.name.startswith("~") or item.name in ("operator=", "operator==", "operator<=>")


def gaps(root: Path) -> Iterator[str]:
    counterparts = Counterparts(root / "tests/c/counterparts.txt")
    tables = Tables(root / "engine/c/members.hpp")
    c = c_declarations(root)
    c_text = "".join(header.read_text() for header in root.glob("engine/c/include/cairn/c/*.h"))
    c_names = {item.name for item in c} | set(re.findall(r"#define (\w+)", c_text))

    headers = [header for folder in INCLUDE_FOLDERS for header in (root / folder).glob("include/cairn/**/*.hpp")]
    items = [item for item in public_declarations(headers) if not is_part_of_the_language(item)]
    items = [item for item in items if item.kind in (*CALLS, "member", "enumerator", "variable", "struct")]
    items = [item for item in items if not counterparts.is_left_out(item)]
    overloads = Counter(item.full_name for item in items if item.kind in CALLS)
    have_members = {item.scope for item in items}

    for item in items:
        name = item.full_name
        if item.kind in (*CALLS, "variable") or name in counterparts.renamed:
            wanted = counterparts.c_names(item)
            if overloads[name] > len(wanted):
                yield f"{name} has {overloads[name]} overloads: name each one's C call in counterparts.txt"
            yield from (f"{name} needs {c_name}" for c_name in wanted if c_name not in c_names)
        elif name not in tables.cpp and name not in have_members:
            yield f"{name} is in no table of engine/c/members.hpp"

    kinds = re.search(r"JointDef = std::variant<(.*?)>", (root / "engine/include/cairn/joint.hpp").read_text(), re.S)
    assert kinds, "joint.hpp no longer declares JointDef as a std::variant"
    for kind in re.findall(r"\w+", kinds[1]):
        if f"cairn_world_add_{snake_case(kind)}" not in c_names:
            yield f"{kind} needs cairn_world_add_{snake_case(kind)}"

    for item in c:
        by_hand = (
            item.name == "struct_size" or item.name.startswith("reserved") or item.full_name == "cairn_geometry::type"
        )
        if item.kind == "member" and item.full_name not in tables.c and not by_hand:
            yield f"{item.full_name} is in no table of engine/c/members.hpp"
    yield from (f"counterparts.txt names {name}, which C++ lacks" for name in counterparts.unused)


def main() -> int:
    found = sorted(set(gaps(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[2])))
    print("\n".join(found) or "C has all of C++ but what is left out on purpose.")
    if found:
        print('See "Adding to the C API" in docs/architecture.md, or give a reason in tests/c/counterparts.txt.')
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
