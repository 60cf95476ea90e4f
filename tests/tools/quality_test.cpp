#include "bench/quality.hpp"
#include "support/catch.hpp"
#include "support/vectors.hpp"

namespace cairn::test {
namespace {

TEST_CASE("the benchmark's errors are those of the poses that it is given") {
    Scene scene{.shapes = {{.geometry = Sphere{0.5}}}};
    for (const double x : {0, 1, 5}) scene.bodies.push_back({.def = {.position = {x, 0, 0}}});
    scene.joints.push_back({.body_a = 0, .body_b = 1, .def = BallJoint{.anchor = {0.5, 0, 0}}});
    // The second has come 1 cm nearer and turned half round, and the third has risen.
    const std::vector<Pose> poses{{}, {{0.99, 0, 0}, {0, 1, 0, 0}}, {{5, 2, 0}, {}}};
    CHECK_THAT(bench::overlap_p99(scene, poses), near(0.01, 1e-12));
    CHECK_THAT(bench::greatest_drift(scene, poses), near(2, 1e-12));
    CHECK_THAT(bench::widest_joint_gap(scene, poses), near(0.99, 1e-12));

    scene.bodies[1].def.enabled = false;
    CHECK(bench::overlap_p99(scene, poses) == 0);
    CHECK(bench::widest_joint_gap(scene, poses) == 0);
}

}  // namespace
}  // namespace cairn::test
