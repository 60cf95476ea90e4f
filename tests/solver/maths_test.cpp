#include <cmath>

#include "math/functions.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

using namespace cairn;

TEMPLATE_TEST_CASE("The portable functions agree with the C library's to a few roundings", "", float, double) {
    constexpr double kRounding = kEpsilon<TestType>;
    TestRandom random(1);
    for (int i = 0; i < 10'000; ++i) {
        const auto x = TestType(random.between(-7, 7));
        const auto y = TestType(random.between(-7, 7));
        CAPTURE(x, y);
        REQUIRE_THAT(sine_cosine(x).sine, near(std::sin(double(x)), 4 * kRounding));
        REQUIRE_THAT(sine_cosine(x).cosine, near(std::cos(double(x)), 4 * kRounding));
        REQUIRE_THAT(arctangent(y, x), near(std::atan2(double(y), double(x)), 4 * kRounding));
        REQUIRE_THAT(decay(cairn::abs(x)), near(std::exp(-std::abs(double(x))), 4 * kRounding));
    }
}

TEST_CASE("A rotation is the same as a quaternion and as a matrix") {
    TestRandom random(2);
    for (int i = 0; i < 1000; ++i) {
        const Quaternion<double> q = normalised(quaternion_cast<double>(random.rotation()));
        const Vector3<double> v = vector_cast<double>(random.vector());
        REQUIRE(length(to_matrix(q) * v - rotate(q, v)) < 1e-14);
        REQUIRE(length(rotate(to_quaternion(to_matrix(q)), v) - rotate(q, v)) < 1e-14);
    }
    CHECK(length(rotate(rotation_by<double>({0, 0, kPi<double> / 2}), {1, 0, 0}) - Vector3<double>{0, 1, 0}) < 1e-15);
}
