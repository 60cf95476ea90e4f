// The walk along the pieces of a drive's law, against bisection of the formula at the top of drive_law.hpp.
#include "state/drive_law.hpp"

#include <algorithm>
#include <cmath>

#include "support/catch.hpp"
#include "support/random.hpp"

namespace cairn::test {
namespace {

// Each part is absent from some laws. Speeds often coincide, so that vertical pieces are shared.
template <class Real>
DriveLaw<Real> random_law(TestRandom& random) {
    const auto sometimes = [&] { return random.below(2) == 0; };
    const auto speed = [&] { return Real(sometimes() ? random.below(3) - 1 : random.between(-2, 2)); };
    const auto size = [&] { return Real(std::pow(10, random.between(-2, 1))); };
    DriveLaw<Real> law;
    if (sometimes()) law.least_speed = speed();
    if (sometimes()) law.most_speed = std::max(law.least_speed, speed());
    if (sometimes()) law.constant = Real(random.between(-3, 3));
    if (sometimes()) law.armature = size();
    if (sometimes()) law.friction = size();
    if (sometimes()) {
        law.motor_speed = speed();
        law.motor_most = random.below(4) == 0 ? kHuge<Real> : size();
        law.motor_least = random.below(4) == 0 ? 0 : -law.motor_most;
    }
    if (sometimes()) {
        law.spring_slope = size() * size();
        law.spring = law.spring_slope * speed();
        law.spring_most = sometimes() ? kHuge<Real> : size();
    }
    return law;
}

template <class Real>
double speed_by_bisection(const DriveLaw<Real>& law, const DriveResult<Real>& from, double inertia) {
    const auto impulse_at = [&](double v) {
        return law.constant - law.armature * v +
               std::clamp<double>(law.spring - law.spring_slope * v, -law.spring_most, law.spring_most) +
               (v < law.motor_speed ? law.motor_most : law.motor_least) + (v < 0 ? law.friction : -law.friction);
    };
    double low = std::max<double>(law.least_speed, -1e6);
    double high = std::min<double>(law.most_speed, 1e6);
    for (int halvings = 0; halvings < 80; ++halvings) {
        const double middle = (low + high) / 2;
        (impulse_at(middle) > from.impulse + inertia * (middle - from.speed) ? low : high) = middle;
    }
    return low;
}

}  // namespace

// A result may lie past the end of its piece by the slack in DriveLaw::towards, which sets the tolerance.
TEMPLATE_TEST_CASE("A drive's law meets a body's line where bisection finds that they cross", "", float, double) {
    const double tolerance = std::sqrt(kEpsilon<TestType>) / 2;
    TestRandom random(1);
    int held = 0;
    constexpr int kTrials = 20'000;
    for (int trial = 0; trial < kTrials; ++trial) {
        const DriveLaw<TestType> law = random_law<TestType>(random);
        const DriveResult<TestType> from{TestType(random.between(-4, 4)), TestType(random.between(-3, 3))};
        const auto inertia = TestType(std::pow(10, random.between(-1, 1)));
        DriveResult<TestType> result{};
        const DrivePiece<TestType> piece = law.meet(from, inertia, result);
        held += int(piece.is_held());

        const double speed = speed_by_bisection(law, from, inertia);
        const double impulse = from.impulse + inertia * (speed - from.speed);
        CAPTURE(trial);
        REQUIRE_THAT(result.speed, near(speed, tolerance * (1 + std::abs(speed))));
        REQUIRE_THAT(result.impulse, near(impulse, tolerance * (1 + inertia) * (1 + std::abs(speed))));
        REQUIRE(law.towards(piece, result) == piece);
    }
    CHECK(std::min(held, kTrials - held) > kTrials / 5);
}

}  // namespace cairn::test
