// Queries over rough ground and long distances.
#include "helpers.hpp"
#include "support/random.hpp"

namespace cairn::test {
namespace {

Mesh rough_ground(double roughness, unsigned seed = 0) {
    TestRandom random(seed + 1);
    Mesh mesh = grid_mesh(10);
    for (Vec3& vertex : mesh.vertices) vertex.y = random.between(-roughness, roughness);
    return mesh;
}

double distance_to(const Mesh& mesh, const Vec3& point) {
    double least = kUnlimited;
    for (const auto& corners : mesh.triangles) {
        const auto corner = [&](int i) { return mesh.vertices[corners[i % 3]]; };
        if (distance(corner(0), point) > least + 3) continue;
        const Vec3 normal = cross(corner(1) - corner(0), corner(2) - corner(0));
        bool over = true;
        for (int i = 0; i < 3; ++i) {
            const Vec3 edge = corner(i + 1) - corner(i);
            const Vec3 offset = point - corner(i);
            over = over && dot(cross(edge, offset), normal) >= 0;
            least = std::min(least, distance(offset, std::clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0) * edge));
        }
        if (over) least = std::min(least, std::abs(dot(point - corner(0), normal)) / length(normal));
    }
    return least;
}

TEST_CASE("Over rough ground a ball's queries agree with trying every triangle", "[queries]") {
    TestWorld world;
    const double roughness = GENERATE(0.01, 0.1, 0.6);
    const Mesh mesh = rough_ground(roughness);
    world.add_static(mesh);
    const ShapeId ball = world.add_shape(Sphere{0.3});
    TestRandom random(2);
    for (int i = 0; i < 300; ++i) {
        CAPTURE(roughness, i);
        const Vec3 from = random.vector(1) + 2.2 * kY;
        const double gap = distance_to(mesh, from);
        CHECK_THAT(world.closest_point(from, 9).value().distance, near(gap, 1e-3));
        CHECK(!world.overlap(ball, {from}, {}, gap - 0.298).empty());
        Vec3 direction = random.vector(0.5) - kY;
        direction = (1 / length(direction)) * direction;
        const Hit hit = world.cast_shape({ball, {from}, direction}).value();
        CHECK_THAT(distance_to(mesh, from + hit.distance * direction), near(0.3, 1e-3));
        CHECK_THAT(distance_to(mesh, hit.point), near(0, 1e-3));
        const Vec3 vertex = mesh.vertices[36 + 11 * (i % 5) + i / 5 % 5];
        CHECK(world.cast_ray({vertex - 3 * direction, direction}).value().distance < 3.001);
    }
}

TEST_CASE("A cast of any shape stops where it touches and does not overlap", "[queries]") {
    TestWorld world;
    // Among their casts, these have ones that graze a ridge, a capsule's side, and a box's edge with a corner.
    const unsigned seed = GENERATE(0U, 22000U, 38000U, 34000U);
    const std::vector<Geometry> shapes{Box{{0.4, 0.1, 0.7}},      Capsule{0.2, 0.5}, Cylinder{0.5, 0.2},
                                       box_hull({0.3, 0.2, 0.5}), dumbbell(),        rough_ground(0.05, seed),
                                       rough_ground(0.5, seed)};
    const int target = GENERATE(range(0, 7));
    world.add_static(shapes[target]);
    TestRandom random(seed + target);
    for (int probe = 0; probe < 5; ++probe) {
        const ShapeId shape = world.add_shape(shapes[probe]);
        for (int i = 0; i < 200; ++i) {
            CAPTURE(seed, target, probe, i);
            const Pose from{random.vector(2) + 5 * kY, random.rotation()};
            Vec3 direction = random.vector(0.8) - from.position;
            direction = (1 / length(direction)) * direction;
            const std::optional<Hit> hit = world.cast_shape({shape, from, direction});
            const auto least_gap = [&](double gone) {
                double least = 1;
                for (const Hit& h : world.overlap(shape, {from.position + gone * direction, from.rotation}, {}, 0.01))
                    least = std::min(least, h.distance);
                return least;
            };
            if (hit) CHECK_THAT(least_gap(hit->distance), near(0, 1e-3));
            double least = 1;
            for (int k = 0; k < 30; ++k) least = std::min(least, least_gap((hit ? hit->distance : 8) - 0.15 * k));
            CHECK(least > -1e-3);
        }
    }
}

TEST_CASE("Queries from 20 km away are right to a centimetre", "[queries]") {
    TestWorld world;
    const Geometry shape = GENERATE(Geometry{Sphere{}}, Box{}, Capsule{}, Cylinder{}, box_hull({0.5, 0.5, 0.5}),
                                    triangulate(Box{}), Compound{{{Box{}}}});
    CAPTURE(shape.index());
    world.add_static(shape);
    const Vec3 from = 2e4 * kX;
    CHECK_THAT(world.cast_ray({from, -kX}).value().point.x, near(0.5, 0.01));
    CHECK(!world.cast_ray({from + 0.51 * kZ, -kX}));
    CHECK_THAT(world.cast_shape({world.add_shape(Sphere{0.1}), {from}, -kX}).value().distance, near(2e4 - 0.6, 0.01));
    CHECK_THAT(world.closest_point(from, kUnlimited).value().point.x, near(0.5, 0.01));
}

TEST_CASE("Queries find a tilted plane 100 km out to a millimetre", "[queries]") {
    TestWorld world;
    const Quat tilt = GENERATE(Quat{}, turn(kZ, 10));
    CAPTURE(tilt.z);
    const BodyId plane = world.add(Plane{}, {.rotation = tilt, .motion = Motion::Static});
    const Vec3 up = rotate(world.rotation(plane), kY);
    const Vec3 from = world.pose(plane) * Vec3{1e5, 2, -3e4};
    CHECK_THAT(world.cast_ray({from, -up}).value().distance, near(2, 1e-3));
    CHECK_THAT(world.closest_point(from, 9).value().distance, near(2, 1e-3));
    CHECK_THAT(world.cast_shape({world.add_shape(Box{}), {from, tilt}, -up}).value().distance, near(1.5, 1e-3));
}

TEST_CASE("A ray through a compound or a closed mesh has a hit for each part", "[queries]") {
    TestWorld world;
    world.add_static(dumbbell());
    world.add_static(triangulate(Box{}), -5 * kX);
    const std::vector<Hit> hits = world.cast_ray_all({{9, 0.1, 0.2}, -kX});
    REQUIRE(hits.size() == 4);
    CHECK((hits[0].part == 1 && hits[1].part == 0));
    for (int i = 0; i < 4; ++i) CHECK_THAT(hits[i].point.x, near(std::array{1.25, -0.75, -4.5, -5.5}[i], 1e-5));
}

}  // namespace
}  // namespace cairn::test
