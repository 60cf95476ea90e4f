// The files in assets/scenes do what their comments say.
#include <algorithm>
#include <cairn/scene_file.hpp>

#include "played.hpp"

using namespace cairn;

namespace {

Scene example(const std::string& name) {
    return read_scene(CAIRN_SOURCE_DIR "/assets/scenes/" + name + ".json");
}

}  // namespace

TEST_CASE("the example catapult knocks the top crate off its stack") {
    Played run(example("catapult"));
    run.finish();
    CHECK(run.moved(run.bodies.back()) > 1);
}

TEST_CASE("the example piston's stroke is twice its crank's throw") {
    Played run(example("piston"));
    double stroke = 0;
    for (int step = 0; step < 120; ++step) {
        run.step(1);
        stroke = std::max(stroke, run.moved(run.bodies.back()));
    }
    CHECK_THAT(stroke, near(2 * 0.5, 0.01));
}

TEST_CASE("in the example race the box beats the ball, and the ball beats the cylinder") {
    Played run(example("race"));
    run.step(120);
    const auto distance = [&](int body) { return run.moved(run.bodies[body]); };
    CHECK(distance(4) > distance(2));
    CHECK(distance(2) > distance(3));
}
