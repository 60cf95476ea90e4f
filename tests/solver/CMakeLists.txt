cairn_test(solver_tests
    SOURCES dense_reference.cpp lcp_solver_test.cpp maths_test.cpp
    LIBRARIES cairn::solver cairn_solver_headers)
cairn_kernel_sources(solver_tests device_programs.cpp)
target_sources(solver_tests PRIVATE compute_test.cpp)
