# shellcheck shell=bash
# What the scripts of this folder share. It sets `root`, and `work`, a folder that lasts as long as the script.
set -euo pipefail
shopt -s inherit_errexit

# shellcheck disable=SC2034
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "packaging: $*" >&2
    exit 1
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || fail "$* failed:"$'\n'"$(<"$work/log")"
}

# expect WHAT ACTUAL PATTERN
expect() {
    # shellcheck disable=SC2053
    [[ $2 == $3 ]] || fail "$1: got \"$2\", not \"$3\""
}

# run_checks NAME...: calls each check_NAME.
run_checks() {
    local check started
    for check; do
        started=$SECONDS
        "check_$check"
        echo "packaging: $check passed in $((SECONDS - started)) s"
    done
}

# build_c_game FOLDER OPTION...: the yard example, against an installed package.
build_c_game() {
    quietly cmake -S "$root/tests/packaging/c_consumer" -B "$1" -DSOURCE="$root/demos/examples/yard/yard.c" "${@:2}"
    quietly cmake --build "$1"
}
