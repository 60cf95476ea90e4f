cairn_test(compatibility_tests
    SOURCES compatibility_test.cpp description.cpp samples.cpp
    LIBRARIES cairn::cairn cairn_test_workspace)
target_compile_definitions(compatibility_tests PRIVATE CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The work is done in the library and the program under test, so optimising would only slow the build.
target_compile_options(compatibility_tests PRIVATE -O0)
