#!/usr/bin/env bash
# usage: tests/packaging/windows.sh BUILD_DIR
#
# Cross-builds cairn_c.dll and the C game in build/windows, and plays the game under Wine. It must print what the same
# game in C++ prints here. BUILD_DIR is a finished build for this machine, with the tests.

# shellcheck source=tests/packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
native=$(realpath "${1:?usage: $0 BUILD_DIR}")
cd "$root"

# shellcheck source=tools/packages.sh
source tools/packages.sh
install_packages g++-mingw-w64-x86-64-posix wine wine64 dpkg-source:dpkg-dev

build=$root/build/windows
libraries=$build/libraries
toolchain=(--toolchain "$root/cmake/mingw.cmake" -G Ninja -DCMAKE_BUILD_TYPE=Release)

# unpack_source PACKAGE FOLDER: apt gets lists of its own, so the system need not list source packages.
unpack_source() (
    local apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Etc::SourceList="$work/sources.list"
        -o Dir::Etc::SourceParts=/dev/null -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work")
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' \
        'Origin: Debian' | sort -u >"$work/sources.list"
    mkdir -p "$work/lists/partial"
    cd "$work"
    # One unreachable source fails the update, though the others may hold all that is needed.
    "${apt[@]}" update || true
    quietly "${apt[@]}" source --download-only "$1"
    quietly dpkg-source --extract "$1"_*.dsc "$2"
)

# Debian has no Qhull for Windows. xxHash and RapidJSON are only headers, so this machine's serve.
build_libraries() {
    unpack_source qhull "$work/qhull"
    quietly cmake -S "$work/qhull" -B "$work/qhull-build" "${toolchain[@]}" -DCMAKE_C_FLAGS=-ffp-contract=off
    quietly cmake --build "$work/qhull-build" --target qhullstatic_r
    mkdir -p "$work"/libraries/{include,lib} "$build"
    cp -r "$work/qhull/src/libqhull_r" /usr/include/{xxhash.h,rapidjson} "$work/libraries/include"
    cp "$work/qhull-build/libqhullstatic_r.a" "$work/libraries/lib"
    mv "$work/libraries" "$libraries"
}

[[ -d $libraries ]] || build_libraries
quietly cmake -S . -B "$build" "${toolchain[@]}" -DCMAKE_FIND_ROOT_PATH="$libraries" -DCAIRN_CUDA=OFF \
    -DCAIRN_WARNINGS_AS_ERRORS=ON -DCAIRN_BUILD_IO=ON -DCAIRN_BUILD_TOOLS=OFF -DCAIRN_BUILD_TESTS=OFF
cmake --build "$build"
quietly cmake --install "$build" --prefix "$work/prefix"
tests/c/check_exports.sh "$work/prefix/bin/cairn_c.dll"

# The DLL is all that goes beside the game.
build_c_game "$work/game" "${toolchain[@]}" -DCMAKE_FIND_ROOT_PATH="$work/prefix"
cp "$work/prefix/bin/cairn_c.dll" "$work/game"
export WINEPREFIX=$build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
tests/c/same_game.sh "$native/demos/examples/yard_cpp" wine "$work/game/yard.exe"
