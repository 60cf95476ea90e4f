# cairn::solver: the compute layer, rows, the LCP and finite elements. It knows nothing of shapes.

# The private headers, for the engine and the tests.
add_library(cairn_solver_headers INTERFACE)
target_include_directories(cairn_solver_headers INTERFACE . include)

add_library(cairn_solver
    checks/checks.cpp
    checks/memory.cpp
    compute/cores.cpp
    compute/cpu_backend.cpp
    compute/device.cpp
    compute/table.cpp
    compute/thread_pool.cpp
    fem/operator_lanes.cpp
    lcp_solver/given_rows.cpp
    lcp_solver/lcp_solver.cpp)
# windows.h defines macros that would reach the other files of a batch.
set_source_files_properties(compute/cores.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(fem/operator_lanes.cpp PROPERTIES COMPILE_OPTIONS "${CAIRN_VECTOR_FLAGS}")
cairn_kernel_sources(cairn_solver lcp_solver/programs.cpp)
if(CAIRN_HAS_CUDA)
    target_sources(cairn_solver PRIVATE compute/cuda.cu compute/cuda_backend.cu)
    target_link_libraries(cairn_solver PRIVATE $<BUILD_INTERFACE:CUDA::cudart_static>)
else()
    target_sources(cairn_solver PRIVATE compute/no_cuda.cpp)
endif()
target_compile_definitions(cairn_solver PRIVATE CAIRN_NEEDS_AVX2=$<BOOL:${CAIRN_NEEDS_AVX2}>)
target_link_libraries(cairn_solver PRIVATE $<BUILD_INTERFACE:cairn_solver_headers> Threads::Threads)
cairn_library(cairn_solver solver)
