# cairn::io: scenes as data, and the files that hold scenes and results.

find_package(nlohmann_json 3.9 REQUIRED)

add_library(cairn_io
    affine.cpp
    gltf/gltf_file.cpp
    gltf/gltf_meshes.cpp
    input_file.cpp
    joint_reader.cpp
    json_document.cpp
    json_value.cpp
    key_reader.cpp
    meshes/mesh_file.cpp
    meshes/obj_reader.cpp
    meshes/polygon.cpp
    meshes/stl_reader.cpp
    output_file.cpp
    scene.cpp
    scene_file.cpp
    scene_update.cpp
    scene_writer.cpp
    shape_reader.cpp
    spelling.cpp
    state_file.cpp)
target_link_libraries(cairn_io
    PUBLIC cairn::cairn
    PRIVATE $<BUILD_INTERFACE:cairn_engine_headers> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
cairn_library(cairn_io io)
