// Random games with crowds, low ceilings, moving walls and vehicles. CAIRN_CHARACTER_SEEDS sets how many of each.
#include <cstdlib>

#include "gameplay/walker.hpp"
#include "support/random.hpp"

namespace cairn::test {
namespace {

constexpr double kYard = 5;  // Half its width.
constexpr double kFastestWalk = 6;

unsigned each_seed() {
    const char* count = std::getenv("CAIRN_CHARACTER_SEEDS");
    return GENERATE_COPY(range(0U, count != nullptr ? unsigned(std::stoi(count)) : 4U));
}

Geometry box_or_mesh(TestRandom& random, const Vec3& half) {
    return random.below(2) == 0 ? Geometry{Box{half}} : triangulate(Box{half});
}

void add_yard(TestWorld& world, TestRandom& random) {
    world.add_static(box_or_mesh(random, {20, 1, 20}), -kY);
    for (const double degrees : {0.0, 90.0, 180.0, 270.0}) {
        world.add(box_or_mesh(random, {0.5, 30, 9}), {.position = rotate(turn(kY, degrees), {kYard + 0.5, 29, 0}),
                                                      .rotation = turn(kY, degrees),
                                                      .motion = Motion::Static});
    }
}

/// Characters that change their minds now and then.
struct Mob : Crowd {
    Mob(TestWorld& its_world, TestRandom& its_random) : Crowd(its_world), random(its_random) {
        const int count = 1 + random.below(16);
        for (int row = 0; row < 4; ++row)
            for (int column = 0; column < 4 && int(members.size()) < count; ++column)
                add({.position = {0.7 * column - 1, 0, 0.7 * row - 1}, .height = random.between(1.5, 2)});
        wishes.resize(members.size());
    }

    void play(double jump_speed) {
        std::size_t index = 0;
        step([&](const Character&) {
            Vec3& wish = wishes[index++];
            if (random.below(40) == 0) wish = random.below(3) * kFastestWalk / 2 * heading(random.between(0, 360));
            return CharacterInput{wish, random.below(60) == 0 ? jump_speed : 0};
        });
    }

    TestRandom& random;
    std::vector<Vec3> wishes;
};

void require_in_yard(const Character& character, double highest) {
    const Vec3 feet = character.position();
    CAPTURE(character.body().index, feet.x, feet.y, feet.z, character.state().crushed);
    REQUIRE(std::max(std::abs(feet.x), std::abs(feet.z)) < kYard - 0.28);
    REQUIRE(feet.y > -0.02);
    REQUIRE(feet.y < highest);
}

/// How far the character's body is inside another.
double depth_in(const World& world, const Character& character, BodyId body) {
    double depth = 0;
    for (const Hit& hit : world.overlap(world.definition(character.body()).shape, world.pose(character.body()),
                                        {.accept = [&](BodyId other) { return other == body; }}))
        depth = std::max(depth, -hit.distance);
    return depth;
}

}  // namespace

TEST_CASE("In a random crowd under random ceilings, nobody is thrown, lifted, crushed or walked through") {
    const unsigned seed = each_seed();
    TestRandom random(seed);
    TestWorld world({}, seed % 2 == 0 ? Precision::Float : Precision::Double);
    add_yard(world, random);
    const double jump_speed = random.between(1, 4), apex = jump_speed * jump_speed / (2 * kGravity);
    for (int i = 0; i < 4; ++i) {
        // A one-sided floor that no jump clears, and a solid ceiling that may be lower than a head.
        const double height = std::max(apex + 0.05, 1.05) + random.between(0, 1), tilt = random.between(0, 0.3);
        const Mesh floor{{{-2, 0, -2}, {2, tilt, -2}, {2, tilt, 2}, {-2, 0, 2}}, {{0, 2, 1}, {0, 3, 2}}};
        world.add_static(floor, {random.between(-4, 4), height, random.between(-4, 4)});
        world.add_static(box_or_mesh(random, {1, 2, 1}),
                         4.3 * heading(random.between(0, 360)) + random.between(3.2, 4.6) * kY);
    }
    Mob mob(world, random);
    for (int step = 0; step < 300; ++step) {
        CAPTURE(seed, step);
        mob.play(jump_speed);
        REQUIRE(mob.nearest_two() > 0.57);
        for (const Character& each : mob.members) {
            require_in_yard(each, apex + 0.05);
            REQUIRE_FALSE(each.state().crushed);
            REQUIRE(length(each.state().velocity) < std::hypot(kFastestWalk, jump_speed) + 2);
        }
    }
}

TEST_CASE("Among random moving walls and presses, a character is clear of them or says that it is crushed") {
    const unsigned seed = each_seed();
    TestRandom random(seed);
    TestWorld world({}, seed % 2 == 0 ? Precision::Float : Precision::Double);
    add_yard(world, random);
    Mob mob(world, random);
    std::vector<std::pair<BodyId, Velocity>> movers;
    for (int i = random.below(3); i >= 0; --i) {
        const Quat facing = turn(kY, random.below(2) == 0 ? 90 * random.below(4) : random.between(0, 360));
        const Vec3 half{random.between(0.02, 1), random.between(0.3, 1.5), random.between(0.5, 7)};
        const double speed = random.between(0.5, 8);
        const bool is_press = random.below(4) == 0;
        const Vec3 start = is_press ? (half.y + 3) * kY : rotate(facing, {-4, half.y, 0});
        movers.emplace_back(world.add(Box{half}, {.position = start, .rotation = facing, .motion = Motion::Kinematic}),
                            Velocity{is_press ? -speed / 3 * kY : rotate(facing, speed * kX),
                                     random.below(3) == 0 ? random.between(-1, 1) * kY : Vec3{}});
    }
    const bool by_target = random.below(2) == 0;
    // A jump of 0.2 m, which gets onto nothing.
    const double jump_speed = 2 * random.below(2);
    for (int step = 0; step < 240; ++step) {
        CAPTURE(seed, step);
        for (const auto& [body, velocity] : movers) {
            const Pose pose = world.pose(body);
            if (by_target) {
                world.move_kinematic(body, {pose.position + kTimeStep * velocity.linear,
                                            rotation_about(kY, kTimeStep * velocity.angular.y) * pose.rotation});
            } else {
                world.set_velocity(body, velocity);
            }
        }
        mob.play(jump_speed);
        for (const Character& each : mob.members) {  // A press that is sinking into the ground becomes a step.
            const bool is_on_a_step =
                std::ranges::any_of(movers, [&](const auto& mover) { return world.extent(mover.first).high.y < 0.55; });
            require_in_yard(each, (is_on_a_step ? 0.5 : 0.02) + jump_speed * jump_speed / (2 * kGravity));
            for (const auto& [body, velocity] : movers) {
                CAPTURE(each.body().index, body.index);
                if (!each.state().crushed) REQUIRE(depth_in(world, each, body) < 0.03);
            }
        }
    }
}

TEST_CASE("A random vehicle loses no more than the momentum of the crowd that it runs into") {
    const unsigned seed = each_seed();
    TestRandom random(seed);
    TestWorld world({}, seed % 2 == 0 ? Precision::Float : Precision::Double);
    world.add_static(Plane{});
    Mob mob(world, random);
    const double mass = random.between(3000, 30000), speed = random.between(8, 50), degrees = random.between(0, 360);
    const Vec3 half{random.between(1, 3), random.between(0.4, 1.5), random.between(0.8, 2)};
    const Vec3 way = rotate(turn(kY, degrees), kX);
    const BodyId vehicle = world.add(Box{half},
                                     {.position = half.y * kY - random.between(6, 7) * way,
                                      .rotation = turn(kY, degrees + random.between(-20, 20)),
                                      .mass = mass,
                                      .velocity = speed * way},
                                     {.friction = 0});
    for (int step = 0; step < 90; ++step) {
        CAPTURE(seed, step, mass, speed);
        mob.play(0);
        // Each may take its own momentum, and that of friction with the ground. The factor allows for glancing blows.
        const double taken = 80.0 * double(mob.members.size()) * (speed + 0.8 * kGravity * step * kTimeStep);
        REQUIRE(dot(world.velocity(vehicle), way) > speed - 1.5 * taken / mass);
        REQUIRE(world.speed(vehicle) < speed + 0.01);
        for (const Character& each : mob.members) {
            CAPTURE(each.body().index);
            REQUIRE_THAT(each.position().y, near(0, 0.02));
            REQUIRE(depth_in(world, each, vehicle) < 0.03);
            REQUIRE(length(each.state().knock) < 1.5 * speed);
        }
    }
}

TEST_CASE("A random brawl stays in its yard, and goes on from a restore with the same bits") {
    const unsigned seed = each_seed();
    TestRandom random(seed);
    TestWorld world({}, seed % 2 == 0 ? Precision::Float : Precision::Double);
    add_yard(world, random);
    Mob mob(world, random);
    world.add(Box{{0.2, 1, 6}},
              {.position = {-4, 1, 0}, .motion = Motion::Kinematic, .velocity = random.between(1, 4) * kX});
    for (int i = 0; i < 8; ++i) {
        const Vec3 way = heading(45 * i);
        const double size = random.between(0.1, 0.6);
        world.add(i % 2 == 0 ? Geometry{Sphere{size}} : Box{{size, size, size}},
                  {.position = random.between(0.6, 2) * kY - 3.5 * way, .velocity = random.between(0, 15) * way});
    }
    const auto play = [&](int steps) {
        for (int step = 0; step < steps; ++step) {
            CAPTURE(seed, step);
            mob.play(3);
            for (const Character& each : mob.members) require_in_yard(each, kUnlimited);
        }
    };
    play(10 + random.below(100));
    const std::vector<std::byte> bytes = world.save();
    const auto saved = std::tuple(mob.members, mob.wishes, random);
    play(80);
    const std::vector<Character> first = mob.members;
    const std::uint64_t hash = world.hash();
    world.restore(bytes);
    std::tie(mob.members, mob.wishes, random) = saved;
    play(80);
    CAPTURE(seed);
    CHECK(world.hash() == hash);
    for (std::size_t i = 0; i < first.size(); ++i) CHECK(mob.members[i].state() == first[i].state());
}

}  // namespace cairn::test
