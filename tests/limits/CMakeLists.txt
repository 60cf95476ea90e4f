# A program apart, since heap.cpp replaces operator new.
cairn_test(limit_tests
    SOURCES heap.cpp refusal_test.cpp short_of_memory_test.cpp soak_test.cpp world_short_of_memory_test.cpp
    LIBRARIES cairn::io cairn_engine_headers)
target_compile_definitions(limit_tests PRIVATE CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    CAIRN_READS_URDF=$<BOOL:${CAIRN_EXPAT_LIBRARY}>)
target_link_options(limit_tests PRIVATE LINKER:--wrap=qh_malloc)
# The work is done in the library under test, so optimising would only slow the build.
target_compile_options(limit_tests PRIVATE -O0)
