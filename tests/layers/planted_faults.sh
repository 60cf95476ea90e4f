#!/usr/bin/env bash
# Plants each kind of fault in a copy of the sources, and requires check.sh to name it.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r "$here"/../../{solver_kernels,engine,demos,tools} "$copy"

# plant FILE INCLUDE MESSAGE
plant() {
    local output
    mkdir -p "$(dirname "$copy/$1")"
    echo "#include $2" >"$copy/$1"
    if output=$("$here/check.sh" "$copy") || [[ $output != "$1:"*"$3"* ]]; then
        echo "including $2 in $1 gave: $output" >&2
        exit 1
    fi
    rm "$copy/$1"
}

plant engine/state/planted.hpp '"world/storage.hpp"' "engine/world/ is not below engine/state/"
plant engine/stages/islands/planted.hpp '"stages/solve/solve.hpp"' "is not below"
plant engine/world/planted.hpp '<cairn/world.hpp>' "is not below"
plant engine/geometry/planted.hpp '"../state/step.hpp"' "from the top"
plant engine/state/planted.hpp '"compute/launch.hpp"' "may launch no kernels"
plant engine/io/planted.cpp '"world/storage.hpp"' "only public headers"
plant tools/planted.cpp '"io/xml.hpp"' "only public headers"
plant engine/planted/planted.hpp '<vector>' "is in no layer"
