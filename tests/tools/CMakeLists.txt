find_package(nlohmann_json 3.9 REQUIRED)

cairn_test(tool_tests
    SOURCES batch_command_test.cpp command_test.cpp library_test.cpp scene_file_test.cpp script_test.cpp workspace.cpp
    LIBRARIES cairn_commands nlohmann_json::nlohmann_json)
add_dependencies(tool_tests cairn_program)
target_compile_definitions(tool_tests PRIVATE
    CAIRN_PROGRAM_DIR="$<TARGET_FILE_DIR:cairn_program>" CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The work is done in the libraries and programs under test, so optimising would only slow the build.
target_compile_options(tool_tests PRIVATE -O0)

if(CAIRN_BUILD_VIEWER)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(CAIRN_STB REQUIRED IMPORTED_TARGET stb)
    target_sources(tool_tests PRIVATE viewer_test.cpp)
    target_link_libraries(tool_tests PRIVATE PkgConfig::CAIRN_STB)
    add_dependencies(tool_tests cairn_view_program)
endif()
