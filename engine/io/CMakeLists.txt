# cairn::io: scenes as data, and the files that hold scenes and results.

# RapidJSON's package has no target, and sets variables that would reach a game's project.
find_path(CAIRN_RAPIDJSON_INCLUDE_DIR rapidjson/reader.h DOC "The folder that holds rapidjson/ (rapidjson-dev)" REQUIRED)
mark_as_advanced(CAIRN_RAPIDJSON_INCLUDE_DIR)

add_library(cairn_io
    actuators.cpp
    affine.cpp
    gltf/gltf_colliders.cpp
    gltf/gltf_extensions.cpp
    gltf/gltf_file.cpp
    gltf/gltf_filters.cpp
    gltf/gltf_import.cpp
    gltf/gltf_joints.cpp
    gltf/gltf_meshes.cpp
    gltf/gltf_motion.cpp
    import.cpp
    input_file.cpp
    jitter.cpp
    joint_reader.cpp
    json_document.cpp
    json_record.cpp
    json_value.cpp
    key_reader.cpp
    mass_part.cpp
    meshes/mesh_file.cpp
    meshes/obj_reader.cpp
    meshes/polygon.cpp
    meshes/stl_reader.cpp
    messages.cpp
    output_file.cpp
    rig_reader.cpp
    scene_building.cpp
    scene_file.cpp
    scene_loader.cpp
    scene_reader.cpp
    scene_update.cpp
    scene_writer.cpp
    shape_reader.cpp
    state_file.cpp
    text_parsing.cpp
    warnings.cpp)
target_link_libraries(cairn_io
    PUBLIC cairn::cairn
    PRIVATE $<BUILD_INTERFACE:cairn_engine_headers>)
target_include_directories(cairn_io SYSTEM PRIVATE ${CAIRN_RAPIDJSON_INCLUDE_DIR})
cairn_library(cairn_io io)

if(CAIRN_EXPAT_LIBRARY)
    target_sources(cairn_io PRIVATE
        urdf/link_reader.cpp
        urdf/optenv.cpp
        urdf/robot_joints.cpp
        urdf/robot_masses.cpp
        urdf/robot_reader.cpp
        urdf/urdf_import.cpp
        xml.cpp)
    target_include_directories(cairn_io SYSTEM PRIVATE ${CAIRN_EXPAT_INCLUDE_DIR})
    target_link_libraries(cairn_io PRIVATE $<BUILD_INTERFACE:${CAIRN_EXPAT_LIBRARY}>)
    if(CAIRN_EXPAT_IS_STATIC)
        target_compile_definitions(cairn_io PRIVATE XML_STATIC)
    endif()
else()
    target_sources(cairn_io PRIVATE urdf/no_urdf.cpp)
endif()

if(CAIRN_HAS_ASSIMP)
    target_sources(cairn_io PRIVATE meshes/assimp.cpp meshes/collada_geometry.cpp meshes/collada_reader.cpp)
    target_include_directories(cairn_io SYSTEM PRIVATE ${CAIRN_ASSIMP_INCLUDE_DIR})
    target_link_libraries(cairn_io PRIVATE ${CMAKE_DL_LIBS})
    target_compile_definitions(cairn_io PRIVATE CAIRN_HAS_ASSIMP CAIRN_ASSIMP_FILE="${CAIRN_ASSIMP_FILE}")
endif()
