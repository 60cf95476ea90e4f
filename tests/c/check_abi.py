"""Fails if a program that was built with an earlier <cairn/cairn.h> would break, or if abi.txt lacks an addition.

abi.txt records each call's types, each enum's value, and each struct's size and offsets, on 64-bit machines.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from declarations import c_declarations

Interface = dict[str, str]


def types_of(parameters: str) -> str:
    return re.sub(r" \w+(?=[,)])", "", parameters)


def measure(root: Path, compiler: str) -> Interface:
    """Has a C program print a line for each fact."""
    facts = []
    for item in c_declarations(root):
        if item.kind == "prototype":
            facts.append(f'puts("{item.name}: {item.type} {types_of(item.parameters)}");')
        elif item.kind == "typedef" and not item.type.startswith("struct:"):
            facts.append(f'puts("{item.name}: {types_of(item.type)}");')
        elif item.kind == "enumerator":
            facts.append(f'printf("{item.name}: %d\\n", {item.name});')
        elif item.kind == "struct":
            facts.append(f'printf("{item.name}: %zu bytes\\n", sizeof({item.name}));')
        elif item.kind == "member":
            kind = item.type.replace("struct:", "")
            facts.append(f'printf("{item.full_name}: %zu {kind}\\n", offsetof({item.scope}, {item.name}));')
    source = "#include <cairn/cairn.h>\n#include <stdio.h>\nint main(void) {\n" + "\n".join(facts) + "\n}\n"
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "measure"
        build = [compiler, "-std=c99", "-I", str(root / "engine/c/include"), "-x", "c", "-", "-o", str(program)]
        subprocess.run(build, input=source, text=True, check=True)
        return parse(subprocess.run([program], capture_output=True, text=True, check=True).stdout)


def parse(text: str) -> Interface:
    """Versions of ctags space a type differently."""
    return dict(re.sub(r" ?([*,(\[]) ?", r"\1", line).split(": ") for line in text.splitlines())


def number(fact: str) -> int:
    return int(fact.split()[0])


def breaks(old: Interface, new: Interface) -> Iterator[str]:
    for name, fact in old.items():
        may_grow = f"{name}::struct_size" in old and name in new and number(new[name]) > number(fact)
        if new.get(name) != fact and not may_grow:
            yield f"{name} was `{fact}`, and is now `{new.get(name, 'gone')}`"
    for name in new.keys() - old.keys():
        struct = name.partition("::")[0]
        if struct in old and "::reserved" not in name and number(new[name]) < number(old[struct]):
            yield f"{name} lies in the padding of old callers: put it last, after `uint8_t reserved[N]` if need be"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parents[2])
    parser.add_argument("--compiler", default="cc")
    parser.add_argument("--update", action="store_true", help="record the additions, if nothing breaks")
    arguments = parser.parse_args()

    record = arguments.root / "tests/c/abi.txt"
    old, new = parse(record.read_text()), measure(arguments.root, arguments.compiler)
    faults = list(breaks(old, new))
    if not faults and arguments.update:
        record.write_text("".join(f"{name}: {fact}\n" for name, fact in new.items()))
    elif not faults and new != old:
        faults.append("The interface has grown. Record that: python3 tests/c/check_abi.py --update")
    print("\n".join(faults) or f"All {len(old)} recorded facts hold.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
