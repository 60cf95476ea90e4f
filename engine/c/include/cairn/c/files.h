// Scene files and mesh files. Paths and names are in UTF-8.
#ifndef CAIRN_C_FILES_H
#define CAIRN_C_FILES_H

#include <cairn/c/shapes.h>

typedef struct cairn_named_body {
    const char* name;
    cairn_body_id body;
} cairn_named_body;

typedef struct cairn_named_joint {
    const char* name;
    cairn_joint_id joint;
} cairn_named_joint;

/// What a scene file put in a world. Each list is in the file's order.
typedef struct cairn_loaded_scene {
    size_t struct_size;
    const char* name;
    double time_step;
    int32_t steps;  ///< The length of a run.
    const cairn_body_id* bodies;
    size_t body_count;
    const cairn_joint_id* joints;
    size_t joint_count;
    const cairn_named_body* named_bodies;
    size_t named_body_count;
    const cairn_named_joint* named_joints;
    size_t named_joint_count;
} cairn_loaded_scene;

// Give each result to cairn_free.

/// Adds the scene's contents to the world, and gives the world its settings. After an error, the world is as it was.
CAIRN_API cairn_result cairn_load_scene(cairn_world* world, const char* file, const cairn_loaded_scene** scene);
/// The same from memory. `file` is not opened: it gives the name for messages, and the folder of the mesh files.
CAIRN_API cairn_result cairn_load_scene_text(cairn_world* world, const char* text, size_t length, const char* file,
                                             const cairn_loaded_scene** scene);
/// All the triangles in an .obj, .stl, .dae, .gltf or .glb file.
CAIRN_API cairn_result cairn_read_mesh(const char* file, const cairn_geometry** mesh);
/// Of a mesh's vertices.
CAIRN_API cairn_result cairn_hull_of(const cairn_geometry* mesh, const cairn_geometry** hull);

#endif
