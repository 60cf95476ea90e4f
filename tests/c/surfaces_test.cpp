// Materials by part, fluids, one-way platforms and disabled bodies.
#include "support.hpp"

using namespace c_test;

namespace {

cairn_material material_with_id(uint32_t id) {
    auto material = made_by(cairn_material_init);
    material.id = id;
    return material;
}

/// The id of the material under a point, or −1.
int material_under(const Fixture& f, double x, double z) {
    auto ray = made_by(cairn_ray_init);
    ray.origin = {x, 5, z};
    auto hit = blank<cairn_hit>();
    return get<bool>(cairn_world_cast_ray, f.world, &ray, nullptr, &hit) ? int(hit.material) : -1;
}

cairn_body_id add_static(const Fixture& f, cairn_shape_id shape) {
    cairn_body_def def = f.cube_at({}, CAIRN_MOTION_STATIC);
    def.shape = shape;
    return f.add(def);
}

}  // namespace

TEST_CASE("C: a material keeps its static friction and its rules") {
    const Fixture f;
    cairn_material material = material_with_id(7);
    CHECK(material.friction_rule == CAIRN_COMBINE_DEFAULT);
    material.has_static_friction = true;
    material.static_friction = 0.75;
    material.friction_rule = CAIRN_COMBINE_MIN;
    material.restitution_rule = CAIRN_COMBINE_PRODUCT;
    auto shape = get<cairn_shape_id>(cairn_world_add_shared_shape, f.world, f.cube, &material);
    const auto kept = get<cairn_material>(cairn_world_material, f.world, shape);
    CHECK((kept.has_static_friction && kept.static_friction == 0.75 && kept.id == 7));
    CHECK((kept.friction_rule == CAIRN_COMBINE_MIN && kept.restitution_rule == CAIRN_COMBINE_PRODUCT));
    material.friction_rule = 5;
    REFUSED(cairn_world_add_shared_shape(f.world, f.cube, &material, &shape),
            "friction_rule: 5 is not a cairn_combine");
}

TEST_CASE("C: a height field has a material or a hole in each cell") {
    const Fixture f;
    const double heights[8]{};
    const cairn_material materials[]{material_with_id(11), material_with_id(12)};
    const uint8_t cells[]{1, CAIRN_HOLE, 0};
    auto field = made_by(cairn_geometry_init);
    field.type = CAIRN_GEOMETRY_HEIGHT_FIELD;
    field.columns = 4;
    field.heights = heights;
    field.height_count = 8;
    field.materials = materials;
    field.material_count = 2;
    field.cell_materials = cells;
    field.cell_material_count = 3;
    const cairn_shape_id shape = f.add_shape(field);
    add_static(f, shape);
    CHECK(material_under(f, 0.5, 0.3) == 12);
    CHECK(material_under(f, 1.5, 0.3) == -1);
    CHECK(material_under(f, 2.5, 0.3) == 11);

    const auto* copy = get<const cairn_geometry*>(cairn_world_geometry, f.world, shape);
    CHECK((copy->cell_material_count == 3 && copy->cell_materials[1] == CAIRN_HOLE));
    auto second = get<cairn_material>(cairn_geometry_material, copy, 1);
    CHECK(second.id == 12);
    REFUSED(cairn_geometry_material(copy, 2, &second), "below the count of materials, 2");
    cairn_free(copy);
}

TEST_CASE("C: hits and contacts name the material of a mesh's triangle") {
    const Fixture f;
    const cairn_vec3 vertices[]{{-9, 0, -9}, {0, 0, 9}, {9, 0, -9}};
    const cairn_triangle triangle{0, 1, 2};
    const cairn_material materials[]{material_with_id(11), material_with_id(12)};
    const uint8_t index = 1;
    auto mesh = made_by(cairn_geometry_init);
    mesh.type = CAIRN_GEOMETRY_MESH;
    mesh.vertices = vertices;
    mesh.vertex_count = 3;
    mesh.triangles = &triangle;
    mesh.triangle_count = 1;
    mesh.materials = materials;
    mesh.material_count = 2;
    mesh.triangle_materials = &index;
    mesh.triangle_material_count = 1;
    const cairn_body_id floor = add_static(f, f.add_shape(mesh));
    cairn_body_def cube = f.cube_at({0, 0.51, 0});
    cube.velocity.y = -3;
    cube.reports_hits = true;
    f.add(cube);
    f.step();
    const cairn_hit_event hit = list<cairn_hit_event>(cairn_world_hits, f.world).at(0);
    CHECK((hit.a == floor && hit.material_a == 12 && hit.material_b == 0));
    const cairn_contact contact = list<cairn_contact>(cairn_world_contacts, f.world, floor).at(0);
    CHECK((contact.a == floor ? contact.material_a : contact.material_b) == 12);
}

TEST_CASE("C: a cube of 1 m under oil displaces 800 kg, after the oil's definition is handed back") {
    const Fixture f;
    cairn_body_def sea = f.cube_at({}, CAIRN_MOTION_STATIC);
    CHECK(sea.fluid.density == 1000);
    auto plane = made_by(cairn_geometry_init);
    plane.type = CAIRN_GEOMETRY_PLANE;
    sea.shape = f.add_shape(plane);
    sea.has_fluid = true;
    sea.fluid.density = 800;
    const cairn_body_id oil = f.add(sea), cube = f.add(f.cube_at({0, -5, 0}));
    const auto def = get<cairn_body_def>(cairn_world_definition, f.world, oil);
    OK(cairn_world_redefine(f.world, oil, &def));
    f.step(2);
    CHECK_THAT(get<cairn_body_activity>(cairn_world_activity, f.world, cube).displaced_mass, near(800, 0.1));
}

TEST_CASE("C: a cube is thrown up through a one-way platform, and lands on it") {
    const Fixture f;
    cairn_body_def platform = f.cube_at({}, CAIRN_MOTION_STATIC), thrown = f.cube_at({0, -1.5, 0});
    platform.has_one_way = true;
    platform.one_way = {0, 1, 0};
    thrown.velocity.y = 8;
    f.add(platform);
    const cairn_body_id cube = f.add(thrown);
    f.step(120);
    CHECK_THAT(f.state(cube).position.y, near(1, 0.01));
}

TEST_CASE("C: a body falls only while it is enabled") {
    const Fixture f;
    cairn_body_def def = f.cube_at({});
    def.enabled = false;
    const cairn_body_id bodies[]{f.add(def), f.add(f.cube_at({5, 0, 0}))};
    OK(cairn_world_set_enabled(f.world, bodies[1], false));
    f.step(10);
    OK(cairn_world_set_enabled_many(f.world, bodies, 2, true));
    f.step();
    for (const cairn_body_id body : bodies) CHECK_THAT(f.state(body).velocity.y, near(-9.81 * kStep, 1e-5));
}

TEST_CASE("C: a force wakes a sleeper only if it is to") {
    const Fixture f;
    add_static(f, f.cube);
    auto push = made_by(cairn_push_init);
    push.body = f.add(f.cube_at({0, 1, 0}));
    push.linear.x = 1;
    f.step(120);
    push.wakes = GENERATE(false, true);
    const float forces[2][6]{{}, {1}};
    if (GENERATE(false, true)) {
        OK(cairn_world_apply_device_forces(f.world, forces[0], 2, push.wakes));
    } else {
        OK(cairn_world_apply_force(f.world, &push));
    }
    f.step();
    CHECK(get<cairn_body_activity>(cairn_world_activity, f.world, push.body).asleep != push.wakes);
}
