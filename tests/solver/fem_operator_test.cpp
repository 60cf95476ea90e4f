#include <cstring>

#include "assembled_cube.hpp"
#include "math/rotation.hpp"
#include "soft_block.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"
#include "support/random.hpp"

namespace cairn::test {
namespace {

Point any_point(TestRandom& random, double size) {
    return vector_cast<double>(random.vector(size));
}

double greatest_difference(const Field& a, const Field& b) {
    double most = 0;
    for (std::size_t i = 0; i < a.size(); ++i)
        if (!(length(a[i] - b[i]) <= most)) most = length(a[i] - b[i]);
    return most;
}

double greatest_length(const Field& field) {
    return greatest_difference(field, Field(field.size()));
}

bool have_same_bits(const Field& a, const Field& b) {
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(Point)) == 0;
}

// Its cells are partly filled, and its nodes are moved by up to `disorder` times a cell's size.
SoftBlock jumbled_block(TestRandom& random, Vector3<int> counts, double disorder) {
    SoftBlock block(1e5, random.between(0, 0.49), 0.05, counts);
    for (double& fill : block.fills) fill = random.between(0.1, 1);
    for (Point& position : block.positions) position += any_point(random, disorder * block.cell_size);
    return block;
}

TEST_CASE("For small displacements, the operator is the assembled stiffness matrix", "[fem]") {
    Device device({.kind = DeviceKind::Cpu});
    TestRandom random(GENERATE(range(1, 9)));
    const SoftBlock block = jumbled_block(random, {3, 2, 4}, 1e-7);
    const auto matrix = dense::cube_stiffness(block.youngs_modulus, block.poissons_ratio, block.cell_size);
    Field expected(block.rest.size());
    for (std::size_t cell = 0; cell < block.cells.size(); ++cell) {
        const auto& nodes = block.cells[cell].nodes;
        for (int row = 0; row < 24; ++row) {
            for (int column = 0; column < 24; ++column) {
                const Point moved = block.positions[nodes[column / 3]] - block.rest[nodes[column / 3]];
                expected[nodes[row / 3]] -=
                    unit_axis<double>(row % 3) * (block.fills[cell] * matrix[row][column] * moved[column % 3]);
            }
        }
    }
    CHECK(greatest_difference(block.forces<double>(device), expected) < 1e-5 * greatest_length(expected));
}

TEMPLATE_TEST_CASE("The patch test: a uniform deformation loads only the surface, by the material's stress", "[fem]",
                   float, double) {
    Device device({.kind = DeviceKind::Cpu});
    TestRandom random(GENERATE(range(1, 9)));
    SoftBlock block(1e6, random.between(0, 0.49), 0.25, {4, 4, 4});
    std::array<Point, 3> f;
    for (int i = 0; i < 3; ++i) f[i] = unit_axis<double>(i) + any_point(random, 0.25);
    for (Point& p : block.positions) p = f[0] * p.x + f[1] * p.y + f[2] * p.z;

    // The energy density, with a column of F moved.
    const auto energy = [&](int column, const Point& by) {
        std::array<Point, 3> g = f;
        g[column] += by;
        const auto [lambda, mu] = fem::Elasticity<double>::of(block.youngs_modulus, block.poissons_ratio);
        const double j = dot(g[0], cross(g[1], g[2]));
        return mu / 2 * (dot(g[0], g[0]) + dot(g[1], g[1]) + dot(g[2], g[2])) - mu * std::log(j) +
               lambda / 2 * square(j - 1);
    };
    const Field forces = block.forces<TestType>(device);
    const double tolerance = 1e-4 * greatest_length(forces);
    std::array<Point, 3> on_high_face{};
    for (std::size_t node = 0; node < forces.size(); ++node) {
        const Point& at = block.rest[node];
        if (least_of(at) > 0 && greatest_of(at) < 1) CHECK(length(forces[node]) < tolerance);
        for (int face = 0; face < 3; ++face)
            if (at[face] == 1) on_high_face[face] += forces[node];
    }
    for (int entry = 0; entry < 9; ++entry) {
        const Point nudge = unit_axis<double>(entry % 3) * 1e-5;
        const double stress = (energy(entry / 3, nudge) - energy(entry / 3, -nudge)) / 2e-5;
        CHECK_THAT(on_high_face[entry / 3][entry % 3], near(-stress, tolerance));
    }
}

TEST_CASE("However a solid is deformed, its forces turn with it, and sum to no force and no torque", "[fem]") {
    Device device({.kind = DeviceKind::Cpu});
    TestRandom random(GENERATE(range(1, 9)));
    SoftBlock block = jumbled_block(random, {3, 3, 3}, GENERATE(0.2, 2.0));
    Field forces = block.forces<double>(device);
    const double tolerance = 1e-11 * greatest_length(forces);
    Point net{}, torque{};
    for (std::size_t node = 0; node < forces.size(); ++node) {
        net += forces[node];
        torque += cross(block.positions[node], forces[node]);
    }
    CHECK(length(net) < tolerance);
    CHECK(length(torque) < tolerance);

    const Point axis = normalised(any_point(random, 1)) * 0.8;
    const Quaternion<double> turn{axis.x, axis.y, axis.z, 0.6};
    for (Point& position : block.positions) position = rotate(turn, position) + Point{1, 2, 3};
    for (Point& force : forces) force = rotate(turn, force);
    CHECK(greatest_difference(block.forces<double>(device), forces) < tolerance);
}

TEST_CASE("Elastic forces do no work round a closed path, even through cells that are inside out", "[fem]") {
    Device device({.kind = DeviceKind::Cpu, .threads = 1});
    TestRandom random(GENERATE(range(1, 5)));
    SoftBlock block = jumbled_block(random, {2, 1, 1}, 0);
    Field by_cosine, by_sine;
    for (std::size_t node = 0; node < block.rest.size(); ++node) {
        by_cosine.push_back(any_point(random, block.cell_size));
        by_sine.push_back(any_point(random, block.cell_size));
    }
    double work = 0, effort = 0;
    for (int i = 0; i < 1000; ++i) {
        const double cosine = std::cos(i * kPi<double> / 500), sine = std::sin(i * kPi<double> / 500);
        for (std::size_t node = 0; node < block.rest.size(); ++node)
            block.positions[node] = block.rest[node] + by_cosine[node] * cosine + by_sine[node] * sine;
        const Field forces = block.forces<double>(device);
        double power = 0;
        for (std::size_t node = 0; node < forces.size(); ++node)
            power += dot(forces[node], by_sine[node] * cosine - by_cosine[node] * sine);
        work += power;
        effort += std::abs(power);
    }
    CHECK(std::abs(work) < 1e-5 * effort);
}

template <class Real>
void check_bits_match_one_thread(const DeviceDef& def, Vector3<int> counts) {
    Device device(def), one_thread({.kind = DeviceKind::Cpu, .threads = 1});
    for (const double disorder : {0.1, 1.0}) {
        TestRandom random(1);
        SoftBlock block = jumbled_block(random, counts, disorder);
        block.gravity = {0, -9.81, 0};
        block.is_fixed[0] = true;
        SoftBlock expected = block;
        block.step<Real>(device, 1.0 / 240, 2);
        expected.step<Real>(one_thread, 1.0 / 240, 2);
        CHECK_FALSE(block.unfinished);
        CHECK(block.substeps == expected.substeps);
        CHECK(have_same_bits(block.positions, expected.positions));
        CHECK(have_same_bits(block.forces<Real>(device), expected.forces<Real>(one_thread)));
    }
}

// A shuffled launch takes one cell at a time, without SIMD.
TEMPLATE_TEST_CASE("A soft solid has the same bits with and without SIMD, on any threads", "[fem]", float, double) {
    check_bits_match_one_thread<TestType>({.kind = DeviceKind::Cpu, .threads = 1, .shuffle_seed = 1}, {5, 3, 3});
    check_bits_match_one_thread<TestType>({.kind = DeviceKind::Cpu, .threads = 3}, {9, 7, 7});
}

TEMPLATE_TEST_CASE("GPU: a soft solid has the CPU's bits", "[fem][gpu]", float, double) {
    if (skipped_without_gpu()) return;
    check_bits_match_one_thread<TestType>({.kind = DeviceKind::Cuda}, {3, 3, 3});
    check_bits_match_one_thread<TestType>({.kind = DeviceKind::Cuda}, {21, 17, 13});
}

}  // namespace
}  // namespace cairn::test
