cairn_test(scene_tests SOURCES demonstration_test.cpp example_test.cpp piloted_test.cpp played_test.cpp LIBRARIES cairn_scenes)
target_compile_definitions(scene_tests PRIVATE CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The work is done in the libraries under test, so optimising would only slow the build.
target_compile_options(scene_tests PRIVATE -O0)

if(CAIRN_BUILD_VIEWER)
    target_sources(scene_tests PRIVATE camera_test.cpp drawing_test.cpp session_test.cpp)
    target_link_libraries(scene_tests PRIVATE cairn_viewer)
endif()
