// Geometry, materials, and the shapes that a world makes of them.
#ifndef CAIRN_C_SHAPES_H
#define CAIRN_C_SHAPES_H

#include <cairn/c/basics.h>

/// How the coefficients of two materials make that of a pair. If they name two rules, the earlier holds.
typedef int32_t cairn_combine;
enum {
    CAIRN_COMBINE_MEAN = 0,
    CAIRN_COMBINE_MIN = 1,
    CAIRN_COMBINE_MAX = 2,
    CAIRN_COMBINE_PRODUCT = 3,
    CAIRN_COMBINE_DEFAULT = 4  ///< The geometric mean of frictions, and the larger restitution.
};

typedef struct cairn_material {
    size_t struct_size;
    double friction;
    int32_t friction_priority;
    double restitution;
    double rolling_resistance;
    bool has_static_friction;
    double static_friction;
    cairn_combine friction_rule, restitution_rule;
    uint32_t id;  ///< The game's own, which hits and contacts report.
} cairn_material;
CAIRN_API cairn_result cairn_material_init(cairn_material* material, size_t size);

/// Each reads only the members of cairn_geometry that are named beside it.
typedef int32_t cairn_geometry_type;
enum {
    CAIRN_GEOMETRY_BOX = 0,           ///< half_extents
    CAIRN_GEOMETRY_SPHERE = 1,        ///< radius
    CAIRN_GEOMETRY_CAPSULE = 2,       ///< radius, half_height
    CAIRN_GEOMETRY_CYLINDER = 3,      ///< radius, half_height
    CAIRN_GEOMETRY_HULL = 4,          ///< points
    CAIRN_GEOMETRY_MESH = 5,          ///< vertices, triangles, materials, triangle_materials
    CAIRN_GEOMETRY_HEIGHT_FIELD = 6,  ///< columns, heights, spacing_x, spacing_z, materials, cell_materials
    CAIRN_GEOMETRY_PLANE = 7,         ///< None. It is y = 0, solid below.
    CAIRN_GEOMETRY_COMPOUND = 8       ///< children
};

/// Indices of vertices, anticlockwise as seen from outside.
typedef struct cairn_triangle {
    uint32_t a, b, c;
} cairn_triangle;

/// In place of a material's index, it leaves a cell out of a height field.
#define CAIRN_HOLE 255

typedef struct cairn_geometry {
    size_t struct_size;
    cairn_geometry_type type;
    cairn_vec3 half_extents;
    double radius;
    double half_height;  ///< Of the straight part, along y.
    const cairn_vec3* points;
    size_t point_count;
    const cairn_vec3* vertices;
    size_t vertex_count;
    const cairn_triangle* triangles;
    size_t triangle_count;
    int32_t columns;
    const double* heights;  ///< Row after row.
    size_t height_count;
    double spacing_x, spacing_z;
    const struct cairn_child* children;  ///< If Cairn made the geometry, read them by cairn_geometry_child.
    size_t child_count;
    const cairn_material* materials;  ///< If Cairn made the geometry, read them by cairn_geometry_material.
    size_t material_count;
    const uint8_t* triangle_materials;  ///< For each triangle, its index in `materials`.
    size_t triangle_material_count;
    const uint8_t* cell_materials;  ///< For each cell, the same or CAIRN_HOLE.
    size_t cell_material_count;
} cairn_geometry;
CAIRN_API cairn_result cairn_geometry_init(cairn_geometry* geometry, size_t size);

typedef struct cairn_collision_filter {
    uint32_t layers, mask;
} cairn_collision_filter;

/// A part of a compound.
typedef struct cairn_child {
    size_t struct_size;
    const cairn_geometry* geometry;  ///< Not null.
    cairn_vec3 position;
    cairn_quat rotation;
    const cairn_material* material;  ///< With null, the compound's.
    bool has_filter;
    cairn_collision_filter filter;
    double relative_density;
} cairn_child;
CAIRN_API cairn_result cairn_child_init(cairn_child* child, size_t size);

/// Copies children[index], even if the library's children are larger than those of your header.
CAIRN_API cairn_result cairn_geometry_child(const cairn_geometry* geometry, size_t index, cairn_child* child);
/// The same for materials[index].
CAIRN_API cairn_result cairn_geometry_material(const cairn_geometry* geometry, size_t index, cairn_material* material);
/// The geometry stretched along its axes. Give the result to cairn_free.
CAIRN_API cairn_result cairn_scaled(const cairn_geometry* geometry, cairn_vec3 scale, const cairn_geometry** result);
/// Its surface as a mesh, for drawing. A circle gets `segments` sides. Give the result to cairn_free.
CAIRN_API cairn_result cairn_triangulate(const cairn_geometry* geometry, int32_t segments, const cairn_geometry** mesh);

/// A geometry that has been prepared for collision. Any threads may make and use these at once.
typedef struct cairn_cooked_shape cairn_cooked_shape;
CAIRN_API cairn_result cairn_cooked_shape_create(const cairn_geometry* geometry, cairn_cooked_shape** cooked);
/// The shapes that were made of it stay.
CAIRN_API void cairn_cooked_shape_destroy(cairn_cooked_shape* cooked);

// In these three, `material` may be null.

CAIRN_API cairn_result cairn_world_add_shape(cairn_world* world, const cairn_geometry* geometry,
                                             const cairn_material* material, cairn_shape_id* shape);
CAIRN_API cairn_result cairn_world_add_cooked_shape(cairn_world* world, const cairn_cooked_shape* cooked,
                                                    const cairn_material* material, cairn_shape_id* shape);
/// A shape that shares the geometry of `original`.
CAIRN_API cairn_result cairn_world_add_shared_shape(cairn_world* world, cairn_shape_id original,
                                                    const cairn_material* material, cairn_shape_id* shape);

CAIRN_API cairn_result cairn_world_remove_shape(cairn_world* world, cairn_shape_id shape);
/// False for a null world.
CAIRN_API bool cairn_world_contains_shape(const cairn_world* world, cairn_shape_id shape);
/// A copy. Give it to cairn_free.
CAIRN_API cairn_result cairn_world_geometry(const cairn_world* world, cairn_shape_id shape,
                                            const cairn_geometry** geometry);
CAIRN_API cairn_result cairn_world_material(const cairn_world* world, cairn_shape_id shape, cairn_material* material);

/// New heights for a rectangle of a height field's samples.
typedef struct cairn_height_patch {
    size_t struct_size;
    int32_t column, row;  ///< Of its first sample.
    int32_t columns;
    const double* heights;
    size_t height_count;
} cairn_height_patch;
CAIRN_API cairn_result cairn_height_patch_init(cairn_height_patch* patch, size_t size);

CAIRN_API cairn_result cairn_world_set_heights(cairn_world* world, cairn_shape_id shape,
                                               const cairn_height_patch* patch);

#endif
