add_subdirectory(scenes)
if(CAIRN_BUILD_TESTS)
    add_subdirectory(examples)
endif()
