# cairn::cairn: the world manager.

# The private headers, for the engine's parts and the tests.
add_library(cairn_engine_headers INTERFACE)
target_include_directories(cairn_engine_headers INTERFACE . include)
target_link_libraries(cairn_engine_headers INTERFACE cairn_solver_headers)

add_subdirectory(shapes)
find_path(CAIRN_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(cairn)
include(sources.cmake)
add_library(cairn::cairn ALIAS cairn)
target_include_directories(cairn PUBLIC include)
target_include_directories(cairn SYSTEM PRIVATE ${CAIRN_XXHASH_INCLUDE_DIR})
target_link_libraries(cairn PUBLIC cairn::solver PRIVATE cairn_engine_headers cairn_shapes)
cairn_target(cairn)
