#include "helpers.hpp"

namespace cairn::test {
namespace {

TEST_CASE("Vectors and rotations have the usual operators", "[math]") {
    Vec3 v{1, 2, 3};
    CHECK((((v += {3, 2, 1}) -= {0, 2, 4}) *= 3) == Vec3{12, 6, 0});
    CHECK((v /= 2) / 3 == Vec3{2, 1, 0});
    CHECK(lerp(v, {2, 3, 4}, 0.25) == Vec3{5, 3, 1});
    CHECK(normalised(Vec3{0, 3, -4}) == Vec3{0, 0.6, -0.8});
    CHECK(normalised(Vec3{}) == Vec3{});
    CHECK(normalised(Quat{0, 3, 0, 4}) == Quat{0, 0.6, 0, 0.8});

    Quat q = turn(kZ, 90);
    CHECK(distance((q *= turn(kX, 90)) * kZ, kX) < 1e-12);
}

TEST_CASE("slerp turns at a steady rate, the shorter way round", "[math]") {
    const Quat from = turn(kX, 40);
    const double degrees = GENERATE(0.0, 1e-7, 100.0, 179.0, 300.0);
    const double share = GENERATE(0.0, 0.3, 1.0, 1.5);
    const Quat expected = turn(kY, share * (degrees > 180 ? degrees - 360 : degrees)) * from;
    const Quat found = slerp(from, turn(kY, degrees) * from, share);
    for (const Vec3& axis : {kX, kY}) CHECK(distance(found * axis, expected * axis) < 1e-12);
}

}  // namespace
}  // namespace cairn::test
