// Rays, casts, overlaps and closest points.
#include "helpers.hpp"
#include "support/random.hpp"

namespace cairn::test {
namespace {

/// A solid with a formula for the distance to it, which is negative inside.
struct Solid {
    Geometry geometry;
    double (*gap)(const Vec3&);
};

double box_gap(const Vec3& p, const Vec3& half) {
    const Vec3 d{std::abs(p.x) - half.x, std::abs(p.y) - half.y, std::abs(p.z) - half.z};
    return length({std::max(d.x, 0.0), std::max(d.y, 0.0), std::max(d.z, 0.0)}) +
           std::min(std::max({d.x, d.y, d.z}), 0.0);
}

std::vector<Solid> solids() {
    static constexpr Vec3 kHalf{0.3, 0.8, 0.5};
    const auto box = [](const Vec3& p) { return box_gap(p, kHalf); };
    return {{Sphere{0.7}, [](const Vec3& p) { return length(p) - 0.7; }},
            {Box{kHalf}, box},
            {Capsule{0.4, 0.6}, [](const Vec3& p) { return distance(p, std::clamp(p.y, -0.6, 0.6) * kY) - 0.4; }},
            {Cylinder{0.6, 0.4},
             [](const Vec3& p) {
                 return box_gap({std::hypot(p.x, p.z), p.y, 0}, {0.6, 0.4, 9});
             }},
            {box_hull(kHalf), box},
            {triangulate(Box{kHalf}), box},
            {Compound{{{Sphere{0.4}, {0.8, 0, 0}}, {Box{kHalf}, {-0.5, 0.1, 0}, turn(kX, 30)}}}, [](const Vec3& p) {
                 return std::min(distance(p, 0.8 * kX) - 0.4,
                                 box_gap(unrotate(turn(kX, 30), p - Vec3{-0.5, 0.1, 0}), kHalf));
             }}};
}

Vec3 unit(const Vec3& v) {
    return (1 / length(v)) * v;
}

/// Marches a ball along the line. Empty for a miss, and NaN where it only grazes.
template <class Gap>
std::optional<double> march(const Gap& gap, const Vec3& from, const Vec3& direction, double radius) {
    double gone = 0;
    for (int i = 0; i < 80; ++i) {
        const double left = gap(from + gone * direction) - radius;
        if (left < 1e-7) return gap(from + (gone + 0.02) * direction) - radius < -0.004 ? gone : NAN;
        if ((gone += left) > 20) return {};
    }
    return NAN;
}

TEST_CASE("Queries agree with the distance formula of every kind of solid", "[queries]") {
    TestWorld world;
    const int kind = GENERATE(range(0, 7));
    const Pose pose{GENERATE(1.0, 3e4) * Vec3{1, 2, 3}, turn(unit({1, 2, -1}), 50)};
    const Solid solid = solids()[kind];
    const BodyId body =
        world.add(solid.geometry, {.position = pose.position, .rotation = pose.rotation, .motion = Motion::Static});
    const ShapeId ball = world.add_shape(Sphere{0.2});
    const auto gap = [&](const Vec3& p) { return solid.gap(unrotate(pose.rotation, p - pose.position)); };
    TestRandom random(kind);
    for (int i = 0; i < 300; ++i) {
        CAPTURE(kind, pose.position.x, i);
        const Vec3 away = unit(random.vector());
        const Vec3 from = pose.position + random.between(1.8, 5) * away;
        const Vec3 direction = unit(pose.position + random.vector(0.9) - from);
        for (const double radius : {0.0, 0.2}) {
            CAPTURE(radius);
            const std::optional<double> expected = march(gap, from, direction, radius);
            if (expected && std::isnan(*expected)) continue;
            const auto hit =
                radius == 0 ? world.cast_ray({from, 3 * direction}) : world.cast_shape({ball, {from}, 3 * direction});
            REQUIRE(hit.has_value() == expected.has_value());
            if (!hit) continue;
            REQUIRE(hit->body == body);
            REQUIRE_THAT(hit->distance, near(*expected, 5e-4));
            REQUIRE_THAT(gap(hit->point), near(0, 5e-4));
            REQUIRE_THAT(gap(hit->point + 0.01 * hit->normal), near(0.01, 5e-4));
        }
        const std::optional<Hit> closest = world.closest_point(from, 10);
        REQUIRE(closest);
        REQUIRE_THAT(closest->distance, near(gap(from), 5e-4));
        REQUIRE_THAT(distance(closest->point, from), near(gap(from), 5e-4));
        REQUIRE_THAT(gap(closest->point), near(0, 5e-4));
        REQUIRE(!world.closest_point(from, gap(from) - 0.002));
        REQUIRE(!world.overlap(ball, {from}, {}, gap(from) - 0.198).empty());
        REQUIRE(world.overlap(ball, {from}, {}, gap(from) - 0.202).empty());
    }
}

TEST_CASE("A large ball that only just clears a face is found to touch its edge", "[queries]") {
    TestWorld world;
    world.add_static(GENERATE(Geometry{Box{}}, box_hull({0.5, 0.5, 0.5}), triangulate(Box{})));
    const ShapeId ball = world.add_shape(Sphere{2});
    const double past = GENERATE(0.002, 0.008, 0.05);
    CAPTURE(past);
    const Vec3 edge{0.5, 0.5, 0.1};
    const Hit hit = world.cast_shape({ball, {edge + Vec3{past, 3, 0}}, -kY}).value();
    CHECK(distance(hit.point, edge) < 1e-4);
    CHECK_THAT(hit.distance, near(3 - std::sqrt(4 - past * past), 3e-4));
    CHECK(distance(world.overlap(ball, {edge + Vec3{past, 1.99, 0}}).at(0).point, edge) < 1e-4);
}

TEST_CASE("A query that starts inside a solid finds it at once", "[queries]") {
    TestWorld world;
    const Solid solid = solids()[GENERATE(range(0, 5))];
    world.add(solid.geometry);
    const Vec3 point{0.2, 0.1, 0.05};
    CHECK(world.cast_ray({point, kX}).value().distance == 0);
    CHECK_THAT(world.closest_point(point, 0).value().distance, near(solid.gap(point), 1e-3));
    const ShapeId ball = world.add_shape(Sphere{0.1});
    const Hit inside = world.overlap(ball, {point}).at(0);
    CHECK_THAT(inside.distance, near(solid.gap(point) - 0.1, 1e-3));
    CHECK(world.cast_shape({ball, {point}, -inside.normal}).value().distance == 0);
    CHECK(!world.cast_shape({ball, {point}, inside.normal}));
}

TEST_CASE("Any shape cast at any ground stops at its own height over faces and edges and corners", "[queries]") {
    TestWorld world;
    const int ground = GENERATE(0, 1, 2);
    if (ground == 0) world.add_static(grid_mesh(16));
    if (ground == 1) world.add_static(HeightField{17, std::vector<double>(289)}, {-8, 0, -8});
    if (ground == 2) world.add_static(Plane{});
    const std::vector<Geometry> probes{Sphere{0.25},      Box{{0.4, 0.25, 0.7}},      Capsule{0.1, 0.15},
                                       Cylinder{1, 0.25}, box_hull({0.1, 0.25, 0.1}), dumbbell()};
    for (std::size_t probe = 0; probe < probes.size(); ++probe) {
        const ShapeId shape = world.add_shape(probes[probe]);
        for (int i = 0; i < 50; ++i) {
            CAPTURE(ground, probe, i);
            const Vec3 at{0.25 * (i % 5), 0.25, 0.25 * (i / 5 % 5)};
            const Vec3 direction = i < 25 ? -kY : unit({2, -1, 1});
            const auto hit = world.cast_shape({shape, {at - 3 * direction}, direction});
            REQUIRE(hit);
            REQUIRE_THAT(hit->distance, near(3, 1e-3));
            REQUIRE(distance(hit->normal, kY) < 0.02);
            REQUIRE_THAT(hit->point.y, near(0, 1e-3));
            REQUIRE(!world.cast_shape({shape, {at + 0.002 * kY}, heading(45 * i), 4}));
            REQUIRE(!world.cast_shape({shape, {at}, heading(45 * i), 4}));
            REQUIRE_THAT(world.cast_ray({at - 0.25 * kY - 3 * direction, direction}).value().distance, near(3, 1e-4));
            REQUIRE_THAT(world.closest_point(at, 1).value().distance, near(0.25, 1e-4));
        }
    }
}

TEST_CASE("Rays hit both sides of a mesh and casts only the front", "[queries]") {
    TestWorld world;
    world.add_static(grid_mesh(2));
    const Hit hit = world.cast_ray({{0.8, -2, 0.7}, kY}).value();
    CHECK(hit.part == 7);
    CHECK(distance(hit.normal, -kY) < 1e-6);
    CHECK(!world.cast_shape({world.add_shape(Sphere{0.1}), {{0.8, -2, 0.7}}, kY}));
}

TEST_CASE("Every way of casting a ray into a moving crowd agrees with the formula for spheres", "[queries]") {
    TestWorld world(kWeightless);
    TestRandom random(3);
    const ShapeId shape = world.add_shape(Sphere{0.5});
    const auto spawn = [&] {
        return world.add_body(
            {.shape = shape, .position = random.vector(6), .motion = Motion::Kinematic, .velocity = random.vector(9)});
    };
    std::vector<BodyId> bodies(200);
    std::ranges::generate(bodies, spawn);
    for (int round = 0; round < 24; ++round) {
        if (round % 3 != 0) world.step(kTimeStep);
        static_cast<void>(world.cast_ray({}));
        for (int edits = round % 4 * 15; edits > 0; --edits) {
            world.teleport(bodies[random.below(200)], {random.vector(6)});
            world.remove_body(std::exchange(bodies[random.below(200)], spawn()));
        }
        std::vector<PackedRay> rays;
        std::vector<std::optional<Hit>> singles;
        for (int i = 0; i < 20; ++i) {
            const auto coordinate = [&] { return float(random.between(-6, 6)); };
            rays.push_back({{coordinate(), coordinate(), coordinate()}, 9, {coordinate(), coordinate(), coordinate()}});
            const auto wide = [](const std::array<float, 3>& v) { return Vec3{v[0], v[1], v[2]}; };
            const Ray ray{wide(rays[i].origin), wide(rays[i].direction), 9};
            std::vector<std::pair<double, BodyId>> expected;
            for (const BodyId body : bodies) {
                const Vec3 to = world.position(body) - ray.origin;
                const double along = dot(to, unit(ray.direction));
                const double half_chord = std::sqrt(0.25 - dot(to, to) + along * along);
                if (along + half_chord >= 0 && along - half_chord <= 9)
                    expected.emplace_back(std::max(along - half_chord, 0.0), body);
            }
            std::ranges::sort(expected);
            const std::vector<Hit> all = world.cast_ray_all(ray);
            REQUIRE(all.size() == expected.size());
            for (std::size_t k = 0; k < all.size(); ++k) {
                REQUIRE(all[k].body == expected[k].second);
                REQUIRE_THAT(all[k].distance, near(expected[k].first, 1e-4));
            }
            singles.push_back(world.cast_ray(ray));
            REQUIRE(world.cast_ray_any(ray) == !all.empty());
            REQUIRE(singles[i].value_or(Hit{}).body == (all.empty() ? BodyId{} : all[0].body));
        }
        std::vector<PackedHit> hits(rays.size());
        world.cast_rays(rays, hits);
        for (std::size_t i = 0; i < hits.size(); ++i) {
            REQUIRE(hits[i].body == (singles[i] ? int(singles[i]->body.index) : -1));
            if (singles[i]) REQUIRE_THAT(hits[i].distance, near(singles[i]->distance, 1e-5));
        }
    }
}

TEST_CASE("A filter picks bodies by layer and motion and name in every query", "[queries]") {
    TestWorld world;
    CHECK(!world.cast_ray({}));
    CHECK(!world.closest_point({}, kUnlimited));
    const BodyId sensor = world.add(Box{}, {.position = 2 * kX, .motion = Motion::Static, .sensor = true});
    const BodyId wall = world.add_static(Box{}, 4 * kX);
    const BodyId door = world.add(Box{}, {.position = 6 * kX, .motion = Motion::Kinematic});
    const BodyId crate = world.add(Box{}, {.position = 8 * kX, .layers = 6});
    const ShapeId ball = world.add_shape(Sphere{0.1});
    const auto check_finds = [&](const Filter& filter, BodyId body) {
        CHECK(world.cast_ray({{}, kX}, filter).value().body == body);
        CHECK(world.cast_shape({ball, {}, kX}, filter).value().body == body);
        CHECK(world.closest_point({}, 20, filter).value().body == body);
        CHECK(world.overlap(ball, {}, filter, 20).at(0).body == body);
        std::array<PackedHit, 1> hits;
        world.cast_rays(std::array{PackedRay{.direction = {1, 0, 0}}}, hits, filter);
        CHECK(hits[0].body == int(body.index));
    };
    check_finds({}, wall);
    check_finds({.sensors = true}, sensor);
    check_finds({.ignore = wall}, door);
    check_finds({.statics = false, .kinematics = false}, crate);
    check_finds({.mask = 4}, crate);
    change(world, door, [](BodyDef& def) { def.layers = 4; });
    check_finds({.mask = 4}, door);
    change(world, wall, [&](BodyDef& def) { def.shape = world.add_shape(Sphere{1}); });
    CHECK_THAT(world.cast_ray({{}, kX}).value().distance, near(3, 1e-5));
}

TEST_CASE("A ray of a batch that is not valid hits nothing", "[queries]") {
    TestWorld world;
    world.add_floor();
    const std::vector<PackedRay> rays{{{0, 1, 0}},
                                      {{NAN, 1, 0}},
                                      {{0, 1, 0}, 9, {}},
                                      {{0, 1, 0}, NAN},
                                      {{0, 1, 0}, -1},
                                      {{0, 1, 0}, 9, {0, -INFINITY, 0}},
                                      {{0, 1, 0}, 9, {0, -1, 0}, 0}};
    std::vector<PackedHit> hits(rays.size());
    world.cast_rays(rays, hits);
    for (std::size_t i = 0; i < hits.size(); ++i) CHECK(hits[i].body == (i == 0 ? 0 : -1));
}

TEST_CASE("A filter's own test has the last word in every query on the host", "[queries]") {
    TestWorld world;
    const BodyId near_one = world.add(Sphere{0.5}, {.position = 2 * kX, .user_data = 1});
    const BodyId far_one = world.add(Sphere{0.5}, {.position = 4 * kX});
    const ShapeId probe = world.add_shape(Sphere{0.1});
    const Filter filter{.accept = [&](BodyId body) { return world.user_data(body) == 0; }};
    CHECK(world.cast_ray({{}, kX}).value().body == near_one);
    CHECK(world.cast_ray({{}, kX}, filter).value().body == far_one);
    CHECK_FALSE(world.cast_ray_any({{}, kX, 3}, filter));
    CHECK(world.cast_ray_all({{}, kX}, filter).size() == 1);
    CHECK(world.cast_shape({probe, {}, kX}, filter).value().body == far_one);
    CHECK(world.overlap(probe, {2 * kX}, filter).empty());
    CHECK(world.closest_point({}, 10, filter).value().body == far_one);
    const std::vector<PackedRay> rays(1);
    std::vector<PackedHit> hits(1);
    CHECK_THROWS_WITH(world.cast_rays(rays, hits, filter), says("filter.accept"));
}

}  // namespace
}  // namespace cairn::test
