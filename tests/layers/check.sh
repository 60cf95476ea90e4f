#!/usr/bin/env bash
# usage: tests/layers/check.sh [ROOT]
#
# Fails on an include that points upward, or sideways. docs/architecture.md says what each layer is for.
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
cd "${1:-$here/../..}"

# From the bottom. A file may include its own folder and any lower line, but not another folder of its own line. A path
# belongs to the longest entry that it starts with.
layers='
solver_kernels/include/
solver_kernels/math/
solver_kernels/checks/
solver_kernels/compute/
solver_kernels/lcp/ solver_kernels/fem/
solver_kernels/lcp_solver/
engine/include/
engine/shapes/
engine/geometry/
engine/state/
engine/stages/contacts/ engine/stages/joints/ engine/stages/sleep/
engine/stages/articulations/
engine/stages/motion/ engine/stages/figures/ engine/stages/broad_phase/ engine/stages/vehicles/ engine/stages/loads/ engine/stages/narrow_phase/ engine/stages/graph/ engine/stages/islands/ engine/stages/solve/ engine/stages/events/ engine/stages/continuous/ engine/stages/commit/
engine/queries/ engine/reports/
engine/world/
engine/include/cairn/snapshot.hpp
engine/include/cairn/world.hpp
engine/include/cairn/batch.hpp engine/include/cairn/device_buffer.hpp
engine/api/
engine/include/cairn/character.hpp engine/include/cairn/debug_lines.hpp engine/include/cairn/fixed_step.hpp engine/include/cairn/skeleton.hpp
engine/include/cairn/cairn.hpp
engine/gameplay/ engine/io/
engine/c/
demos/
tools/
engine/python/'

# The layers above this one include only public headers of the others, and the private ones that are listed here.
last_private_layer=engine/api/
exceptions='
engine/gameplay/ solver_kernels/math/ solver_kernels/checks/ solver_kernels/compute/float_mode.hpp engine/api/transaction.hpp
engine/io/ solver_kernels/math/ solver_kernels/checks/ engine/shapes/ engine/state/actuator_law.hpp engine/api/transaction.hpp
engine/c/ engine/api/transaction.hpp
demos/ solver_kernels/math/functions.hpp
tools/ solver_kernels/compute/arrays.hpp demos/
engine/python/ demos/scenes/library.hpp tools/records/recording.hpp'

# These launch no kernels.
passive='solver_kernels/lcp/ solver_kernels/fem/ engine/shapes/ engine/geometry/ engine/state/'

find solver_kernels engine demos tools -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh' | sort |
    awk -v layers="$layers" -v last_private_layer="$last_private_layer" -v exceptions="$exceptions" \
        -v passive="$passive" -f "$here/check.awk"

if grep -rnE '__attribute__|__builtin_|\[\[gnu::|__int128|fpcr' solver_kernels engine demos tools --include='*.[ch]pp' \
    --include='*.cu' --include='*.cuh' --exclude=compiler.hpp | grep -v '#pragma clang'; then
    echo "A compiler's extensions belong in solver_kernels/math/compiler.hpp"
    exit 1
fi
