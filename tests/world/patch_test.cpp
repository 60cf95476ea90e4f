// The contacts of two bodies that have many parts are solved as a few patches.
#include "test_scenes.hpp"

namespace cairn::test {
namespace {

/// Its legs stand on y = 0, a quarter of a turn apart for each unit of `places`.
Compound table_on(const Geometry& leg, const std::array<int, 4>& places) {
    Compound table{{{Box{{0.7, 0.05, 0.7}}, 0.65 * kY}}};
    for (const int place : places) table.children.push_back({leg, 0.6 * heading(90 * place) + 0.3 * kY});
    return table;
}

/// Hills with slopes of up to 0.3, in cells of 5 cm. They are level at the origin, in a hollow or on a crest.
HeightField fine_hills(double height) {
    HeightField field{81, {}, 0.05, 0.05};
    for (int z = -40; z <= 40; ++z) {
        for (int x = -40; x <= 40; ++x)
            field.heights.push_back(height * (std::cos(x / 100.0) * std::cos(z / 140.0) - 1));
    }
    return field;
}

// Solved leg by leg, about a third of these orders sway for ever.
TEST_CASE("A stack of tables comes to rest whatever the order of their legs", "[patches]") {
    const Geometry leg =
        GENERATE(Geometry{Box{{0.05, 0.3, 0.05}}}, Geometry{Cylinder{0.06, 0.3}}, Geometry{Capsule{0.06, 0.24}});
    const Precision precision = each_precision();
    std::array places{0, 1, 2, 3};
    do {
        TestWorld world(kAwake, precision);
        world.add_floor();
        for (int i = 0; i < 4; ++i)
            world.add(table_on(leg, places), {.position = 0.7 * i * kY, .rotation = turn(kY, 25 * i + 7 * places[1])});
        world.run(8);
        CAPTURE(leg.index(), places);
        CHECK(world.top_speed() < 0.002);
    } while (std::next_permutation(places.begin(), places.end()));
}

TEST_CASE("Each leg of a table reports its own share of the weight", "[patches]") {
    TestWorld world;
    world.add_floor();
    const BodyId table = world.add(table_on(Capsule{0.06, 0.24}, {0, 1, 2, 3}), {.mass = 40});
    world.run(1);
    CHECK(world.statistics().contacts <= 1);
    const std::vector<Contact> contacts = world.contacts(table);
    REQUIRE(contacts.size() == 4);
    for (const Contact& contact : contacts) {
        const int leg = contact.a == table ? contact.part_a : contact.part_b;
        CHECK_THAT(contact.normal_force, near(10 * kGravity, 0.2 * kGravity));
        CHECK(distance(contact.point, 0.6 * heading(90 * (leg - 1))) < 0.001);
    }
}

TEST_CASE("A child that slips is not given the friction of its neighbour", "[patches]") {
    TestWorld world(kAwake);
    const HeightField field{41, std::vector<double>(41 * 41), 0.3, 0.3};
    GENERATE(false, true) ? world.add_static(field, {-6, 0, -6}, {.friction = 1}) : world.add_floor({.friction = 1});
    Compound sledge{{{Box{{0.5, 0.02, 0.1}}, {0, 0.02, -0.3}}, {Box{{0.5, 0.02, 0.1}}, {0, 0.02, 0.3}}}};
    sledge.children[0].material = Material{.friction = 0};
    const BodyId body = world.add(sledge, {.velocity = 5 * kX}, {.friction = 0.25});
    world.run(0.1);
    CHECK_THAT(world.velocity(body).x, near(5 - 0.1 * 0.5 * kGravity / 2, 0.02));
}

TEST_CASE("A crate lands on a fine mesh with a few contacts and no bounce, and sleeps with its weight on it",
          "[patches]") {
    TestWorld world;
    const double height = GENERATE(-1.5, 0.0, 1.5);
    CAPTURE(height);
    world.add_static(fine_hills(height), {-2, 0, -2});
    const BodyId crate = world.add(Box{{0.4, 0.2, 0.3}}, {.position = 0.22 * kY, .rotation = turn(kY, 20), .mass = 50});
    int most = 0;
    double rise = 0;
    world.run(4, [&] {
        most = std::max(most, world.statistics().contacts);
        rise = worse(rise, world.velocity(crate).y);
    });
    CHECK(most <= 16);  // of about 400 triangles
    CHECK(rise < 0.1);  // it lands at about 0.6 m/s
    CHECK(world.activity(crate).asleep);
    double load = 0;
    for (const Contact& contact : world.contacts(crate)) {
        load += contact.normal_force;
        CHECK(contact.gap > -0.001);
    }
    CHECK_THAT(load, near(50 * kGravity, 0.5 * kGravity));
}

TEST_CASE("A dumbbell that rolls slowly keeps its speed", "[patches]") {
    TestWorld world;
    world.add_floor();
    const BodyId bell = world.add(Compound{{{Sphere{0.2}, 0.4 * kZ}, {Sphere{0.2}, -0.4 * kZ}}},
                                  {.position = 0.2 * kY, .velocity = 0.01 * kX, .angular_velocity = -0.05 * kZ});
    world.run(10);
    CHECK_THAT(world.position(bell).x, near(0.1, 0.001));
}

TEST_CASE("A plank of many boxes rests on a ledge that is just under its centre of mass", "[patches]") {
    TestWorld world;
    world.add_static(Box{{2, 1, 2}}, {-2, -1, 0});
    Compound plank;
    for (int i = 0; i < 8; ++i) plank.children.push_back({Box{{0.125, 0.05, 0.2}}, (0.25 * i - 0.875) * kX});
    const BodyId body = world.add(plank, {.position = {GENERATE(-0.004, -0.006), 0.05, 0}});
    world.run(3);
    CHECK(world.drift() < 0.002);
    CHECK(world.activity(body).asleep);
}

// In a hollow y = x²/2R, it swings as a pendulum of length R does.
TEST_CASE("A crate with no friction swings in a hollow of fine mesh with the period on paper", "[patches]") {
    TestWorld world(kAwake);
    world.add_static(fine_hills(-1.5), {-2, 0, -2}, {.friction = 0});
    const double radius = 25 / 1.5;
    const BodyId crate = world.add(Box{{0.3, 0.05, 0.3}}, {.position = {1, 0.085, 0}, .rotation = turn(kZ, 3.4)});
    world.run(kPi * std::sqrt(radius / kGravity) / 2);
    CHECK_THAT(world.position(crate).x, near(0, 0.03));
    world.run(kPi * std::sqrt(radius / kGravity) / 2);
    CHECK_THAT(world.position(crate).x, near(-1, 0.05));
}

}  // namespace
}  // namespace cairn::test
