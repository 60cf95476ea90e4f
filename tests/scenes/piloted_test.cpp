// The demonstrations of vehicles, breakable joints, skeletons and fluids.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "played.hpp"

using namespace cairn;

namespace {

/// Radians about the y axis, from one point to the other.
double angle_between(const Vec3& from, const Vec3& to) {
    return std::atan2(cross(from, to).y, from.x * to.x + from.z * to.z);
}

BodyId named(const Played& run, std::string_view name) {
    return run.bodies.at(std::ranges::find(run.scene.bodies, name, &SceneBody::name) - run.scene.bodies.begin());
}

const Mesh& circuit_of(const Played& run) {
    return std::get<Mesh>(run.world.geometry(run.world.definition(run.shaped("circuit")[0]).shape));
}

}  // namespace

TEST_CASE("every car completes a lap of the race track, keeps off the gravel and the grass, and takes the jump") {
    Played run("race_track");
    const std::vector<BodyId> cars = run.shaped("car");
    const std::vector<JointId> vehicles = run.world.joints();
    std::set<std::uint32_t> paved;
    for (const Material& material : circuit_of(run).materials) {
        if (material.friction > 0.7) paved.insert(material.id);
    }
    std::vector<double> turned(cars.size());
    std::set<std::size_t> flew;
    int off_road = 0;
    double least_upright = 1;
    run.step(30);
    for (int step = 0; step < run.scene.steps; step += 5) {
        const std::vector<BodyState> before = run.world.states(cars);
        run.step(5);
        for (std::size_t car = 0; car < cars.size(); ++car) {
            turned[car] += angle_between(before[car].position, run.world.position(cars[car]));
            least_upright = std::min(least_upright, run.uprightness(cars[car]));
            const std::vector<WheelState> wheels = run.world.vehicle_state(vehicles[car]).wheels;
            if (std::ranges::none_of(wheels, [](const WheelState& wheel) { return bool(wheel.ground); }))
                flew.insert(car);
            for (const WheelState& wheel : wheels) off_road += wheel.ground && !paved.contains(wheel.material);
        }
    }
    for (const double angle : turned) CHECK(std::abs(angle) > 2 * std::numbers::pi);
    CHECK(off_road == 0);
    CHECK(least_upright > 0.9);
    CHECK(flew.size() == cars.size());
}

TEST_CASE("the player's racing car and boat turn the way that they are steered") {
    const double right = GENERATE(-1.0, 1.0);
    Played run(GENERATE("race_track", "harbour"));
    const Pose start = run.world.pose(run.pilot->body());
    run.step(90, {.forward = 1, .right = right});
    const Pose change = inverse(start) * run.world.pose(run.pilot->body());
    CHECK(change.position.x > 1);
    CHECK((change.rotation * Vec3{1, 0, 0}).z * right > 0.2);
}

TEST_CASE("an overturned racing car is put back on the road") {
    Played run("race_track");
    const BodyId car = run.pilot->body();
    run.world.teleport(car, {{0, 1, 0}, {1, 0, 0, 0}});
    run.step(180);
    CHECK(run.uprightness(car) < 0);
    run.step(150);
    CHECK(run.uprightness(car) > 0.9);
    CHECK(length(run.world.velocity(car)) > 3);
}

TEST_CASE("the glued wall stands until it is shelled, and would not stand without its glue") {
    Scene scene = scenes::make("siege");
    const auto fallen = [](const Played& run, double metres) {
        return std::ranges::count_if(run.shaped("brick"), [&](BodyId brick) { return run.moved(brick) > metres; });
    };
    SECTION("left in peace") {
        Played run(scene);
        run.pilot.reset();
        run.finish();
        CHECK(run.world.joints().size() == scene.joints.size());
        CHECK(fallen(run, 0.01) == 0);
    }
    SECTION("under fire") {
        Played run(scene);
        run.step(140);
        CHECK(run.world.joints().size() == scene.joints.size());
        run.step(90);
        // The first shell takes out a corner, and leaves most of the wall standing.
        CHECK(fallen(run, 0.5) >= 3);
        CHECK(fallen(run, 0.5) < 20);
        CHECK(run.world.joints().size() < scene.joints.size());
        run.step(scene.steps - 230);
        CHECK(fallen(run, 0.5) > 40);
    }
    SECTION("with no glue") {
        scene.joints.clear();
        Played run(scene);
        run.pilot.reset();
        run.step(120);
        CHECK(fallen(run, 0.5) > 0);
    }
}

TEST_CASE("the figure walks, is knocked down by the ball, and gets up and walks on") {
    Played run("stroll");
    const BodyId head = named(run, "head");
    const auto walks_upright = [&](int steps) {
        const Vec3 start = run.world.position(head);
        double lowest = start.y;
        for (int step = 0; step < steps; ++step) {
            run.step(1);
            lowest = std::min(lowest, run.world.position(head).y);
        }
        CHECK(lowest > 1.5);
        CHECK(length(run.world.position(head) - start) > 0.8 * steps / 60);
    };
    walks_upright(240);
    run.step(150);
    CHECK(run.world.position(head).y < 0.5);
    run.step(240);
    walks_upright(120);
}

TEST_CASE("with no ball thrown, the figure stays up, and its feet pass each other") {
    Played run("stroll");
    const BodyId pelvis = named(run, "pelvis");
    double ahead = 0;
    double behind = 0;
    for (int step = 0; step < 420; ++step) {
        run.step(1, {.forward = 1});
        const double lead =
            run.world.position(named(run, "left_shin")).x - run.world.position(named(run, "right_shin")).x;
        ahead = std::max(ahead, lead);
        behind = std::min(behind, lead);
    }
    // 1.2 m/s for 7 s, less a quarter of a second in getting going.
    CHECK_THAT(run.world.position(pelvis).x, near(8.1, 0.05));
    CHECK(ahead > 0.3);
    CHECK(behind < -0.3);
}

TEST_CASE("in the harbour, crates float and drift, iron sinks, buoys stay moored and the boat goes round") {
    Played run("harbour");
    const BodyId boat = run.pilot->body();
    double turned = 0;
    double least_upright = 1;
    for (int step = 0; step < run.scene.steps; step += 10) {
        const Vec3 before = run.world.position(boat);
        run.step(10);
        turned += angle_between(before, run.world.position(boat));
        least_upright = std::min(least_upright, run.uprightness(boat));
    }
    CHECK(turned > 2 * std::numbers::pi);
    CHECK(least_upright > 0.9);
    const auto shift = [&](BodyId body) {
        return run.world.position(body) - run.scene.bodies[body.index].def.position;
    };
    for (const BodyId crate : run.shaped("crate")) {
        // Archimedes: a box 0.7 m high that floats flat has its centre at 0.7 · (½ − density / 1000).
        CHECK_THAT(run.world.position(crate).y,
                   near(0.7 * (0.5 - run.scene.bodies[crate.index].def.density / 1000), 0.06));
        CHECK(shift(crate).x > 3);
    }
    CHECK_THAT(run.world.position(run.shaped("iron")[0]).y, near(-3 + 0.4, 0.02));
    CHECK(shift(run.shaped("beach_ball")[0]).z < -2);
    for (const BodyId buoy : run.shaped("buoy")) {
        // It starts 2 m upstream of its anchor, and can swing little more than as far downstream.
        CHECK(shift(buoy).x > 2);
        CHECK(shift(buoy).x < 4.6);
        CHECK(std::abs(run.world.position(buoy).y) < 0.3);
    }
}

TEST_CASE("the traffic has as many cars as asked for, which drive in circles and touch nothing") {
    const int count = GENERATE(1, 7);
    Played run(scenes::make("traffic", count));
    const std::vector<BodyId> cars = run.shaped("car");
    REQUIRE(std::ssize(cars) == count);
    std::vector<double> turned(cars.size());
    std::size_t contacts = 0;
    double furthest = 0;
    for (int step = 0; step < 1800; step += 10) {
        const std::vector<BodyState> before = run.world.states(cars);
        run.step(10);
        contacts += run.world.contacts().size();
        for (std::size_t car = 0; car < cars.size(); ++car) {
            turned[car] +=
                angle_between(before[car].rotation * Vec3{1, 0, 0}, run.world.rotation(cars[car]) * Vec3{1, 0, 0});
            furthest = std::max(furthest, run.moved(cars[car]));
        }
    }
    CHECK(contacts == 0);
    CHECK(furthest < 14);
    CHECK(std::ranges::min(turned) > 3 * 2 * std::numbers::pi);
}
