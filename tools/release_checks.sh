#!/usr/bin/env bash
# usage: tools/release_checks.sh [CHECK...]
#
# What a release must pass besides .ci/run: the checks that are too slow for every change. They are the functions named
# check_*, and all run by default. It installs what is missing, and needs nvcc and root but no GPU.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

checks=("$@")
((${#checks[@]})) || checks=(cuda architectures no_unity debian_13 windows sanitizers fuzz)

# shellcheck source=tools/checks.sh
source tools/checks.sh
export CAIRN_PRESET=ci

# require_cuda BUILD_DIR: without a toolkit, CMake builds for the CPU alone.
require_cuda() {
    grep -q cuda_backend "$1/build.ninja" || {
        echo "release checks: $1 is built without CUDA" >&2
        exit 1
    }
}

# The whole suite on the CUDA build, and a game's debug build of every kernel, with g++ and with nvcc.
check_cuda() {
    CAIRN_BUILD_DIR=build/ci-cuda ./cairn test
    require_cuda build/ci-cuda
    tests/packaging/check.sh build/ci-cuda install fetch fetch_cuda
}

# The GPU architectures that a build has by default. CI builds one.
check_architectures() {
    cmake --preset release -B build/architectures --log-level=WARNING -DCAIRN_WARNINGS_AS_ERRORS=ON
    require_cuda build/architectures
    cmake --build build/architectures --target world_tests
    run_tests build/architectures -R 'golden hashes'
}

# Each file by itself. A unity build hides a missing include, and an unused constant or using-declaration.
check_no_unity() {
    cmake --preset ci -B build/no-unity --log-level=WARNING \
        -DCAIRN_{UNITY_BUILD,CUDA}=OFF -DCAIRN_BUILD_{MPI,RIVALS}=ON
    cmake --build build/no-unity
    run_tests build/no-unity
    lint build/no-unity
}

# The README's two commands on a bare system, with its newer GCC, CMake, Catch2 and Dear ImGui.
check_debian_13() {
    tests/packaging/bare_debian.sh trixie
}

# The C API's DLL, optimised, with a game under Wine.
check_windows() {
    tests/packaging/windows.sh build/ci-cpu
}

build_asan() {
    cmake --preset asan --log-level=WARNING
    cmake --build build/asan
}

# The whole suite, with the tests that CI leaves out.
check_sanitizers() {
    build_asan
    run_tests build/asan
}

# Ten minutes for each reader.
check_fuzz() {
    build_asan
    tests/fuzz/run.sh build/asan 600
}

for check in "${checks[@]}"; do
    [[ $(type -t "check_$check") == function ]] || {
        echo "release checks: no check is named $check" >&2
        exit 2
    }
done

# The script installs the packages that the builds and tests need.
stage "Build without CUDA"
CAIRN_CUDA=off CAIRN_RIVALS=on CAIRN_BUILD_DIR=build/ci-cpu ./cairn test -R 'golden hashes'

for check in "${checks[@]}"; do
    stage "$check"
    "check_$check"
done
