option(CAIRN_BUILD_FUZZER "Build cairn-fuzz, with Clang's libFuzzer" OFF)

# Compiled in every build, so that it is linted and can't go stale.
add_library(cairn_fuzz_readers OBJECT readers.cpp)
target_include_directories(cairn_fuzz_readers PRIVATE ..)
target_link_libraries(cairn_fuzz_readers PUBLIC cairn_commands)
target_compile_options(cairn_fuzz_readers PRIVATE -O0)
cairn_target(cairn_fuzz_readers)

if(CAIRN_BUILD_FUZZER)
    # Only the readers report their coverage, which would slow the kernels several times over.
    foreach(target cairn_io cairn_shapes)
        target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    endforeach()
    set_property(SOURCE
            ${PROJECT_SOURCE_DIR}/engine/api/archive.cpp
            ${PROJECT_SOURCE_DIR}/engine/api/snapshot_format.cpp
            ${PROJECT_SOURCE_DIR}/engine/api/snapshot_version_1.cpp
            ${PROJECT_SOURCE_DIR}/tools/records/block_file.cpp
            ${PROJECT_SOURCE_DIR}/tools/records/run_info.cpp
            ${PROJECT_SOURCE_DIR}/tools/records/recording.cpp
        TARGET_DIRECTORY cairn cairn_commands
        APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

    add_executable(cairn_fuzz)
    set_target_properties(cairn_fuzz PROPERTIES OUTPUT_NAME cairn-fuzz RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    target_link_libraries(cairn_fuzz PRIVATE cairn_fuzz_readers -fsanitize=fuzzer)
endif()
