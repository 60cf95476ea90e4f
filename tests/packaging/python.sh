#!/usr/bin/env bash
# usage: tests/packaging/python.sh BUILD_DIR
#
# Installs the Python package as a user would, in a new virtual environment, and tries it. BUILD_DIR is a finished build
# of a preset, whose objects pip's build finds in ccache.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

build=$(realpath "${1:?usage: $0 BUILD_DIR}")

check_pip() {
    local name value settings=()
    for name in CMAKE_PROJECT_cairn_INCLUDE CAIRN_WARNINGS_AS_ERRORS CAIRN_CUDA CMAKE_CUDA_ARCHITECTURES; do
        value=$(sed -n "s/^$name:[A-Z]*=//p" "$build/CMakeCache.txt")
        [[ ! $value ]] || settings+=("--config-settings=cmake.define.$name=$value")
    done
    python3 -m venv "$work/env"
    quietly "$work/env/bin/python" -m pip install "${settings[@]}" "${root}[concave]" pytest

    cd "$work"
    local package
    package=$(env/bin/python -c 'import cairn; print(cairn.__path__[0])')
    expect "the package's folder" "$package" "$work/env/*"
    [[ -s $package/_core.pyi && -f $package/py.typed ]] || fail "the package has no type stubs"
    quietly env/bin/python -B -m pytest -p no:cacheprovider "$root"/tests/python/test_*.py
}

run_checks pip
