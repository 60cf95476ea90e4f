# shellcheck shell=bash
# What .ci/run and tools/release_checks.sh share. Source it from the root of the checkout. It installs their tools.

# shellcheck source=tools/packages.sh
source tools/packages.sh
# The builds with and without CUDA share most of their objects through ccache. Formatting differs between versions of
# clang. Older versions of clang-tidy search system headers too, and take five times as long.
install_packages ccache:ccache shellcheck:shellcheck git:git clang-format-14 clang-tidy-22 \
    clang++:clang libclang-rt-dev llvm-symbolizer:llvm g++-mingw-w64-x86-64-posix g++-aarch64-linux-gnu \
    mono-runtime mono-mcs

stage() {
    printf '\n== %s (%d s in)\n' "$1" "$SECONDS"
}

# run_tests BUILD_DIR CTEST_ARGUMENT...
run_tests() {
    ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$(nproc)" "${@:2}"
}

# lint BUILD_DIR: give it a build without CUDA, in which every kernel is plain C++.
lint() {
    run-clang-tidy-22 -p "$1" -j "$(nproc)" -quiet >"$1/lint.txt" 2>&1 || {
        grep -v -e '] clang-tidy' -e 'warnings\? generated' "$1/lint.txt"
        return 1
    }
}
