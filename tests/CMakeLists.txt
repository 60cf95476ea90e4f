find_package(Catch2 REQUIRED)
include(Catch)

add_library(cairn_test_main STATIC support/main.cpp)
target_include_directories(cairn_test_main PUBLIC .)
target_compile_definitions(cairn_test_main PUBLIC CAIRN_CATCH_VERSION=${Catch2_VERSION_MAJOR})
target_link_libraries(cairn_test_main PUBLIC Catch2::Catch2)
cairn_target(cairn_test_main)
target_compile_options(cairn_test_main PRIVATE -O0)

# Folders in which tests run the `cairn` program. No other file of the tests names the build folder, so two builds share
# the rest through ccache.
add_library(cairn_test_workspace STATIC tools/workspace.cpp)
target_link_libraries(cairn_test_workspace PUBLIC cairn_test_main)
target_compile_definitions(cairn_test_workspace PRIVATE
    CAIRN_PROGRAM_DIR="$<TARGET_FILE_DIR:cairn_program>" CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(cairn_test_workspace cairn_program)
cairn_target(cairn_test_workspace)
target_compile_options(cairn_test_workspace PRIVATE -O0)

# cairn_test(<name> SOURCES <file>... LIBRARIES <target>...): a test program. CTest runs each of its cases by itself,
# and ends one that hangs.
function(cairn_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE cairn_test_main ${arg_LIBRARIES})
    cairn_target(${name})
    catch_discover_tests(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 1200)
endfunction()

add_subdirectory(layers)
add_subdirectory(solver)
add_subdirectory(geometry)
add_subdirectory(stages)
add_subdirectory(world)
add_subdirectory(gameplay)
add_subdirectory(gameplay_api)
add_subdirectory(limits)
if(CAIRN_HAS_CUDA)
    add_subdirectory(cuda)
endif()
add_subdirectory(io)
add_subdirectory(fuzz)
add_subdirectory(manual)
add_subdirectory(tools)
add_subdirectory(compatibility)
add_subdirectory(scenes)
if(CAIRN_BUILD_PYTHON)
    add_subdirectory(python)
endif()

# cairn_example_test(<claim> <example> <what it prints>)
function(cairn_example_test claim example output)
    add_test(NAME "${claim}" COMMAND ${example})
    set_tests_properties("${claim}" PROPERTIES PASS_REGULAR_EXPRESSION "${output}")
endfunction()

cairn_example_test("The first program's ball comes to rest on the floor" first_program "^0\\.(499|5\n|500)")
cairn_example_test("The example's chain of ten 1 kg links hangs straight down" hanging_chain "2\\.00 m down.* 98\\.1 N")
cairn_example_test("The example's pulley with 3 kg and 1 kg accelerates at g / 2" custom_constraint " 4\\.9 m/s.* 14\\.7 N")
cairn_example_test("A client that rolls back ends with the server's bits" rollback "After 4 rollbacks.* agree")
cairn_example_test("The small game plays to its end" small_game
    "reaches the terrace.*bridge breaks.*in the river.*\n(9|1[012])[0-9] of 120 shots hit a ragdoll, and 0 are left")
