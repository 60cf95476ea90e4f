// Materials by triangle and by cell, holes, static friction, and the rules for combining.
#include "support/world.hpp"

namespace cairn::test {
namespace {

constexpr Material kIce{.friction = 0.02, .friction_rule = Combine::Min, .id = 7};
constexpr Material kRock{.friction = 0.5, .friction_rule = Combine::Min, .id = 8};

/// 40 by 4 cells of a metre, with ice up to x = 10 and rock beyond.
HeightField ice_then_rock() {
    HeightField field{41, std::vector<double>(std::size_t{41} * 5), 1, 1, {kIce, kRock}};
    for (int cell = 0; cell < 40 * 4; ++cell) field.cell_materials.push_back(cell % 40 < 10 ? 0 : 1);
    return field;
}

TEST_CASE("A box slides as far as the materials under it allow", "[surfaces]") {
    TestWorld world;
    const bool is_mesh = GENERATE(false, true);
    world.add_static(is_mesh ? Geometry{triangulate(ice_then_rock())} : Geometry{ice_then_rock()});
    const BodyId box = world.add(Box{{0.1, 0.05, 0.1}}, {.position = {1, 0.05, 2.3}, .velocity = {6, 0, 0}}, {1});
    world.run(4);
    CHECK_THAT(world.position(box).x, near(10 + (36 - 2 * 0.02 * kGravity * 9) / (2 * 0.5 * kGravity), 0.08));
}

TEST_CASE("Rays, casts, contacts and hits report the materials' ids", "[surfaces]") {
    TestWorld world;
    const BodyId ground = world.add_static(ice_then_rock());
    const BodyId ball = world.add(Compound{{{.geometry = Sphere{0.2}, .material = Material{.id = 3}}}},
                                  {.position = {12.3, 1, 2.3}, .reports = {.hits = true}});
    CHECK(world.cast_ray({{3, 1, 2}})->material == 7);
    CHECK(world.cast_ray({{30, 1, 2}})->material == 8);
    CHECK(world.cast_ray({{12.3, 5, 2.3}})->material == 3);
    CHECK(world.cast_shape({world.add_shape(Sphere{0.1}), {{3, 1, 2}}})->material == 7);
    std::vector<HitEvent> hits;
    world.run(1, [&] { hits.insert(hits.end(), world.events().hits.begin(), world.events().hits.end()); });
    REQUIRE(hits.size() == 1);
    CHECK((hits[0].a == ground && hits[0].material_a == 8 && hits[0].material_b == 3));
    const Contact contact = world.contacts(ball).at(0);
    CHECK((contact.material_a == 8 && contact.material_b == 3));
}

TEST_CASE("One triangle of a mesh can bounce", "[surfaces]") {
    TestWorld world;
    world.add_static(Mesh{
        {{-9, 0, -9}, {9, 0, -9}, {-9, 0, 9}, {9, 0, 9}}, {{0, 2, 1}, {1, 2, 3}}, {{}, {.restitution = 0.8}}, {0, 1}});
    const BodyId dead = world.add(Sphere{0.1}, {.position = {-4, 2.1, -4}});
    const BodyId lively = world.add(Sphere{0.1}, {.position = {4, 2.1, 4}});
    world.run(0.7);
    double highest = 0;
    world.run(0.8, [&] { highest = worse(highest, world.position(lively).y); });
    CHECK_THAT(highest, near(0.1 + 2 * 0.64, 0.04));
    CHECK_THAT(world.position(dead).y, near(0.1, 0.002));
}

TEST_CASE("A hole lets bodies and rays through, and its rim holds what is too large", "[surfaces]") {
    TestWorld world;
    HeightField field{6, std::vector<double>(36), 1, 1, {}, std::vector<std::uint8_t>(25)};
    field.cell_materials[1 * 5 + 1] = field.cell_materials[3 * 5 + 3] = kHole;
    const ShapeId shape = world.add_shape(field);
    world.add({.shape = shape, .motion = Motion::Static});
    CHECK_FALSE(world.cast_ray({{1.5, 1, 1.4}}));
    CHECK(world.cast_ray({{2.5, 1, 1.4}}));
    const BodyId small = world.add(Sphere{0.3}, {.position = {1.5, 1, 1.5}});
    const BodyId large = world.add(Sphere{0.7}, {.position = {3.45, 1, 3.52}});
    world.run(4);
    CHECK(world.position(small).y < -10);
    CHECK(distance(world.position(large), {3.5, std::sqrt(0.49 - 0.25), 3.5}) < 0.005);

    world.set_heights(shape, {0, 0, 1, {0.5}});
    TestWorld restored({}, world.precision());
    restored.restore(world.save());
    CHECK(std::get<HeightField>(restored.geometry(shape)).cell_materials == field.cell_materials);
    CHECK(triangulate(field).triangles.size() == 46);
}

TEST_CASE("Static friction holds a box on a slope that it would slide down once moving", "[surfaces]") {
    const Material material{.friction = 0.3, .static_friction = 0.7};
    const auto [degrees, speed, slides] =
        GENERATE(std::tuple{34.0, 0.0, false}, std::tuple{36.0, 0.0, true}, std::tuple{25.0, 0.2, true});
    CAPTURE(degrees);
    TestWorld world(on_slope(degrees));
    world.add_floor(material);
    const BodyId box = world.add(Box{{0.5, 0.1, 0.5}}, {.position = {0, 0.1, 0}, .velocity = {speed, 0, 0}}, material);
    world.run(2);
    const double before = world.speed(box);
    world.run(1);
    const double sliding = kGravity * (std::sin(radians(degrees)) - 0.3 * std::cos(radians(degrees)));
    CHECK_THAT(world.speed(box) - before, near(slides ? sliding : 0, 0.01));
    CHECK((slides || world.drift() < 0.002));
}

TEST_CASE("Static friction holds a stack that is put on a slope", "[surfaces]") {
    const Material material{.friction = 0.2, .static_friction = 0.8};
    const auto [slabs, degrees] = GENERATE(std::pair{4, 35.0}, std::pair{5, 25.0}, std::pair{10, 15.0});
    CAPTURE(slabs);
    TestWorld world(on_slope(degrees));
    world.add_floor(material);
    for (int i = 0; i < slabs; ++i) world.add(Box{{0.5, 0.05, 0.5}}, {.position = {0, 0.05 + 0.1 * i, 0}}, material);
    world.run(3);
    CHECK(world.drift() < 0.02);
}

TEST_CASE("A pair's friction follows the earlier of its materials' rules", "[surfaces]") {
    using enum Combine;
    const auto [first, second, friction] =
        GENERATE(std::tuple{Default, Default, 0.4}, std::tuple{Mean, Min, 0.5}, std::tuple{Max, Min, 0.2},
                 std::tuple{Product, Max, 0.8}, std::tuple{Default, Product, 0.16});
    TestWorld world;
    world.add_floor({.friction = 0.2, .friction_rule = first});
    const BodyId box = world.add(Box{{0.5, 0.1, 0.5}}, {.position = {0, 0.1, 0}, .velocity = {10, 0, 0}},
                                 {.friction = 0.8, .friction_rule = second});
    world.run(1);
    CHECK_THAT(world.velocity(box).x, near(10 - friction * kGravity, 0.02));
}

TEST_CASE("A dead floor with the least rule stops a lively ball", "[surfaces]") {
    TestWorld world;
    world.add_floor({.restitution_rule = Combine::Min});
    const BodyId ball = world.add(Sphere{0.1}, {.position = {0, 2, 0}}, {.restitution = 1});
    world.run(1);
    CHECK(world.speed(ball) < 0.01);
}

TEST_CASE("Materials that do not fit their mesh are refused", "[surfaces]") {
    TestWorld world({}, Precision::Float);
    Mesh mesh{{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, {{0, 1, 2}}, {kIce}};
    CHECK_THROWS_WITH(world.add_shape(mesh), says("triangle_materials: must have 1 entries, but has 0"));
    mesh.triangle_materials = {kHole};
    CHECK_THROWS_WITH(world.add_shape(mesh), says("triangle_materials[0]: is 255"));
    mesh.materials[0].static_friction = -1;
    CHECK_THROWS_WITH(world.add_shape(mesh), says("materials[0].static_friction"));
}

}  // namespace
}  // namespace cairn::test
