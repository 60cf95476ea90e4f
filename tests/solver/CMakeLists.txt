cairn_test(solver_tests
    SOURCES assembled_cube.cpp dense_reference.cpp fem_operator_test.cpp fem_step_test.cpp lcp_solver_test.cpp
        maths_test.cpp
    LIBRARIES cairn::solver cairn_solver_headers)
cairn_kernel_sources(solver_tests device_programs.cpp soft_block.cpp)
target_sources(solver_tests PRIVATE compute_test.cpp)
