# cairn::solver: the compute layer, rows and the LCP. It knows nothing of shapes.

# The private headers, for the engine and the tests.
add_library(cairn_solver_headers INTERFACE)
target_include_directories(cairn_solver_headers INTERFACE . include)
target_compile_definitions(cairn_solver_headers INTERFACE CAIRN_HAS_CUDA=$<BOOL:${CAIRN_HAS_CUDA}>)
