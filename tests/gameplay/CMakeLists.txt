cairn_test(gameplay_tests
    SOURCES
        character_crowd_test.cpp
        character_passage_test.cpp
        character_random_test.cpp
        character_shove_test.cpp
        character_test.cpp
        character_world_test.cpp
        debug_lines_test.cpp
        fixed_step_test.cpp
    LIBRARIES cairn::cairn)
target_compile_options(gameplay_tests PRIVATE -O0)
