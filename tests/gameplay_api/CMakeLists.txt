cairn_test(api_tests
    SOURCES
        batch_copies_test.cpp
        body_test.cpp
        cooked_shape_test.cpp
        event_test.cpp
        explosion_test.cpp
        freedom_test.cpp
        height_patch_test.cpp
        interplay_test.cpp
        joint_test.cpp
        kinematic_test.cpp
        query_test.cpp
        random_game.cpp
        random_game_report.cpp
        random_test.cpp
        rollback_test.cpp
        shape_test.cpp
        terrain_query_test.cpp
        vec3_math_test.cpp
    LIBRARIES cairn::cairn cairn_engine_headers)
target_compile_definitions(api_tests PRIVATE CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The work is done in the library under test, so optimising would only slow the build.
target_compile_options(api_tests PRIVATE -O0)
