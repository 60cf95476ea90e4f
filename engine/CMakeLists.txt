# cairn::cairn: the world manager.

# The private headers, for the engine's parts and the tests.
add_library(cairn_engine_headers INTERFACE)
target_include_directories(cairn_engine_headers INTERFACE . include)
target_link_libraries(cairn_engine_headers INTERFACE cairn_solver_headers)

add_subdirectory(shapes)

add_library(cairn INTERFACE)
add_library(cairn::cairn ALIAS cairn)
target_link_libraries(cairn INTERFACE cairn_engine_headers)
