// The viewer's tools, with no window.
#include "viewer/session.hpp"

#include <cairn/error.hpp>
#include <cairn/scene_file.hpp>
#include <future>

#include "played.hpp"
#include "viewer/runner.hpp"
#include "viewer/staging.hpp"

using namespace cairn;
using viewer::Session;

namespace {

constexpr Ray kAtTheCube{{0, 0.5, 10}, {0, 0, -1}};

/// A cube of 1,000 kg on the ground.
Scene cube_scene() {
    return {
        .shapes = {{"ground", Plane{}}, {"cube", Box{}}},
        .bodies = {{.shape = 0, .def = {.motion = Motion::Static}}, {.shape = 1, .def = {.position = {0, 0.5, 0}}}}};
}

WorldDef on_cpu() {
    return {.device = DeviceKind::Cpu, .threads = 1};
}

void step(Session& session, int steps) {
    for (int done = 0; done < steps; ++done) session.step();
}

Vec3 position(const Session& session, int body) {
    return session.world().position(session.world().body_at(body));
}

}  // namespace

TEST_CASE("a slider's control drives its joint, outlasts a change of precision, and goes with a reset") {
    Session session({.gravity = {},
                     .shapes = {{"cube", Box{}}},
                     .bodies = {{.def = {.mass = 1}}},
                     .joints = {{.body_b = 0, .def = SliderJoint{}}},
                     .actuators = {{.joints = {{0}}, .gain = {100}, .bias = {0, -100, -20}}}},
                    on_cpu());
    session.set_control(0, 2);
    step(session, 10);
    session.set_precision(Precision::Double);
    step(session, 120);
    CHECK_THAT(position(session, 0).x, near(2, 1e-3));
    CHECK(session.frame({}).controls == std::vector{2.0});
    session.reset();
    step(session, 10);
    CHECK(position(session, 0).x == 0);
    CHECK(session.frame({}).controls == std::vector{0.0});
}

TEST_CASE("a body with visuals is drawn as those, in their colours") {
    Scene scene = cube_scene();
    scene.visuals = {{.body = 1, .shape = 1, .position = {0, 3, 0}, .colour = {1, 0, 0}}};
    const viewer::Frame frame = Session(scene, on_cpu()).frame({});
    const viewer::Surface& surface = frame.staging->surfaces[frame.staging->looks[1].surface];
    CHECK(surface.bounds.low.y == 2.5F);
    CHECK(surface.vertices.front().colour.red == 255);
    CHECK(surface.vertices.front().colour.green == 0);
}

TEST_CASE("a grabbed point follows the mouse's ray, and the body falls when it is let go") {
    Session session(cube_scene(), on_cpu());
    REQUIRE(session.grab(kAtTheCube));
    session.drag({{2, 4, 10}, {0, 0, -1}});
    step(session, 90);
    const Vec3 held = session.world().pose(session.world().body_at(1)) * Vec3{0, 0, 0.5};
    CHECK(length(held - Vec3{2, 4, 0.5}) < 0.05);
    CHECK_THAT(session.frame({}).picked->mass, near(1000, 0.01));
    session.release();
    step(session, 120);
    CHECK(position(session, 1).y < 0.9);
    CHECK_FALSE(session.grab({{50, 5, 0}, {0, -1, 0}}));
}

TEST_CASE("a shot and an explosion each move what they are aimed at") {
    Session session(cube_scene(), on_cpu());
    if (GENERATE(true, false)) {
        session.shoot(kAtTheCube);
    } else {
        session.explode_at(kAtTheCube);
    }
    step(session, 60);
    CHECK(position(session, 1).z < -1);
}

TEST_CASE("the cannon uses its oldest ball again") {
    Session session(cube_scene(), on_cpu());
    for (int shot = 0; shot < 70; ++shot) session.shoot({{2.0 * shot, 5, 10}, {0, 0, -1}});
    CHECK(session.frame({}).pose_count == 2 + viewer::Cannon::kMostBalls);
}

TEST_CASE("going on from a moment that was scrubbed back to gives the same bits") {
    Session session(scenes::make(GENERATE("ragdoll", "playground")), on_cpu());
    const auto walk = [&](int steps) {
        for (int done = 0; done < steps; ++done) session.step({.forward = 1});
    };
    walk(90);
    const std::uint64_t hash = session.world().hash();
    session.shoot(kAtTheCube);
    walk(10);
    session.scrub_to(30);
    const viewer::Frame frame = session.frame({});
    CHECK(std::tuple(frame.first_step, frame.step, frame.last_step) == std::tuple(0, 30, 100));
    walk(60);
    CHECK(session.world().hash() == hash);
    CHECK(session.frame({}).last_step == 90);
}

TEST_CASE("a world that is rebuilt on its device, or in another precision, goes on from where the bodies are") {
    Session session(scenes::make("wrecking_ball"), on_cpu());
    Session untouched(scenes::make("wrecking_ball"), on_cpu());
    step(session, 20);
    session.set_device(DeviceKind::Cpu);
    step(session, 20);
    step(untouched, 40);
    CHECK(session.world().hash() == untouched.world().hash());
    session.set_precision(Precision::Double);
    step(session, 20);
    step(untouched, 20);
    CHECK(session.world().precision() == Precision::Double);
    CHECK(length(position(session, 21) - position(untouched, 21)) < 0.05);
}

TEST_CASE("a change of precision keeps a hinge's whole turns, and a reset starts them again") {
    constexpr double kLimit = 10;
    Scene scene = cube_scene();
    scene.bodies[1].def.position = {0, 3, 0};
    const HingeJoint winch{
        .anchor = {0, 3, 0}, .limits = Limits{0, kLimit}, .motor = Motor{.speed = 4, .max_force = 1e5}};
    scene.joints = {{.body_b = 1, .def = winch}};
    Session session(scene, on_cpu());
    const auto check_at_limit = [&] {
        step(session, 240);
        const Vec3 up = rotate(session.world().rotation(session.world().body_at(1)), {0, 1, 0});
        CHECK(length(up - Vec3{0, std::cos(kLimit), std::sin(kLimit)}) < 0.02);
    };
    step(session, 120);
    session.set_precision(Precision::Double);
    step(session, 45);
    CHECK(length(session.world().angular_velocity(session.world().body_at(1))) < 0.1);
    check_at_limit();
    session.reset();
    step(session, 120);
    CHECK_THAT(session.world().joint_state(session.world().joints().at(0)).position, near(8, 0.1));
    check_at_limit();
}

TEST_CASE("the next scene gets the substeps that the user chose, and not those of the last scene") {
    Scene scene = cube_scene();
    scene.substeps = 12;
    Session session(scene, on_cpu());
    const auto next_substeps = [&] { return Session(cube_scene(), session.def()).world().settings().substeps; };
    Settings settings = session.world().settings();
    settings.sleep = false;
    session.set_settings(settings);
    CHECK(next_substeps() == 0);
    settings.substeps = 6;
    session.set_settings(settings);
    CHECK(next_substeps() == 6);
}

TEST_CASE("a frame gives the mass ratio that its scene was made with") {
    CHECK(Session(scenes::make(GENERATE("anvil", "wrecking_ball"), 37), on_cpu()).frame({}).size == 37);
}

TEST_CASE("the energy of a thrown, spinning cube is that on paper") {
    Scene scene = cube_scene();
    scene.bodies[1].def = {.position = {0, 2, 0}, .velocity = {3, 0, 0}, .angular_velocity = {0, 6, 0}};
    const viewer::Energy energy = *Session(scene, on_cpu()).frame({}).energy;
    CHECK_THAT(energy.kinetic, near(1000 * 9 / 2.0 + 1000 / 6.0 * 36 / 2, 0.1));
    CHECK_THAT(energy.potential, near(1000 * 9.81 * 2, 0.1));
}

TEST_CASE("the runner answers while it is busy, and a task that fails leaves the scene running") {
    viewer::Runner runner(std::make_unique<Session>(cube_scene(), on_cpu()), {}, /*paused=*/false);
    std::promise<void> gate;
    runner.post([&](viewer::Playback& /*playback*/) {
        gate.get_future().wait();
        (void)read_scene("no such file.json");
    });
    viewer::News news = runner.news();
    CHECK(news.busy);
    gate.set_value();
    while (!(news = runner.news()).notice) std::this_thread::yield();
    CHECK(news.notice->starts_with("no such file.json"));
    REQUIRE_FALSE(news.frame->paused);
    while (runner.news().frame->step < news.frame->step + 3) std::this_thread::yield();
}

TEST_CASE("a film is shown as it was recorded, in any order, and can't be changed") {
    // The cube rises a metre a step, against gravity. Only the even steps were kept.
    const viewer::Film film{
        10, 16, [](int at) {
            return at % 2 == 1 ? std::vector<BodyState>() : std::vector<BodyState>{{}, {.position = {0, at - 9.5, 0}}};
        }};
    Session session(cube_scene(), on_cpu(), film);
    CHECK(!session.grab(kAtTheCube));
    CHECK(session.frame({}).picked.has_value());
    CHECK_THROWS_AS(session.shoot(kAtTheCube), Error);
    CHECK_THROWS_AS(session.explode_at(kAtTheCube), Error);
    step(session, 3);
    CHECK(position(session, 1).y == 2.5);
    step(session, 9);
    CHECK(session.frame({}).step == 16);
    CHECK(session.frame({}).poses.at(1).position[1] == 6.5);
    session.scrub_to(15);
    CHECK(position(session, 1).y == 4.5);
    session.reset();
    CHECK(position(session, 1).y == 0.5);
    CHECK(session.frame({}).last_step == 16);
}

TEST_CASE("a session goes on from a saved start with its bits, also after a reset") {
    const Scene scene = scenes::make("ragdoll");
    World world(on_cpu());
    std::vector<JointId> joints;
    add_scene(world, scene, &joints);
    for (int done = 0; done < 80; ++done) world.step(scene.time_step);
    Session session(scene, on_cpu(), {}, {world.save(), joints});
    for (int done = 0; done < 10; ++done) world.step(scene.time_step);
    step(session, 10);
    CHECK(session.world().hash() == world.hash());

    session.set_precision(Precision::Double);
    session.reset();
    CHECK(session.world().precision() == Precision::Double);
    CHECK(session.world().joints().size() == joints.size());
    session.set_precision(Precision::Float);
    session.reset();
    step(session, 10);
    CHECK(session.world().hash() == world.hash());
}

TEST_CASE("a saved start with an empty slot can be shot at and change its precision") {
    World world(on_cpu());
    const BodyId removed = world.add_body({.shape = world.add_shape(Box{}), .position = {9, 9, 9}});
    const BodyId cube = add_scene(world, cube_scene()).back();
    world.remove_body(removed);
    world.step(1.0 / 60);
    Session session(cube_scene(), on_cpu(), {}, {world.save(), {}});
    CHECK_THAT(session.action().high.y, near(1, 0.01));
    session.shoot(kAtTheCube);
    step(session, 60);
    const Vec3 struck = session.world().position(cube);
    CHECK(struck.z < -0.1);
    session.set_precision(Precision::Double);
    CHECK(length(position(session, 1) - struck) < 1e-6);
}

TEST_CASE("a session refuses to lose the joints that its scene does not describe") {
    World world(on_cpu());
    const JointId joint = world.add_joint(BallJoint{.body_b = add_scene(world, cube_scene()).back()});
    Session session(cube_scene(), on_cpu(), {}, {world.save(), {joint}});
    CHECK_THROWS_WITH(session.set_precision(Precision::Double), says("don't describe their joints"));
    CHECK(session.world().contains(joint));
}
