#!/usr/bin/env bash
# usage: tests/c/check_exports.sh LIBRARY
#
# Fails unless a .so or a .dll exports exactly the calls of <cairn/cairn.h>, and loads only the system's C libraries. On
# Linux it may load Qhull and Expat too, which are C.
set -euo pipefail
headers=$(dirname "${BASH_SOURCE[0]}")/../../engine/c/include/cairn/c

if [[ $1 == *.dll ]]; then
    tables=$(x86_64-w64-mingw32-objdump -p "$1")
    exported=$(sed -n '/^\[Ordinal\/Name Pointer\] Table/,/^$/s/^\s*\[ *[0-9].* //p' <<<"$tables")
    loaded=$(sed -n 's/.*DLL Name: //p' <<<"$tables")
    allowed='^(KERNEL32|ADVAPI32|msvcrt)\.dll$'
else
    exported=$(nm --dynamic --defined-only --format=just-symbols "$1")
    loaded=$(objdump -p "$1" | sed -n 's/ *NEEDED *//p')
    allowed='^(lib(c|m|dl|rt|pthread|qhull_r|expat)|ld-linux.*)\.so'
fi

diff <(cat "$headers"/*.h | tr '\n' ' ' | grep -oP 'CAIRN_API [\w *]+?\Kcairn_\w+(?=\()' | sort) <(sort <<<"$exported")
if grep -vE "$allowed" <<<"$loaded"; then
    echo "$1 must not load those"
    exit 1
fi
echo "$(wc -l <<<"$exported") calls are exported. It loads ${loaded//$'\n'/ }."
