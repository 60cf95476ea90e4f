#include <algorithm>

#include "soft_block.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

namespace cairn::test {
namespace {

constexpr double kFrame = 1.0 / 60;

Point angular_momentum(const SoftBlock& block) {
    const std::vector<double> masses = block.masses();
    Point sum{};
    for (std::size_t i = 0; i < masses.size(); ++i) sum += cross(block.positions[i], block.velocities[i]) * masses[i];
    return sum;
}

// The mean height of the nodes that rest at this x, above where they rest.
double lift_at(const SoftBlock& block, double x) {
    double sum = 0, count = 0;
    for (std::size_t node = 0; node < block.rest.size(); ++node) {
        if (std::abs(block.rest[node].x - x) > 1e-9) continue;
        sum += block.positions[node].y - block.rest[node].y;
        ++count;
    }
    return sum / count;
}

TEMPLATE_TEST_CASE("A cantilever three cells thick sags and rings as theory says", "[fem]", float, double) {
    const double modulus = GENERATE(1e5, 1e9), ratio = GENERATE(0.3, 0.49);
    CAPTURE(modulus, ratio);
    Device device({.kind = DeviceKind::Cpu, .threads = 1});
    SoftBlock beam(modulus, ratio, 0.1 / 3, {30, 3, 3});
    for (std::size_t node = 0; node < beam.rest.size(); ++node) beam.is_fixed[node] = beam.rest[node].x == 0;
    // Euler and Bernoulli's, for a length of 1 m. Gravity is such that it sags by a centimetre.
    const double rigidity = modulus * 1e-4 / 12, mass_per_metre = SoftBlock::kDensity * 0.01, sag = 0.01;
    const double period = 2 * kPi<double> / (3.516 * std::sqrt(rigidity / mass_per_metre));
    beam.gravity.y = -8 * rigidity * sag / mass_per_metre;

    // Let go when level, it swings about its sag. Its time is that between crossings in the same direction.
    std::vector<double> lifts, crossings;
    for (int i = 0; i < 300; ++i) {
        beam.step<TestType>(device, period / 100);
        lifts.push_back(lift_at(beam, 1));
        if (i > 0 && lifts[i - 1] > -sag && lifts[i] <= -sag)
            crossings.push_back(i - (lifts[i] + sag) / (lifts[i] - lifts[i - 1]));
    }
    REQUIRE(crossings.size() == 3);
    double sum = 0;
    const int samples = static_cast<int>(std::lround(crossings[2] - crossings[0]));
    for (int i = 0; i < samples; ++i) sum += lifts[i];
    // The clamp stiffens a beam that is nearly incompressible. This is where direct solves of finer meshes converge.
    const double converged_sag = sag * (ratio < 0.4 ? 1 : 0.985);
    CHECK_THAT(-sum / samples / converged_sag, near(1, 0.03));
    CHECK_THAT(200 / (crossings[2] - crossings[0]), near(1, 0.03));
}

TEMPLATE_TEST_CASE("A tumbling jelly keeps its angular momentum", "[fem]", float, double) {
    Device device({.kind = DeviceKind::Cpu, .threads = 1});
    SoftBlock jelly(1e5, 0.4, 0.05, {6, 4, 2});
    for (std::size_t node = 0; node < jelly.rest.size(); ++node) {
        jelly.positions[node] -= {0.15, 0.1, 0.05};
        jelly.velocities[node] = cross({3, 20, 5}, jelly.positions[node]);
    }
    const Point before = angular_momentum(jelly);
    jelly.step<TestType>(device, kFrame, 600);
    CHECK(length(angular_momentum(jelly) - before) < 1e-3 * length(before));
}

TEMPLATE_TEST_CASE("A cube recovers from being flattened, mirrored, shrunk to a point or scrambled", "[fem]", float,
                   double) {
    Device device({.kind = DeviceKind::Cpu, .threads = 1});
    TestRandom random(GENERATE(range(1, 4)));
    const auto [scale, scatter] =
        GENERATE(table<Point, double>({{{1, 0, 1}, 0.0}, {{1, -1, 1}, 1e-4}, {{0, 0, 0}, 1e-4}, {{0, 0, 0}, 0.1}}));
    SoftBlock cube(1e5, random.between(0, 0.45), 0.05, {3, 3, 3});
    CAPTURE(scale.x, scale.y, scatter, cube.poissons_ratio);
    for (Point& p : cube.positions) p = multiply_each(p, scale) + vector_cast<double>(random.vector(scatter));
    cube.step<TestType>(device, kFrame, 300);
    REQUIRE_FALSE(cube.unfinished);
    for (const fem::Cell& cell : cube.cells) {
        const auto edge = [&](int corner) {
            return cube.positions[cell.nodes[corner]] - cube.positions[cell.nodes[0]];
        };
        CHECK_THAT(dot(edge(1), cross(edge(2), edge(4))) / std::pow(cube.cell_size, 3), near(1, 0.1));
        CHECK_THAT(length(edge(7)) / cube.cell_size, near(std::sqrt(3), 0.1));
    }
}

TEST_CASE("A solid that is too stiff to step, or is not finite, says so and is left as it was", "[fem]") {
    Device device({.kind = DeviceKind::Cpu, .threads = 1});
    const bool is_finite = GENERATE(true, false);
    SoftBlock block(is_finite ? 1e15 : 1e5, 0.3, 0.25, {3, 3, 3});
    block.gravity.y = -9.81;
    if (!is_finite) block.positions.back().x = std::nan("");
    block.step<float>(device, kFrame);
    CHECK(block.unfinished);
    CHECK(block.substeps == 0);
    CHECK(lift_at(block, 0) == 0);
}

}  // namespace
}  // namespace cairn::test
