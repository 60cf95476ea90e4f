# The C API.

# Every call that returns a cairn_result, as CALL(name).
set(header_dir ${PROJECT_SOURCE_DIR}/engine/c/include/cairn/c)
file(GLOB headers CONFIGURE_DEPENDS ${header_dir}/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(calls "")
foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "CAIRN_API cairn_result[ \n]+cairn_[a-z0-9_]+" found "${text}")
    list(TRANSFORM found REPLACE ".*[ \n](.+)" "CALL(\\1)\n")
    string(APPEND calls ${found})
endforeach()
file(CONFIGURE OUTPUT every_call.inc CONTENT "@calls@" @ONLY)

cairn_test(c_tests
    SOURCES bodies_test.cpp errors_test.cpp growth_test.cpp joints_test.cpp queries_test.cpp shapes_test.cpp
        skeletons_test.cpp surfaces_test.cpp vehicles_test.cpp world_test.cpp
    LIBRARIES cairn::c cairn::cairn)
target_include_directories(c_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(c_tests PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
target_compile_options(c_tests PRIVATE -O0)

add_test(NAME "C: it has all of C++ but what is left out on purpose"
    COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/check_coverage.py)
add_test(NAME "C: the check of coverage finds each kind of gap"
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/planted_gaps.sh)
if(CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME "C: the binary interface has only grown"
        COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/check_abi.py --compiler ${CMAKE_C_COMPILER})
endif()

set(same_game bash ${CMAKE_CURRENT_SOURCE_DIR}/same_game.sh $<TARGET_FILE:yard_cpp>)
add_test(NAME "C: the game in C99 has the hashes of C++" COMMAND ${same_game} $<TARGET_FILE:yard_c>)

set(page ${PROJECT_SOURCE_DIR}/docs/c.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX MATCH "```c\n([^`]*)```" block "${text}")
file(CONFIGURE OUTPUT manual.c CONTENT "@CMAKE_MATCH_1@" @ONLY)
add_executable(c_manual ${CMAKE_CURRENT_BINARY_DIR}/manual.c)
target_link_libraries(c_manual PRIVATE cairn::c)
set_target_properties(c_manual PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
cairn_c99_program(c_manual)
add_test(NAME "C: the manual's ball gains g times the step" COMMAND c_manual)
set_tests_properties("C: the manual's ball gains g times the step" PROPERTIES PASS_REGULAR_EXPRESSION "^-0\\.981 m/s")

# A sanitized library shares the program's runtimes, and only a sanitized program can load it.
if(CAIRN_SANITIZED OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

add_test(NAME "C: the library exports its header's calls alone, and loads no C++ runtime"
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.sh $<TARGET_FILE:cairn_c>)

find_program(CAIRN_MCS mcs DOC "Mono's C# compiler (mono-mcs)")
if(CAIRN_MCS)
    set(sources ${PROJECT_SOURCE_DIR}/demos/examples/yard/Yard.cs ${PROJECT_SOURCE_DIR}/demos/examples/yard/Cairn.cs)
    add_custom_command(OUTPUT Yard.exe COMMAND ${CAIRN_MCS} -unsafe -warnaserror -out:Yard.exe ${sources}
        DEPENDS ${sources})
    add_custom_target(yard_csharp ALL DEPENDS Yard.exe)
    add_test(NAME "C: the game in C# has the hashes of C++"
        COMMAND ${same_game} env LD_LIBRARY_PATH=$<TARGET_FILE_DIR:cairn_c> mono Yard.exe)
else()
    message(STATUS "Cairn: no mcs (mono-mcs), so the game in C# is not tested")
endif()
