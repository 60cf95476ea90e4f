# A toolchain file: builds for 64-bit Arm Linux with Debian's g++-aarch64-linux-gnu, and runs the tests under qemu-user.
# Libraries are found in Debian's :arm64 packages, or under CMAKE_PREFIX_PATH.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
