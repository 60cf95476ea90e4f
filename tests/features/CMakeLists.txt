cairn_test(feature_tests
    SOURCES
        fluid_test.cpp
        same_bits_test.cpp
        skeleton_test.cpp
        surface_test.cpp
        switch_test.cpp
        vehicle_test.cpp
    LIBRARIES cairn::cairn cairn_engine_headers)
target_compile_options(feature_tests PRIVATE -O0)
