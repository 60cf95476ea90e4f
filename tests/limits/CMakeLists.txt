# A program apart, since heap.cpp replaces operator new.
cairn_test(limit_tests
    SOURCES allocation_test.cpp heap.cpp refusal_test.cpp soak_test.cpp
    LIBRARIES cairn::cairn cairn_engine_headers)
# The work is done in the library under test, so optimising would only slow the build.
target_compile_options(limit_tests PRIVATE -O0)
