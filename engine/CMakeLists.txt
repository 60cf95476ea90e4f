# cairn::cairn: the world manager.

# The private headers, for the engine's parts and the tests.
add_library(cairn_engine_headers INTERFACE)
target_include_directories(cairn_engine_headers INTERFACE . include)
target_link_libraries(cairn_engine_headers INTERFACE cairn_solver_headers)

add_subdirectory(shapes)

add_library(cairn)
include(sources.cmake)
include(gameplay/sources.cmake)
target_include_directories(cairn SYSTEM PRIVATE ${CAIRN_XXHASH_INCLUDE_DIR})
target_link_libraries(cairn
    PUBLIC cairn::solver
    PRIVATE $<BUILD_INTERFACE:cairn_engine_headers> $<BUILD_INTERFACE:cairn_shapes>)
cairn_library(cairn cairn)
