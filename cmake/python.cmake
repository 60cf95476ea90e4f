# Finds Python and nanobind. Under pip, it also builds for this machine's GPUs, and adds the viewer if it can.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
    message(FATAL_ERROR "Cairn's Python package needs nanobind. Install it with: "
        "${Python_EXECUTABLE} -m pip install -r ${PROJECT_SOURCE_DIR}/tests/python/requirements.txt")
endif()

if(NOT SKBUILD)
    return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE cards ERROR_QUIET)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
    string(REPLACE "." "" cards "${cards}")
    list(REMOVE_DUPLICATES cards)
    if(NOT cards)
        set(cards 90)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${cards}" CACHE STRING "As the `cairn` script chooses them")
endif()

find_package(PkgConfig QUIET)
find_package(glfw3 3.3 QUIET)
find_package(glm QUIET)
if(PKG_CONFIG_FOUND AND glfw3_FOUND AND glm_FOUND)
    pkg_check_modules(CAIRN_VIEWER_PACKAGES QUIET epoxy imgui stb)
    if(CAIRN_VIEWER_PACKAGES_FOUND)
        option(CAIRN_BUILD_VIEWER "Build the viewer" ON)
    endif()
endif()
