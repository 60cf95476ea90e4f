cairn_test(world_tests
    SOURCES
        api_test.cpp
        batch_test.cpp
        conservation_test.cpp
        contact_laws_test.cpp
        continuous_test.cpp
        drive_test.cpp
        friction_test.cpp
        idle_test.cpp
        joint_laws_test.cpp
        joint_test.cpp
        load_test.cpp
        mechanism_test.cpp
        part_filter_test.cpp
        patch_test.cpp
        random_figure.cpp
        random_things.cpp
        same_bits_test.cpp
        scale_test.cpp
        seam_test.cpp
        sleep_test.cpp
        snapshot_columns_test.cpp
        tendon_test.cpp
        test_scenes.cpp
        track_test.cpp
        turning_test.cpp
        varying_step_test.cpp
    LIBRARIES cairn::cairn cairn_scenes cairn_engine_headers)
target_compile_definitions(world_tests PRIVATE CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The work is done in the library under test, so optimising would only slow the build.
target_compile_options(world_tests PRIVATE -O0)

cairn_test(batch_array_tests SOURCES batch_arrays_test.cpp LIBRARIES cairn::cairn)
target_compile_options(batch_array_tests PRIVATE -O0)
