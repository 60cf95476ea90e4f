// Events and contact forces.
#include "helpers.hpp"

namespace cairn::test {
namespace {

/// All that happens in that time.
Events events_in(TestWorld& world, double seconds) {
    Events all;
    const auto append = [&](auto... lists) {
        (std::ranges::copy(world.events().*lists, std::back_inserter(all.*lists)), ...);
    };
    world.run(seconds, [&] {
        append(&Events::contacts_begun, &Events::contacts_ended, &Events::hits, &Events::sensors_entered,
               &Events::sensors_left, &Events::fell_asleep, &Events::woke, &Events::moved, &Events::frozen);
    });
    return all;
}

TEST_CASE("A contact begins once and lasts through sleep and edits and ends when a body is removed", "[events]") {
    TestWorld world;
    const BodyId floor = GENERATE(false, true) ? world.add_floor() : world.add_static(grid_mesh(6));
    const BodyId body = world.add(dumbbell(), {.position = kY, .reports = {.contacts = true}});
    world.add(Box{}, {.position = {0, 1, 2}});
    Events events = events_in(world, 2);
    REQUIRE(events.contacts_begun.size() == 1);
    CHECK((events.contacts_begun[0].a == floor && events.contacts_begun[0].b == body));
    CHECK(events.contacts_ended.empty());
    REQUIRE(world.activity(body).asleep);
    change(world, GENERATE(false, true) ? body : floor, [](BodyDef& def) { def.user_data = 1; });
    events = events_in(world, 2);
    CHECK(events.contacts_begun.size() + events.contacts_ended.size() == 0);
    world.remove_body(GENERATE(false, true) ? body : floor);
    events = events_in(world, 1);
    REQUIRE(events.contacts_ended.size() == 1);
    CHECK((events.contacts_ended[0].a == floor && events.contacts_ended[0].b == body));
}

TEST_CASE("A dropped ball makes one hit at the speed of its fall", "[events]") {
    TestWorld world;
    const double height = GENERATE(0.03, 0.7, 1.0, 5.0, 20.0);
    CAPTURE(height);
    const BodyId floor = world.add_floor();
    const BodyId ball = world.add(Sphere{}, {.position = {2, 0.5 + height, 3}, .reports = {.hits = true}});
    const std::vector<HitEvent> hits = events_in(world, 3).hits;
    const double speed = std::sqrt(2 * kGravity * height);
    REQUIRE(hits.size() == (speed > 1));
    if (hits.empty()) return;
    CHECK((hits[0].a == floor && hits[0].b == ball));
    CHECK_THAT(hits[0].speed, near(speed, speed / 50));
    CHECK(distance(hits[0].point, {2, 0, 3}) < 0.01);
    CHECK(distance(hits[0].normal, -kY) < 1e-4);
}

TEST_CASE("A bullet that a wall stops does not touch the target or the sensor behind it", "[events]") {
    TestWorld world(kWeightless);
    const double speed = GENERATE(60, 400);
    const Motion motion = GENERATE(Motion::Static, Motion::Dynamic);
    const int kind = GENERATE(0, 1, 2);
    const Geometry bullet = GENERATE(Geometry{Sphere{0.02}}, Box{{0.02, 0.02, 0.02}});
    const double size = GENERATE(0.01, 0.1, 0.2);
    CAPTURE(speed, motion, kind, bullet.index(), size);
    const Box slab{{0.05, 2, 2}};
    const BodyId wall =
        world.add(kind == 0 ? triangulate(slab) : Geometry{slab},
                  {.position = 10.2 * kX, .motion = kind == 2 ? Motion::Dynamic : Motion::Static, .density = 1e6});
    const BodyId target = world.add(Sphere{size}, {.position = 10.5 * kX, .motion = motion});
    world.add(Sphere{0.2}, {.position = 10.6 * kX, .motion = Motion::Static, .mask = 2, .sensor = true});
    world.add(bullet, {.velocity = speed * kX, .layers = 2, .reports = {.contacts = true, .hits = true}});
    const Events events = events_in(world, 0.5);
    REQUIRE(events.hits.size() == 1);
    CHECK(events.hits[0].a == wall);
    CHECK_THAT(events.hits[0].speed, near(speed, 0.1));
    CHECK(distance(events.hits[0].point, 10.15 * kX) < 0.03);
    CHECK(events.contacts_begun.size() == 1);
    CHECK(events.sensors_entered.empty());
    CHECK(world.speed(target) == 0);
}

TEST_CASE("Whatever passes through a sensor enters once and leaves once and is not slowed", "[events]") {
    TestWorld world(kWeightless);
    const double speed = GENERATE(4, 500);
    const Motion motion = GENERATE(Motion::Dynamic, Motion::Kinematic);
    const Motion own = GENERATE(Motion::Static, Motion::Kinematic, Motion::Dynamic);
    CAPTURE(speed, motion, own);
    const BodyId visitor = world.add(Sphere{0.05}, {.motion = motion, .velocity = speed * kX});
    const BodyId sensor = world.add(Box{{0.1, 1, 1}}, {.position = 3 * kX, .motion = own, .sensor = true});
    world.add(Sphere{0.05}, {.position = 1.07 * kY, .motion = motion, .velocity = speed * kX});
    world.add_static(Sphere{0.1}, {3, -0.8, 0});
    const Events events = events_in(world, 1);
    REQUIRE(events.sensors_entered.size() == 1);
    REQUIRE(events.sensors_left.size() == 1);
    CHECK((events.sensors_entered[0].sensor == sensor && events.sensors_entered[0].visitor == visitor));
    CHECK((events.sensors_left[0].sensor == sensor && events.sensors_left[0].visitor == visitor));
    CHECK_THAT(world.speed(visitor), near(speed, 1e-3));
    CHECK(world.speed(sensor) == 0);
}

TEST_CASE("A visit lasts for the steps in which there is an overlap at any moment", "[events]") {
    TestWorld world(kWeightless);
    const bool sensor_moves = GENERATE(false, true);
    const BodyId mover = world.add(Sphere{}, {.motion = Motion::Kinematic, .velocity = 6 * kX, .sensor = sensor_moves});
    world.add(Box{}, {.position = 3.05 * kX, .sensor = !sensor_moves});
    world.run(1, [&] {
        const double x = world.position(mover).x;
        CAPTURE(sensor_moves, x);
        CHECK(world.events().sensors_entered.size() == (std::abs(x - 2.1) < 0.01));
        CHECK(world.events().sensors_left.size() == (std::abs(x - 4.2) < 0.01));
    });
}

TEST_CASE("A sensor finds a sleeper without waking it and keeps it until one is removed", "[events]") {
    TestWorld world;
    world.add_floor();
    const BodyId crate = world.add(Box{}, {.position = 0.5 * kY, .reports = {.sleep = true}});
    world.run(2);
    const BodyId sensor = world.add(Sphere{2}, {.motion = Motion::Static, .sensor = true});
    Events events = events_in(world, 2);
    CHECK(events.sensors_entered.size() == 1);
    CHECK(events.sensors_left.empty());
    CHECK(events.woke.empty());
    world.remove_body(GENERATE(false, true) ? crate : sensor);
    events = events_in(world, 1);
    REQUIRE(events.sensors_left.size() == 1);
    CHECK(events.woke.empty());
    CHECK((events.sensors_left[0].sensor == sensor && events.sensors_left[0].visitor == crate));
}

TEST_CASE("Sleep and waking and moves are reported to the bodies that ask", "[events]") {
    TestWorld world;
    world.add_floor();
    const Reports reports{.sleep = true, .moves = true};
    const BodyId lower = world.add(Box{}, {.position = 0.5 * kY, .reports = reports});
    const BodyId upper = world.add(Box{}, {.position = 1.5 * kY});
    const BodyId restless = world.add(Box{}, {.position = {3, 0.5, 0}, .can_sleep = false, .reports = reports});
    Events events = events_in(world, 2);
    CHECK(events.fell_asleep == std::vector{lower});
    CHECK(events.woke.empty());
    CHECK(world.events().moved == std::vector{restless});
    world.wake(upper);
    world.step(kTimeStep);
    CHECK(world.events().woke == std::vector{lower});
    CHECK(world.events().moved == std::vector{lower, restless});
    CHECK(events_in(world, 2).fell_asleep == std::vector{lower});
}

TEST_CASE("A crate of 2 kg on a slope of 20 degrees reports 18.44 N and 6.71 N awake or asleep", "[events]") {
    TestWorld world;
    const bool crate_first = GENERATE(false, true);
    const Quat tilt = turn(kY, 50) * turn(kZ, 20);
    const auto add_slope = [&] { world.add(Plane{}, {.rotation = tilt, .motion = Motion::Static}); };
    if (!crate_first) add_slope();
    const BodyId crate =
        world.add(Box{{0.3, 0.1, 0.3}}, {.position = rotate(tilt, 0.1 * kY), .rotation = tilt, .mass = 2});
    if (crate_first) add_slope();
    for (const double seconds : {0.3, 2.0}) {
        world.run(seconds);
        const std::vector<Contact> contacts = world.contacts(crate);
        REQUIRE(contacts.size() == 1);
        const double sign = crate_first ? 1 : -1;
        CHECK_THAT(contacts[0].normal_force, near(18.44, 0.01));
        CHECK(distance(sign * contacts[0].normal, rotate(tilt, kY)) < 1e-4);
        CHECK(distance(sign * contacts[0].friction_force, 6.71 * rotate(tilt, kX)) < 0.01);
        CHECK(distance(contacts[0].point, rotate(tilt, -0.1 * std::tan(radians(20)) * kX)) < 1e-3);
    }
}

TEST_CASE("The contacts of a compound name its children and share its weight by the lever rule", "[events]") {
    TestWorld world(kAwake);
    world.add_floor();
    const Compound balls{{{Sphere{}, -kX}, {Sphere{}, kX}}};
    const BodyId body = world.add(balls, {.position = 0.5 * kY, .mass = 4, .centre = 0.5 * kX});
    world.run(1);
    const std::vector<Contact> contacts = world.contacts();
    REQUIRE(contacts.size() == 2);
    for (const int child : {0, 1}) {
        CHECK(contacts[child].part_b == child);
        CHECK_THAT(contacts[child].normal_force, near((1 + 2 * child) * kGravity, 0.02));
        CHECK(distance(contacts[child].point, balls.children[child].position) < 0.002);
    }
    world.remove_body(body);
    CHECK(world.contacts().empty());
}

TEST_CASE("A body that leaves the world or is pushed without limit is frozen and logged", "[events]") {
    std::vector<std::string> warnings;
    World world({.device = DeviceKind::Cpu, .precision = each_precision(), .log = [&](LogLevel level, auto message) {
                     if (level == LogLevel::Warning) warnings.emplace_back(message);
                 }});
    const ShapeId shape = world.add_shape(Box{});
    const BodyId lost = world.add_body({.shape = shape});
    const BodyId bystander = world.add_body({.shape = shape, .position = 5 * kX});
    const int cause = GENERATE(0, 1, 2);
    CAPTURE(cause);
    const std::array<float, 6> spoilt{NAN};
    if (cause == 0) world.apply_force({&spoilt, 1});
    if (cause == 0) world.add_joint(FixedJoint{lost, bystander});
    if (cause == 1) world.apply_force({lost, 1e18 * kY});
    if (cause == 2) world.set_velocity(lost, {1e8 * kZ});
    for (int i = 0; i < 900 && world.events().frozen.empty(); ++i) world.step(kTimeStep);
    CHECK(world.events().frozen == std::vector{lost});
    CHECK(world.definition(lost).motion == Motion::Static);
    CHECK(world.joints().empty());
    world.step(kTimeStep);
    CHECK(world.events().frozen.empty());
    CHECK_THAT(world.position(bystander).x, near(5, 1e-3));
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], says("body 0"));
}

}  // namespace
}  // namespace cairn::test
