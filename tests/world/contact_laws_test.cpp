// Laws that hold for any contacts, at the default settings. Set CAIRN_RANDOM_CONTACTS to try more seeds of each family.
#include "random_things.hpp"
#include "support/gpu.hpp"
#include "test_scenes.hpp"

namespace cairn::test {
namespace {

double any_time_step(TestRandom& random) {
    return 1.0 / std::array{30, 60, 60, 144, 240, 1000}[random.below(6)];
}

Geometry any_thing(TestRandom& random) {
    return random.below(3) == 0 ? thin_compound(random) : thin_thing(random);
}

/// Eight things in a closed room.
struct Room {
    TestWorld& world;
    double thickness;
    BodyId frame;
    double time_step;
    std::vector<BodyId> things;
    std::vector<PartCentres> parts;

    Room(TestWorld& in, TestRandom& random, Walls walls, const BodyDef& def, double speed)
        : world(in),
          thickness(walls == Walls::Mesh ? 0 : between_powers(random, 0.001, 0.02)),
          frame(add_room(world, walls, thickness, def)),
          time_step(any_time_step(random)) {
        for (const Vec3& place : box_hull({0.45, 0.45, 0.45}, def.position).points) {
            const Geometry geometry = any_thing(random);
            things.push_back(world.add(geometry,
                                       {.position = place,
                                        .rotation = random.rotation(),
                                        .velocity = speed * direction(random),
                                        .angular_velocity = random.vector(random.below(2) * 3 * speed)},
                                       {.restitution = random.below(3) == 0 ? 0.5 : 0}));
            parts.emplace_back(things.back(), geometry);
        }
    }

    /// The most that the centre of any part is past the inside of a wall.
    [[nodiscard]] double escape() const {
        const Pose pose = world.pose(frame);
        double most = -1;
        for (const PartCentres& thing : parts) {
            for (const Vec3& centre : thing.in(world)) {
                const Vec3 at = unrotate(pose.rotation, centre - pose.position);
                most = worse(most, std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) - 1);
            }
        }
        return most;
    }

    template <class Watch>
    void check_that_it_holds(double seconds, const Watch& watch) {
        CAPTURE(thickness, 1 / time_step);
        double most = -1;
        const auto note = [&] {
            most = worse(most, escape());
            watch();
        };
        world.run(seconds, note, time_step);
        CHECK(most < 0);
    }
};

TEST_CASE("Nothing leaves a closed room, gains energy in it or is left hanging, however thin or fast",
          "[contact laws]") {
    const Walls walls = GENERATE(Walls::Mesh, Walls::Boxes, Walls::Compound);
    CAPTURE(walls);
    for_each_seed([&](TestRandom& random, Precision precision) {
        TestWorld world({}, precision);
        Room room(world, random, walls, {.motion = Motion::Static}, between_powers(random, 2, 300));
        const Totals first = totals_of(world, room.things);
        const double energy = first.energy + first.mass * kGravity;
        double most = 0;
        std::vector<int> steps_aloft(room.things.size());
        room.check_that_it_holds(2, [&] {
            most = worse(most, totals_of(world, room.things).energy + first.mass * kGravity);
            for (std::size_t i = 0; i < room.things.size(); ++i) {
                const BodyId thing = room.things[i];
                const bool hangs = world.position(thing).y > -0.4 && std::abs(world.velocity(thing).y) < 0.02;
                steps_aloft[i] = hangs ? steps_aloft[i] + 1 : 0;
            }
        });
        CHECK(most < 1.02 * energy);
        CHECK(std::ranges::max(steps_aloft) * room.time_step < 0.25);
    });
}

TEST_CASE("Nothing leaves a closed room that travels and turns", "[contact laws]") {
    const Walls walls = GENERATE(Walls::Mesh, Walls::Boxes, Walls::Compound);
    CAPTURE(walls);
    for_each_seed([&](TestRandom& random, Precision precision) {
        TestWorld world({}, precision);
        const BodyDef def{.motion = Motion::Kinematic,
                          .velocity = random.between(0, 40) * direction(random),
                          .angular_velocity = random.between(0, walls == Walls::Boxes ? 0 : 10) * direction(random)};
        Room(world, random, walls, def, 1).check_that_it_holds(1.5, [] {});
    });
}

TEST_CASE("Nothing leaves a closed box that tumbles over the ground", "[contact laws]") {
    for_each_seed([&](TestRandom& random, Precision precision) {
        TestWorld world({}, precision);
        world.add_floor();
        const BodyDef def{.position = random.between(2, 4) * kY,
                          .mass = between_powers(random, 1, 1000),
                          .velocity = random.vector(15),
                          .angular_velocity = random.vector(6)};
        Room(world, random, Walls::Compound, def, between_powers(random, 1, 50)).check_that_it_holds(2, [] {});
    });
}

TEST_CASE("Nothing falls through rough ground", "[contact laws]") {
    for_each_seed([&](TestRandom& random, Precision precision) {
        TestWorld world({}, precision);
        const double pitch = between_powers(random, 0.3, 2);
        const double time_step = any_time_step(random);
        const BodyId ground = world.add_static(rough_ground(random, pitch), {-15 * pitch, 0, -15 * pitch});
        std::vector<PartCentres> things;
        for (const Vec3& place : level_mesh(marks(-0.9, 0.6, 4), marks(-0.6, 0.6, 3)).vertices) {
            const Geometry geometry = any_thing(random);
            const BodyDef def{.position = place + random.between(1, 5) * kY,
                              .rotation = random.rotation(),
                              .velocity = -between_powers(random, 0.1, 30) * kY};
            things.emplace_back(world.add(geometry, def), geometry);
        }
        world.run(
            2, [] {}, time_step);
        int below = 0;
        for (const PartCentres& thing : things) {
            for (const Vec3& centre : thing.in(world)) {
                const auto hit = world.cast_ray({.origin = centre + 50 * kY, .direction = -kY}, {.dynamics = false});
                below += int(hit && hit->body == ground && hit->distance < 50);
            }
        }
        CAPTURE(pitch, 1 / time_step);
        CHECK(below == 0);
    });
}

// The press goes on down into the ground, and comes up again. A body may be squeezed out from under it, as a pip is.
TEST_CASE("What a kinematic press crushes stays above the ground, and is not fired away", "[contact laws]") {
    const int ground = GENERATE(range(0, 3));
    CAPTURE(ground);
    for_each_seed([&](TestRandom& random, Precision precision) {
        TestWorld world({}, precision);
        if (ground == 0) world.add_static(level_mesh(marks(-40, 2, 41), marks(-40, 2, 41)));
        if (ground == 1) world.add_static(Box{{40, 0.002, 40}}, -0.002 * kY);
        if (ground == 2) world.add_static(Plane{});
        const double speed = between_powers(random, 0.3, 3);
        const double time_step = any_time_step(random);
        const double half = between_powers(random, 0.01, 0.5);
        const BodyId press = world.add(Box{{1, half, 1}}, {.position = (half + 0.8) * kY, .motion = Motion::Kinematic});
        const Geometry geometry = random.below(2) == 0 ? any_thing(random) : Box{{0.2, 0.15, 0.1}};
        const BodyId body =
            world.add(geometry, {.position = random.vector(0.1) + 0.4 * kY, .rotation = random.rotation()});
        const PartCentres parts(body, geometry);
        double lowest = 1;
        double fastest = 0;
        const auto run = [&](double seconds, double rise) {
            world.set_velocity(press, {rise * kY});
            const auto note = [&] {
                for (const Vec3& centre : parts.in(world)) lowest = std::min(lowest, centre.y);
                fastest = worse(fastest, world.speed(body));
            };
            world.run(seconds, note, time_step);
        };
        run(0.7, 0);
        run(1 / speed, -speed);
        run(0.2, 0);
        run(0.3, 1);
        CAPTURE(speed, half, 1 / time_step, geometry.index());
        CHECK(lowest > 0);
        CHECK(fastest < 5 + 3 * speed);
    });
}

TEST_CASE("A stack that a kinematic press crushes is not fired away", "[contact laws]") {
    for_each_seed([&](TestRandom& random, Precision precision) {
        TestWorld world({}, precision);
        world.add_floor();
        const int count = 2 + random.below(3);
        const double half = between_powers(random, 0.02, 0.2);
        for (const double y : marks(half, 2 * half, count))
            world.add(Box{{0.25, half, 0.25}},
                      {.position = y * kY + random.between(0, 0.03) * heading(random.below(360))});
        const std::vector<BodyId> stack = world.bodies();
        const double speed = between_powers(random, 0.1, 1);
        const BodyId press = world.add(
            Box{{1, 0.5, 1}},
            {.position = (2 * half * count + 0.52) * kY, .motion = Motion::Kinematic, .velocity = -speed * kY});
        double lowest = 1;
        double fastest = 0;
        world.run(2 * half * count / speed + 2, [&] {
            if (world.position(press).y < 0.53) world.set_velocity(press, {});
            for (const BodyId body : std::span(stack).subspan(1)) {
                lowest = std::min(lowest, world.position(body).y);
                fastest = worse(fastest, world.speed(body));
            }
        });
        CAPTURE(count, half, speed);
        CHECK(lowest > 0);
        CHECK(fastest < 5 + 3 * speed);
    });
}

// A piece may really go on rocking, so one heap in fifty is excused.
TEST_CASE("A heap of shards falls asleep", "[contact laws]") {
    int heaps = 0;
    int restless = 0;
    for_each_seed([&](TestRandom& random, Precision precision) {
        TestWorld world({}, precision);
        world.add_floor();
        for (const double y : marks(0.4, 0.6, 12)) {
            Hull shard;
            for (int i = 0; i < 12; ++i) shard.points.push_back(random.vector(0.25));
            world.add(scaled(shard, {1, 0.08, 1}),
                      {.position = y * kY + random.vector(0.03), .rotation = random.rotation()});
        }
        world.run(20);
        ++heaps;
        restless += int(world.statistics().awake_bodies > 0);
    });
    CHECK(restless <= heaps / 50);
}

TEST_CASE("The forces that contacts report, times the step, sum to each body's change of momentum", "[contact laws]") {
    for_each_seed([&](TestRandom& random, Precision precision) {
        TestWorld world(kAwake, precision);
        world.add_floor();
        std::vector<BodyId> bodies;
        for (const double y : marks(0.5, 0.7, 5)) {
            const std::array<Geometry, 3> shapes{Box{{0.25, 0.1, 0.15}}, Sphere{0.2}, Capsule{0.1, 0.15}};
            bodies.push_back(
                world.add(shapes[random.below(3)],
                          {.position = y * kY + random.vector(0.05), .rotation = random.rotation(), .mass = 4},
                          {.restitution = 0.5 * random.below(2)}));
        }
        std::vector<BodyState> before = world.states(bodies);
        double worst = 0;
        world.run(2, [&] {
            for (std::size_t i = 0; i < bodies.size(); ++i) {
                Vec3 force = -4 * kGravity * kY;
                for (const Contact& contact : world.contacts(bodies[i]))
                    force = force + (contact.a == bodies[i] ? 1 : -1) *
                                        (contact.normal_force * contact.normal + contact.friction_force);
                const Vec3 change = 4 * (world.velocity(bodies[i]) - before[i].velocity);
                worst = worse(worst, distance(kTimeStep * force, change) / (length(change) + 4 * kGravity * kTimeStep));
            }
            before = world.states(bodies);
        });
        CHECK(worst < 0.01);
    });
}

TEST_CASE("The GPU steps things in rooms with the CPU's bits", "[contact laws][gpu]") {
    if (skipped_without_gpu()) return;
    const Motion motion = GENERATE(Motion::Static, Motion::Kinematic, Motion::Dynamic);
    CAPTURE(motion);
    for_each_seed([&](TestRandom& random, Precision precision) {
        TestWorld world({}, precision);
        const double moves = motion == Motion::Static ? 0 : 1;
        const BodyDef def{
            .motion = motion, .velocity = random.vector(10 * moves), .angular_velocity = random.vector(4 * moves)};
        const Walls walls = motion == Motion::Dynamic || random.below(2) == 0 ? Walls::Compound : Walls::Mesh;
        Room room(world, random, walls, def, between_powers(random, 2, 100));
        World on_gpu({.device = DeviceKind::Cuda, .precision = precision});
        on_gpu.restore(world.save());
        room.check_that_it_holds(0.5, [&] { on_gpu.step(room.time_step); });
        CHECK(on_gpu.hash() == world.hash());
    });
}

}  // namespace
}  // namespace cairn::test
