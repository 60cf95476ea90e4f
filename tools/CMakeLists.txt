# The `cairn` program, and `cairn-view`, to which it hands `cairn view`.

find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

add_library(cairn_commands STATIC
    batch/batch.cpp
    batch/part_runner.cpp
    batch/results_file.cpp
    bench/bench.cpp
    bench/game_frame.cpp
    command_line.cpp
    interruption.cpp
    listings.cpp
    progress_bar.cpp
    run.cpp
    run_report.cpp
    step_times.cpp
    wording.cpp)
target_include_directories(cairn_commands PUBLIC .)
target_link_libraries(cairn_commands PUBLIC cairn_scenes PRIVATE cairn_solver_headers CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_libraries(cairn_commands PRIVATE cairn_engine_headers)
target_include_directories(cairn_commands SYSTEM PRIVATE ${CAIRN_XXHASH_INCLUDE_DIR})
cairn_target(cairn_commands)
# These run once a process, and optimising their libraries' templates would double the time to compile them.
set_source_files_properties(command_line.cpp run_report.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS CAIRN_VERSION="${PROJECT_VERSION}")

add_executable(cairn_program main.cpp)
set_target_properties(cairn_program PROPERTIES OUTPUT_NAME cairn RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(cairn_program PRIVATE cairn_commands)
cairn_target(cairn_program)

if(CAIRN_BUILD_VIEWER)
    add_executable(cairn_view_program view_main.cpp)
    set_target_properties(cairn_view_program PROPERTIES
        OUTPUT_NAME cairn-view RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    target_link_libraries(cairn_view_program PRIVATE cairn_commands cairn_viewer)
    cairn_target(cairn_view_program)
endif()
