// What the viewer hands to its renderer, with no window.
#include <algorithm>

#include "played.hpp"
#include "scenes/paint.hpp"
#include "viewer/plot_scale.hpp"
#include "viewer/session.hpp"
#include "viewer/staging.hpp"

using namespace cairn;
using viewer::Session;

namespace {

Session session_of(Scene scene) {
    return {std::move(scene), {.device = DeviceKind::Cpu, .threads = 1}};
}

void advance(Session& session, int steps) {
    for (int done = 0; done < steps; ++done) session.step();
}

}  // namespace

TEST_CASE("each wheel is drawn at its size, standing on the road, unless its chassis is disabled") {
    Scene scene = scenes::make("race_track");
    scene.name = "no pilot";
    scene.bodies[*scene.joints[1].body_a].def.enabled = false;
    Session session = session_of(scene);
    advance(session, 90);
    const viewer::Frame frame = session.frame({});
    REQUIRE(frame.wheels.size() == 24);
    REQUIRE(frame.staging->wheels.size() == 24);
    CHECK(viewer::is_absent(frame.poses[*scene.joints[1].body_a]));
    for (std::size_t wheel = 0; wheel < 24; ++wheel) {
        CHECK_THAT(frame.staging->surfaces[frame.staging->wheels[wheel].surface].bounds.high.x, near(0.33, 1e-6));
        if (wheel / 4 == 1) {
            CHECK(viewer::is_absent(frame.wheels[wheel]));
        } else {
            CHECK_THAT(frame.wheels[wheel].position[1], near(0.1 + 0.33, 0.01));
        }
    }
}

TEST_CASE("a body is drawn only while its pilot has it enabled, through scrubbing and a change of precision") {
    constexpr std::uint32_t kShell = 2;
    Session session = session_of(scenes::make("siege"));
    const auto shows_shell = [&] { return !viewer::is_absent(session.frame({}).poses[kShell]); };
    CHECK_FALSE(shows_shell());
    CHECK_FALSE(session.frame({}).player);
    advance(session, 135);
    CHECK(shows_shell());
    session.scrub_to(60);
    CHECK_FALSE(shows_shell());
    session.scrub_to(135);
    session.set_precision(Precision::Double);
    CHECK(shows_shell());
    session.reset();
    CHECK_FALSE(shows_shell());
}

TEST_CASE("a piloted scene plays the same after scrubbing back and after a reset, and goes on in another precision") {
    Session session = session_of(scenes::make(GENERATE("race_track", "siege", "stroll", "harbour")));
    advance(session, 300);
    const std::uint64_t hash = session.world().hash();
    // Just before the first shell bursts, and as the figure is hit.
    for (const int moment : {147, 261}) {
        session.scrub_to(moment);
        advance(session, 300 - session.frame({}).step);
        CHECK(session.world().hash() == hash);
    }
    session.reset();
    advance(session, 300);
    CHECK(session.world().hash() == hash);
    const World& world = session.world();
    const Vec3 before = world.position(world.bodies().back());
    session.set_precision(Precision::Double);
    advance(session, 1);
    CHECK(length(world.position(world.bodies().back()) - before) < 0.5);
}

TEST_CASE("a height field's materials have a colour each, and its holes have no triangles") {
    const HeightField field{.columns = 5,
                            .heights = std::vector(10, 0.0),
                            .materials = {{}, {}, {.id = scenes::material_paint(0x102030)}},
                            .cell_materials = {0, 1, 2, kHole}};
    const viewer::Surface surface = viewer::make_surface(field, 8);
    REQUIRE(surface.indices.size() == 3 * 6);
    const auto colour = [&](std::size_t corner) { return surface.vertices[surface.indices[corner]].colour; };
    for (std::size_t corner = 0; corner < surface.indices.size(); ++corner)
        CHECK(colour(corner) == colour(corner / 6 * 6));
    CHECK(colour(0) != colour(6));
    CHECK(colour(12) == viewer::Srgb{0x10, 0x20, 0x30});
}

TEST_CASE("water is translucent and air is nearly clear, and the mouse and shots reach through both") {
    Session session =
        session_of({.gravity = {},
                    .shapes = {{"cube", Box{}}, {"tank", Box{{3, 3, 3}}}, {"sky", Box{{8, 8, 8}}}},
                    .bodies = {{.shape = 0, .def = {.density = 5000}},
                               {.shape = 1, .def = {.motion = Motion::Static, .fluid = Fluid{}}},
                               {.shape = 2, .def = {.motion = Motion::Static, .fluid = Fluid{.density = 1.2}}}}});
    const std::vector<viewer::Look> looks = session.frame({}).staging->looks;
    CHECK(looks[1].role == viewer::Role::Fluid);
    CHECK_THAT(looks[1].opacity, near(0.6, 0.2));
    CHECK(looks[2].opacity < 0.05);
    const Ray ray{{0, 0, 10}, {0, 0, -1}};
    REQUIRE(session.grab(ray));
    CHECK(session.frame({}).picked->body.index == 0);
    session.release();
    session.shoot(ray);
    advance(session, 60);
    CHECK(session.world().position(session.world().body_at(0)).z < -0.5);
}

TEST_CASE("a plot's ticks are round, and take in 0 and its values") {
    CHECK(viewer::ticks_for(3, 47, 1) == std::vector<double>{0, 20, 40, 60});
    CHECK(viewer::ticks_for(-1200, 900, 1) == std::vector<double>{-2000, -1000, 0, 1000});
    CHECK(viewer::ticks_for(0, 0, 1) == std::vector<double>{0, 1});
    CHECK(viewer::with_unit(1500, "J") == "1.5 kJ");
    CHECK(viewer::with_unit(0.25, "ms") == "0.25 ms");
    CHECK(viewer::with_unit(-2e6, "") == "-2M");
}
