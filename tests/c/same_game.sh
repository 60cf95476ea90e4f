#!/usr/bin/env bash
# usage: tests/c/same_game.sh YARD_CPP COMMAND...
#
# Fails unless the command prints what the yard example prints in C++.
set -euo pipefail
level=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../demos/examples/yard/yard.json")

expected=$("$1" "$level")
actual=$("${@:2}" "$level" | tr -d '\r')
echo "$actual"
diff <(echo "$expected") <(echo "$actual")

# The game was really played, and its replay ends as it did.
mapfile -t lines <<<"$actual"
[[ ${lines[1]} == "step 240: "[1-9]" shots, "[1-9]* && ${lines[2]} == "${lines[1]}" ]]
[[ ${lines[3]} == "the gate is at -1.50 rad" && ${lines[4]} == "refused: time_step"* ]]
