#!/usr/bin/env bash
# usage: tests/packaging/check.sh BUILD_DIR [CHECK...]
#
# Builds and runs consumer/ outside the checkout, against each kind of package. BUILD_DIR is a finished static build
# with the tests. The checks are the functions named check_*, and all but fetch and fetch_cuda run by default.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

build=$(realpath "${1:?usage: $0 BUILD_DIR [CHECK...]}")
checks=("${@:2}")
((${#checks[@]})) || checks=(install headers archive shared fetch_cuda_solver clang mingw)

export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
if command -v ccache >/dev/null; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$work
fi

# setting NAME: its value in BUILD_DIR.
setting() {
    sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

# configure_game NAME OPTION...
configure_game() {
    cmake -S "$work/game" -B "$work/$1" "${@:2}"
}

# play_solver NAME OPTION...: configures the consumer in a folder of that name, and builds and runs the program that
# needs only cairn::solver.
play_solver() {
    local game=$work/$1
    quietly configure_game "$@"
    quietly cmake --build "$game" --target hanging_chain
    expect "the game's flags" "$(<"$game/flags.txt")" "-fno-exceptions;-fno-rtti;-ffast-math||-ffast-math"
    expect "the chain" "$("$game/hanging_chain")" "*2.00 m down* 98.1 N"
}

# play NAME OPTION...: the same for all its programs, and for its plug-ins, which a program without Cairn loads.
play() {
    local game=$work/$1 hash
    play_solver "$@"
    quietly cmake --build "$game"
    hash=$("$game/pile")
    expect "the pile's hash" "$hash" "${first_hash:=$hash}"
    expect "the plug-in's hash" "$("$game/plugin_host" "$game/libpile_plugin.so")" "$hash"
    [[ -e $game/count_bodies ]] || return 0
    expect "the scene's bodies" "$("$game/count_bodies")" 1
    expect "the plug-in's bodies" "$("$game/plugin_host" "$game/libcount_bodies_plugin.so")" 1
}

# play_package NAME PREFIX OPTION...: the same for an installed Cairn, which must stand alone.
play_package() {
    ! grep -rE '[";:]/[a-z]+/' "$2" --include='cairn*-targets*.cmake' || fail "the package holds an absolute path"
    play "$1" -DCMAKE_PREFIX_PATH="$2" "${@:3}"
    ! grep -E '^(CMAKE_CUDA|CUDA|CAIRN_QHULL)' "$work/$1/CMakeCache.txt" || fail "the package looked for CUDA or Qhull"
    play_c "$1" "$2"
}

# play_c NAME PREFIX: a game in C, with the C API of an installed Cairn.
play_c() {
    build_c_game "$work/$1-c" -DCMAKE_PREFIX_PATH="$2"
    quietly "$root/tests/c/check_exports.sh" "$2"/lib*/libcairn_c.so
    quietly "$root/tests/c/same_game.sh" "$build/demos/examples/yard_cpp" "$work/$1-c/yard"
}

# install_moved BUILD PREFIX: installs elsewhere first, since a package may be moved.
install_moved() {
    quietly cmake --install "$1" --prefix "$work/staged"
    rm -rf "$2"
    mv "$work/staged" "$2"
}

# Commits the working tree, so that changes not yet committed are tested too.
make_repository() {
    [[ ! -d $work/cairn.git ]] || return 0
    local git=(git -C "$root" --git-dir="$work/cairn.git" --work-tree=. -c user.name=test -c user.email=test@localhost)
    quietly git init --bare --initial-branch=main "$work/cairn.git"
    quietly "${git[@]}" add --all
    quietly "${git[@]}" commit --no-gpg-sign --no-verify --message=Test
}

check_install() {
    install_moved "$build" "$work/static prefix"
    play_package install "$work/static prefix" -DNEEDED=io
    ! ldd "$work/install/pile" | grep -E 'cairn|cuda|qhull' || fail "a static program needs a shared library"
    ! ldd "$work/install/libpile_plugin.so" "$work/install-c/yard" | grep -E '(cairn|cuda|qhull).* =>' |
        grep -vF "=> $work/static prefix/" || fail "a plug-in or a C game needs a library that the package lacks"

    rm "$work/static prefix"/lib*/cmake/cairn/cairn-io-*
    expect "a missing component" "$(configure_game install 2>&1)" '*no component "io"*'
    quietly configure_game install -DNEEDED=
}

check_headers() {
    local compiler headers=$work/headers/include
    install_moved "$build" "$work/headers"
    for compiler in g++ clang++; do
        printf '%s\0' "$headers"/cairn/*.hpp | quietly xargs -0 -n 1 -P "$CMAKE_BUILD_PARALLEL_LEVEL" \
            "$compiler" -std=c++20 -fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Wshadow -Werror \
            -fsyntax-only -I "$headers" -x c++ /dev/null -include
        printf '%s\0' "$headers"/cairn/{.,c}/*.h | quietly xargs -0 -n 1 \
            "$compiler" -x c -std=c99 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I "$headers"
    done
}

check_archive() {
    quietly cpack --config "$build/CPackConfig.cmake" -B "$work/cpack"
    mkdir "$work/unpacked"
    tar -xf "$work"/cpack/cairn-*.tar.gz -C "$work/unpacked"
    play_package archive "$work"/unpacked/cairn-* -DNEEDED=io
}

# With the flags of BUILD_DIR, ccache has every object.
check_shared() {
    local name options=()
    for name in CAIRN_{CUDA,PORTABLE,UNITY_BUILD,WARNINGS_AS_ERRORS} CMAKE_{BUILD_TYPE,CUDA_ARCHITECTURES} \
        CMAKE_{CXX,CUDA}_{COMPILER,FLAGS,FLAGS_RELEASE}; do
        [[ ! $(setting "$name") ]] || options+=("-D$name=$(setting "$name")")
    done
    quietly cmake -S "$root" -B "$work/shared-cairn" "${options[@]}" \
        -DBUILD_SHARED_LIBS=ON -DCAIRN_BUILD_IO=ON -DCAIRN_BUILD_TOOLS=OFF -DCAIRN_BUILD_TESTS=OFF
    quietly cmake --build "$work/shared-cairn"
    install_moved "$work/shared-cairn" "$work/shared-prefix"
    rm -r "$work/shared-cairn"
    play_package shared "$work/shared-prefix" -DNEEDED=io
    expect "the program's libraries" "$(ldd "$work/shared/pile")" "*shared-prefix/*/libcairn_solver.so*"
}

# Static and unoptimised, as in a game's debug build.
check_fetch() {
    make_repository
    play fetch -DGIT_URL="file://$work/cairn.git" -DCAIRN_CUDA=OFF
}

# fetch_with_cuda PLAYER NAME: the same with BUILD_DIR's nvcc, if it has one, and with no machine code for the GPU.
fetch_with_cuda() {
    local nvcc
    nvcc=$(setting CMAKE_CUDA_COMPILER)
    [[ -x $nvcc ]] || { echo "packaging: $2 has nothing to check, as $build has no CUDA" && return; }
    make_repository
    "$1" "$2" -DGIT_URL="file://$work/cairn.git" -DCMAKE_CUDA_COMPILER="$nvcc" -DCMAKE_CUDA_ARCHITECTURES=75-virtual
}

# nvcc gets the same flags for the solver's kernels as for the engine's, which take minutes.
check_fetch_cuda_solver() {
    fetch_with_cuda play_solver fetch_cuda_solver
}

check_fetch_cuda() {
    fetch_with_cuda play fetch_cuda
}

# Shared, and optimised, since that is when a compiler would change the bits.
check_clang() {
    make_repository
    play clang -DGIT_URL="file://$work/cairn.git" -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS=-O2 \
        -DBUILD_SHARED_LIBS=ON -DCAIRN_CUDA=OFF -DCAIRN_WARNINGS_AS_ERRORS=ON
    quietly cmake --install "$work/clang" --prefix "$work/clang-prefix"
    [[ ! -e $work/clang-prefix ]] || fail "Cairn added itself to the game's install"
}

# Debian has no Qhull for Windows. The static libraries need only its headers, and the solver's program needs nothing.
# Nothing is run, so the build is made quick by not inlining.
check_mingw() {
    local headers=$work/mingw-headers
    mkdir "$headers"
    cp -r "$(setting CAIRN_QHULL_INCLUDE_DIR)/libqhull_r" "$(setting CAIRN_XXHASH_INCLUDE_DIR)/xxhash.h" "$headers"
    quietly cmake -S "$root" -B "$work/mingw-cairn" --toolchain "$root/cmake/mingw.cmake" -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_CXX_FLAGS="-DCAIRN_NO_FORCED_INLINING -Wa,-mbig-obj" \
        -DCAIRN_WARNINGS_AS_ERRORS=ON -DCAIRN_BUILD_TOOLS=OFF -DCAIRN_BUILD_TESTS=OFF \
        -DCAIRN_{QHULL,XXHASH}_INCLUDE_DIR="$headers" -DCAIRN_QHULL_SHARED_LIBRARY=qhull_r
    quietly cmake --build "$work/mingw-cairn"
    install_moved "$work/mingw-cairn" "$work/mingw-prefix"
    quietly configure_game mingw --toolchain "$root/cmake/mingw.cmake" -DCMAKE_FIND_ROOT_PATH="$work/mingw-prefix"
    quietly cmake --build "$work/mingw" --target hanging_chain
}

cp -r "$root/tests/packaging/consumer" "$work/game"
cp "$root/demos/examples/hanging_chain.cpp" "$work/game"
run_checks "${checks[@]}"
