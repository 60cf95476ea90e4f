// Sizes and poses at the edge of what the geometry accepts.
#include <algorithm>
#include <cmath>

#include "geometry/contact.hpp"
#include "support/catch.hpp"

using namespace cairn;
using reference::Random;

namespace {

bool is_sound(const Contact& contact) {
    const auto finite = [](const Contact::Point& point) { return std::isfinite(length(point.position) + point.gap); };
    return std::abs(length(contact.normal) - 1) < 1e-4 && std::isfinite(contact.gap) &&
           std::ranges::all_of(contact.points, finite);
}

/// With sides from a micrometre to a thousand kilometres, in any proportion that cooking accepts.
Geometry extreme_shape(Random& random, ShapeKind kind) {
    const auto any_size = [&] { return std::pow(10.0, random.below(13) - 6); };
    const double x = any_size();
    const double y = random.below(2) == 0 ? x : any_size();
    const double z = random.below(2) == 0 ? x : any_size();
    switch (kind) {
        case ShapeKind::Sphere: return Sphere{x};
        case ShapeKind::Capsule: return Capsule{x, random.below(4) == 0 ? 0 : y};
        case ShapeKind::Box: return Box{{x, y, z}};
        case ShapeKind::Cylinder: return Cylinder{x, y};
        case ShapeKind::Hull:
            if (random.below(2) == 0) return random.shape(kind, std::clamp(x, 1e-5, 1e5));
            return Hull{
                triangulate(Box{{x, std::clamp(y, x / 100, x * 100), std::clamp(z, x / 100, x * 100)}}).vertices};
        case ShapeKind::Compound:
        case ShapeKind::Mesh: break;
    }
    const double width = std::clamp(z, x / 1e8, x * 1e8);
    return Mesh{{{-x, 0, 0}, {0, 0, width}, {x, 0, 0}}, {{0, 1, 2}}};
}

/// A rotation that is aligned, nearly aligned or random, and a position that is coincident, touching, inside or very
/// far.
Pose extreme_pose(Random& random, const Vector& a_half, const Vector& b_half) {
    const Vector axis = unit_axis<double>(random.below(3));
    const std::array rotation_vectors{Vector{}, axis * kRightAngle, axis * (kRightAngle / 2), random.direction() * 3,
                                      random.direction() * std::pow(10, random.between(-30, -2))};
    const Vector step{random.below(3) - 1.0, random.below(3) - 1.0, random.below(3) - 1.0};
    const std::array places{Vector{},
                            multiply_each(step, a_half + b_half),
                            multiply_each(step, b_half),
                            multiply_each(random.direction(), a_half + b_half),
                            multiply_each(step, b_half) + random.direction() * length(a_half),
                            random.direction() * std::pow(10, random.between(-40, 9))};
    const Vector place = places[random.below(places.size())];
    return at(place, rotation_vectors[random.below(rotation_vectors.size())]);
}

}  // namespace

TEMPLATE_TEST_CASE("shapes of any size in any pose give finite numbers and a unit normal", "", float, double) {
    Random random(1);
    for (int i = 0; i < 3000; ++i) {
        const Geometry a = extreme_shape(random, ShapeKind(i % 5));
        const Geometry b = extreme_shape(random, ShapeKind(i / 5 % 6));
        const ShapePair<TestType> pair(a, b);
        for (int j = 0; j < 30; ++j) {
            const Pose pose = extreme_pose(random, pair.a.collider.half_extents, pair.b.collider.half_extents);
            const std::array hints{Vector{}, random.direction(), unit_axis<double>(random.below(3))};
            const Contact contact = pair.collide(pose, std::array{0.0, 0.02, 1e6}[j % 3], hints[random.below(3)]);
            if (!is_sound(contact)) FAIL("pair " << i << ", pose " << j);
        }
    }
}

TEMPLATE_TEST_CASE("shapes with one centre, or one inside the other, always get a point to part by", "", float,
                   double) {
    Random random(1);
    for (int i = 0; i < 2500; ++i) {
        CAPTURE(i);
        const Geometry a = random.shape(ShapeKind(i % 5), std::array{0.005, 0.5, 5.0}[random.below(3)]);
        const ShapePair<TestType> pair(a, random.shape(ShapeKind(i / 5 % 5), 0.5));
        const Vector place = random.direction() * (pair.b.collider.inner_radius * random.below(2));
        const Pose pose = i % 3 == 0 ? at(place) : Pose{random.rotation(), place};
        const Contact contact = pair.collide(pose, 0.001, i % 2 == 0 ? Vector{} : random.direction());
        REQUIRE(!contact.points.empty());
        REQUIRE(contact.gap < 0);
        REQUIRE(std::ranges::min(contact.points, {}, &Contact::Point::gap).gap < contact.gap / 2);
    }
}

TEST_CASE("a centimetre shape at the edges and corners of a 200 m box has the reference's gap in float") {
    Random random(1);
    for (int i = 0; i < 1000; ++i) {
        CAPTURE(i);
        const ShapePair<float> pair(random.shape(ShapeKind(i % 5), 0.005), Box{{100, 100, 100}});
        const Vector corner{100, 100, i % 2 == 0 ? 100 : random.between(-100, 100)};
        const double away = random.between(0.002, 0.01);
        // Rounded first, so that the engine and the reference see the same place.
        const Vector3<float> place = vector_cast<float>(corner + abs_each(random.direction()) * away);
        const Pose pose{random.rotation(), vector_cast<double>(place)};
        const Contact contact = pair.collide(pose, 0.02);
        REQUIRE(!contact.points.empty());
        const reference::Solid a(pair.a, pose);
        const reference::Solid b(pair.b, kOrigin);
        REQUIRE(contact.gap > widest_gap(a, b) - 1e-5);
        if (pair.a.collider.kind != ShapeKind::Cylinder) REQUIRE(contact.gap < widest_gap(a, b) + 1e-5);
        const auto [position, gap] = std::ranges::min(contact.points, {}, &Contact::Point::gap);
        REQUIRE_THAT(gap, near(contact.gap, 1e-5));
        REQUIRE_THAT(a.distance(position), near(0, 5e-5));
        REQUIRE_THAT(b.distance(position - contact.normal * gap), near(0, 5e-5));
    }
}

TEMPLATE_TEST_CASE("a box's edge that has sunk into a cylinder's cap gets the least depth", "", float, double) {
    Random random(1);
    for (int i = 0; i < 300; ++i) {
        CAPTURE(i);
        const ShapePair<TestType> pair(random.shape(ShapeKind::Cylinder, 0.005), Box{{100, 100, 100}});
        // The cap faces the edge along z, and leans along it.
        const double angle = random.between(0.2, kRightAngle - 0.2);
        const Vector outward{std::sin(angle), std::cos(angle), 0};
        Pose pose = at({}, {0, 0, -angle}) * at({}, {random.between(-0.3, 0.3), 0, 0});
        const double height = reference::Solid(pair.a, pose).support_value(-outward) - random.between(0.0005, 0.003);
        const Vector aside = cross(outward, Vector{0, 0, 1}) * random.between(-0.002, 0.002);
        pose.position = vector_cast<double>(vector_cast<float>(Vector{100, 100, 0} + outward * height + aside));
        const double gap = widest_gap(reference::Solid(pair.a, pose), reference::Solid(pair.b, kOrigin));
        REQUIRE(pair.collide(pose, 0.02).gap > gap - 1e-5);
    }
}

TEMPLATE_TEST_CASE("any shape on a floor of slivers, 100 m by 0.1 mm, sees only the face's normal and its true gap", "",
                   float, double) {
    Mesh floor;
    for (const double x : {-2.0, 0.0, 1e-4, 2e-4, 3e-4, 2.0}) {
        const auto c = std::uint32_t(floor.vertices.size());
        floor.vertices.insert(floor.vertices.end(), {{x, 0, -50}, {x, 0, 50}});
        if (c > 0) floor.triangles.insert(floor.triangles.end(), {{c - 2, c - 1, c}, {c, c - 1, c + 1}});
    }
    Random random(1);
    for (int i = 0; i < 2000; ++i) {
        CAPTURE(i);
        const double size = i % 2 == 0 ? 0.5 : 0.005;
        const ShapePair<TestType> pair(random.shape(ShapeKind(i % 5), size), floor);
        Pose pose = at({}, kUp * random.between(0, 6));
        if (i % 3 != 0) pose.rotation = random.rotation();
        const double gap = size * random.between(-0.01, 0.01);
        const double height = reference::Solid(pair.a, pose).support_value(-kUp) + gap;
        pose.position = {i % 7 < 3 ? random.between(0, 3e-4) : size * random.between(-1, 1), height,
                         random.between(-40, 40)};
        double least = kHuge<double>;
        for (const Contact& contact : pair.collide_mesh(pose, size / 25)) {
            REQUIRE(length(contact.normal - kUp) == 0);
            for (const Contact::Point& point : contact.points) least = std::min(least, point.gap);
        }
        REQUIRE_THAT(least, near(gap, 1e-3 * size));
    }
}

TEST_CASE("a rock half sunk through a triangle still touches it") {
    Random random(1);
    const Mesh triangle{{{-0.4, 0, -0.3}, {0, 0, 0.5}, {0.4, 0, -0.3}}, {{0, 1, 2}}};
    for (int i = 0; i < 500; ++i) {
        CAPTURE(i);
        const ShapePair<float> pair(random.shape(ShapeKind::Hull, 0.5), triangle);
        const Contact contact = pair.collide({random.rotation(), {0, 0.002, 0}}, 0.02);
        REQUIRE(!contact.points.empty());
        REQUIRE(contact.gap < 0);
    }
}
