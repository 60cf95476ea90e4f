// The energy that `cairn run` reports, and the bound that `cairn check` puts on its gain.
#include "energy.hpp"

#include <cairn/cairn.hpp>
#include <cairn/vec3_math.hpp>
#include <nlohmann/json.hpp>
#include <numbers>

#include "workspace.hpp"

using namespace cairn;
using tool::energy_of;

namespace {

World world_with_gravity(const Vec3& gravity) {
    return World({.device = DeviceKind::Cpu, .precision = Precision::Double, .threads = 1, .settings = {gravity}});
}

auto joules(double expected) {
    return Catch::Matchers::WithinAbs(expected, 1e-9);
}

}  // namespace

TEST_CASE("Kinetic energy counts travel, and spin about the principal axes") {
    World world = world_with_gravity({});
    constexpr double kQuarterTurn = std::numbers::pi / 2;
    // The two turns bring the second principal axis to the shape's z, and that to the world's x.
    world.add_body({.shape = world.add_shape(Box{}),
                    .rotation = rotation_about({0, 1, 0}, kQuarterTurn),
                    .mass = 2,
                    .velocity = {0, 3, 4},
                    .angular_velocity = {10, 0, 0},
                    .inertia = Inertia{{4, 5, 6}, rotation_about({1, 0, 0}, kQuarterTurn)}});
    CHECK_THAT(energy_of(world).kinetic, joules(25 + 250));
}

TEST_CASE("Kinetic energy counts a joint's armature") {
    World world = world_with_gravity({});
    const BodyId body = world.add_body({.shape = world.add_shape(Box{}), .mass = 2, .velocity = {3, 0, 0}});
    world.add_joint(SliderJoint{.body_b = body, .armature = 4});
    CHECK_THAT(energy_of(world).kinetic, joules(9 + 18));
}

TEST_CASE("A disabled body and its joints have no energy") {
    World world = world_with_gravity({0, -10, 0});
    const BodyId body =
        world.add_body({.shape = world.add_shape(Box{}), .position = {0, 1, 0}, .mass = 2, .velocity = {3, 0, 0}});
    world.add_joint(SliderJoint{.body_b = body, .spring = Spring{.stiffness = 6, .target = 1}, .armature = 4});
    world.set_enabled(body, false);
    CHECK_THAT(energy_of(world).total(), joules(0));
    world.set_enabled(body, true);
    CHECK_THAT(energy_of(world).total(), joules(9 + 18 + 20 + 3));
}

TEST_CASE("A vehicle has the energy of its chassis, and a fluid has none") {
    World world = world_with_gravity({});
    const ShapeId box = world.add_shape(Box{});
    world.add_joint(VehicleJoint{world.add_body({.shape = box, .mass = 2, .velocity = {3, 0, 0}}), {Wheel{}}});
    world.add_body({.shape = box, .motion = Motion::Kinematic, .velocity = {1, 0, 0}, .fluid = Fluid{}});
    CHECK_THAT(energy_of(world).total(), joules(9));
}

TEST_CASE("Gravitational energy is that of the centre of mass, under the body's own gravity") {
    World world = world_with_gravity({0, 0, -10});
    const ShapeId box = world.add_shape(Box{});
    world.add_body({.shape = box,
                    .position = {5, 7, 3},
                    .rotation = rotation_about({1, 0, 0}, std::numbers::pi / 2),
                    .mass = 2,
                    .centre = Vec3{0, 0.25, 0},
                    .gravity_scale = 0.5});
    world.add_body({.shape = box, .position = {0, 0, 9}, .motion = Motion::Static});
    world.add_body({.shape = box, .position = {9, 0, 9}, .motion = Motion::Kinematic, .velocity = {1, 0, 0}});
    CHECK_THAT(energy_of(world).gravitational, joules(2 * 0.5 * 10 * 3.25));
    CHECK(energy_of(world).kinetic == 0);
}

TEST_CASE("Elastic energy is the work of stretching each spring, whose force may be capped") {
    const auto stored_in = [](auto joint) {
        World world = world_with_gravity({});
        joint.body_b = world.add_body({.shape = world.add_shape(Box{})});
        world.add_joint(joint);
        return energy_of(world).elastic;
    };
    const Spring spring{.stiffness = 100, .damping = 7, .target = -0.5};
    CHECK_THAT(stored_in(HingeJoint{.spring = spring}), joules(12.5));
    CHECK_THAT(stored_in(SliderJoint{.spring = spring}), joules(12.5));
    CHECK_THAT(stored_in(WheelJoint{.suspension = Freedom{.spring = spring}, .drive = {.spring = spring}}), joules(25));
    CHECK_THAT(stored_in(SixAxisJoint{.along = {{{}, {}, Freedom{.spring = spring}}}}), joules(12.5));
    CHECK_THAT(stored_in(DistanceJoint{.anchor_a = {0, 3, 0}, .spring = Spring{.stiffness = 100, .target = 1}}),
               joules(200));
    // It reaches 20 N after 0.2 m, and pushes with that for the other 0.3 m.
    CHECK_THAT(stored_in(SliderJoint{.spring = Spring{.stiffness = 100, .target = 0.5, .max_force = 20}}),
               joules(2 + 6));
    CHECK(stored_in(SliderJoint{.spring = Spring{.damping = 7, .target = 0.5}}) == 0);
    CHECK(stored_in(BallJoint{.cone = 1}) == 0);
}

TEST_CASE("A run reports its energy at the start and the end") {
    const Workspace folder;
    folder.write("drop.json", R"({"gravity": [0, -10, 0], "steps": 300, "bodies": [
        {"shape": {"type": "box", "half_extents": [9, 1, 9]}, "motion": "static", "position": [0, -1, 0]},
        {"shape": {"type": "box", "half_extents": [1, 0.5, 1]}, "mass": 4, "position": [0, 2, 0],
         "velocity": [0, -1, 0]}]})");
    const nlohmann::json report = nlohmann::json::parse(folder.output_of("cairn run drop.json --json"));
    CHECK(report.at("start_energy") ==
          nlohmann::json{{"kinetic", 2.0}, {"gravitational", 80.0}, {"elastic", 0.0}, {"total", 82.0}});
    CHECK_THAT(report.at("end_energy").at("total").get<double>(), Catch::Matchers::WithinAbs(20, 0.1));
    CHECK_THAT(folder.output_of("cairn run drop.json"), has("energy     82 J at the start, 20 J at the end\n"));
}

TEST_CASE("A bound on the gain of energy holds after every step") {
    // The motor pushes 2 kg with 4 N, which gives it 4·t² J, until the limit stops it dead within the run.
    const auto outcome = [](const std::string& bound) {
        const Workspace folder;
        folder.write("a.json", R"({"gravity": [0, 0, 0], "time_step": 0.25, "steps": 12,
            "bodies": [{"shape": {"type": "sphere", "radius": 0.1}, "mass": 2}],
            "joints": [{"type": "slider", "bodies": [null, 0], "limits": [0, 4.5],
                        "motor": {"speed": 100, "max_force": 4}}],
            "expect": {"max_energy_gain": )" +
                                   bound + "}}");
        return folder.shell("cairn check . --update");
    };
    const Outcome exceeded = outcome("5");
    CHECK(exceeded.status == 1);
    CHECK_THAT(exceeded.out, has("the energy is 6.25 J above the start at step 5, and the most allowed is 5"));
    CHECK_THAT(exceeded.out, has("at the highest, the energy is 16 J above the start at step 8"));
    CHECK(outcome("17").status == 0);
    CHECK_THAT(outcome("-1").out, has("expect.max_energy_gain: expected a number from 0"));
}
