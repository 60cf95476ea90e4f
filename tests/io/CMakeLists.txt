find_package(nlohmann_json 3.9 REQUIRED)
find_path(CAIRN_VALIJSON_INCLUDE_DIR valijson/validator.hpp REQUIRED DOC "The folder that holds valijson (libvalijson-dev)")

cairn_test(io_tests
    SOURCES files.cpp gltf_test.cpp harbour_test.cpp loading_test.cpp mesh_file_test.cpp rig_test.cpp saving_test.cpp
        schema_test.cpp tool_headers_test.cpp
    LIBRARIES cairn_scenes cairn_test_workspace cairn_engine_headers nlohmann_json::nlohmann_json)
if(CAIRN_EXPAT_LIBRARY)
    target_sources(io_tests PRIVATE import_command_test.cpp urdf_test.cpp)
endif()
if(CAIRN_HAS_ASSIMP)
    target_sources(io_tests PRIVATE collada_test.cpp)
endif()
target_include_directories(io_tests SYSTEM PRIVATE ${CAIRN_VALIJSON_INCLUDE_DIR})
target_compile_definitions(io_tests PRIVATE VALIJSON_USE_EXCEPTIONS=1 CAIRN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The work is done in the libraries under test, so optimising would only slow the build.
target_compile_options(io_tests PRIVATE -O0)
