#include <filesystem>
#include <fstream>
#include <numbers>
#include <random>

#include "support.hpp"

using namespace c_test;

TEST_CASE("C: each solid has the volume that paper gives") {
    const Fixture f;
    const cairn_vec3 corners[]{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    auto geometry = made_by(cairn_geometry_init);
    geometry.half_extents = {1, 2, 3};
    geometry.radius = 1;
    geometry.half_height = 2;
    geometry.points = corners;
    geometry.point_count = 4;
    constexpr double kPi = std::numbers::pi;
    for (const auto& [type, volume] : {std::pair(CAIRN_GEOMETRY_BOX, 48.0),
                                       {CAIRN_GEOMETRY_SPHERE, 4 * kPi / 3},
                                       {CAIRN_GEOMETRY_CAPSULE, 16 * kPi / 3},
                                       {CAIRN_GEOMETRY_CYLINDER, 4 * kPi},
                                       {CAIRN_GEOMETRY_HULL, 1.0 / 6}}) {
        geometry.type = type;
        cairn_body_def def = f.cube_at({});
        def.shape = f.add_shape(geometry);
        def.density = 1;
        CHECK_THAT(get<cairn_mass_properties>(cairn_world_mass_properties, f.world, f.add(def)).mass,
                   near(volume, 1e-4));
    }
}

TEST_CASE("C: a cooked or shared shape has its own material") {
    const Fixture f;
    const auto box = made_by(cairn_geometry_init);
    auto material = made_by(cairn_material_init);
    material.friction = 0.25;
    auto* const cooked = get<cairn_cooked_shape*>(cairn_cooked_shape_create, &box);
    const auto first = get<cairn_shape_id>(cairn_world_add_cooked_shape, f.world, cooked, &material);
    cairn_cooked_shape_destroy(cooked);
    const auto second = get<cairn_shape_id>(cairn_world_add_shared_shape, f.world, first, nullptr);
    CHECK(get<cairn_material>(cairn_world_material, f.world, first).friction == 0.25);
    CHECK(get<cairn_material>(cairn_world_material, f.world, second).friction == 0.6);
    OK(cairn_world_remove_shape(f.world, first));
    CHECK_FALSE(cairn_world_contains_shape(f.world, first));
    CHECK(cairn_world_contains_shape(f.world, second));
}

TEST_CASE("C: a patch changes a height field") {
    const Fixture f;
    const double heights[6]{}, peak = 3;
    auto field = made_by(cairn_geometry_init);
    field.type = CAIRN_GEOMETRY_HEIGHT_FIELD;
    field.columns = 3;
    field.heights = heights;
    field.height_count = 6;
    const cairn_shape_id shape = f.add_shape(field);
    auto patch = made_by(cairn_height_patch_init);
    patch.row = patch.columns = 1;
    patch.heights = &peak;
    patch.height_count = 1;
    OK(cairn_world_set_heights(f.world, shape, &patch));

    const auto* copy = get<const cairn_geometry*>(cairn_world_geometry, f.world, shape);
    CHECK(std::vector(copy->heights, copy->heights + copy->height_count) == std::vector<double>{0, 0, 0, 3, 0, 0});
    cairn_free(copy);
}

TEST_CASE("C: geometry that Cairn makes can be handed back to it") {
    const auto box = made_by(cairn_geometry_init);
    const auto* wide = get<const cairn_geometry*>(cairn_scaled, &box, cairn_vec3{4, 1, 1});
    const auto* mesh = get<const cairn_geometry*>(cairn_triangulate, wide, 24);
    const auto* hull = get<const cairn_geometry*>(cairn_hull_of, mesh);
    CHECK(mesh->triangle_count == 12);
    CHECK(hull->type == CAIRN_GEOMETRY_HULL);
    CHECK(std::abs(hull->points[0].x) == 2);
    for (const cairn_geometry* geometry : {wide, mesh, hull}) cairn_free(geometry);
    REFUSED(cairn_hull_of(&box, &hull), "mesh.type");
}

TEST_CASE("C: a mesh is read from a path in UTF-8") {
    const auto file = std::filesystem::temp_directory_path() / (std::to_string(std::random_device()()) + "-café.obj");
    std::ofstream(file) << "v 0 0 0\nv 1 0 0\nv 0 5 0\nf 1 2 3\n";
    const auto* mesh = get<const cairn_geometry*>(cairn_read_mesh, file.c_str());
    std::filesystem::remove(file);
    CHECK(mesh->vertices[mesh->triangles[0].c].y == 5);
    cairn_free(mesh);
    REFUSED(cairn_read_mesh(file.c_str(), &mesh), "café.obj");
}
