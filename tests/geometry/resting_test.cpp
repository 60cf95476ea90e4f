// Shapes that lie flat on each other: the patch must be wide, and must hold still.
#include <algorithm>
#include <cmath>

#include "geometry/contact.hpp"
#include "support/catch.hpp"

using namespace cairn;
using reference::Random;

namespace {

double polygon_area(const Contact& contact) {
    const auto p = [&](int i) { return contact.points[i].position; };
    const auto diagonals = [&](int a, int b, int c, int d) { return length(cross(p(a) - p(b), p(c) - p(d))) / 2; };
    return std::max({diagonals(0, 1, 2, 3), diagonals(0, 2, 1, 3), diagonals(0, 3, 1, 2)});
}

/// A level square with its top at y = 0.5, as each kind of shape that can be a floor.
std::vector<Geometry> floors(double half_width) {
    const Box slab{{half_width, 0.5, half_width}};
    return {slab, Hull{triangulate(slab).vertices}, triangulate(slab)};
}

/// The points of all the patches between a and b, each of which must have a level normal.
template <class Real>
std::vector<Contact::Point> supports(const ShapePair<Real>& pair, const Pose& pose, double margin, const Vector& hint) {
    const bool on_mesh = pair.b.collider.kind == ShapeKind::Mesh;
    std::vector<Contact::Point> points;
    for (const Contact& contact :
         on_mesh ? pair.collide_mesh(pose, margin) : std::vector{pair.collide(pose, margin, hint)}) {
        REQUIRE(length(contact.normal - kUp) < 1e-6);
        points.insert(points.end(), contact.points.begin(), contact.points.end());
    }
    return points;
}

/// The greatest projection of the points on a direction, measured from `centre`.
double support_value(const std::vector<Contact::Point>& points, const Vector& centre, const Vector& direction) {
    double most = -kHuge<double>;
    for (const Contact::Point& point : points) most = std::max(most, dot(point.position - centre, direction));
    return most;
}

}  // namespace

TEMPLATE_TEST_CASE("a shape with a flat base is held on all sides of its centre, on any floor and at any scale", "",
                   float, double) {
    Random random(1);
    for (const double size : {0.005, 0.5}) {
        const Box cube{{size, size, size}};
        const Cylinder drum{size, size};
        for (const Geometry& shape : {Geometry(cube), Geometry(Hull{triangulate(cube).vertices}), Geometry(drum),
                                      Geometry(Hull{triangulate(drum, 48).vertices})}) {
            for (const Geometry& floor : floors(100)) {
                const ShapePair<TestType> pair(shape, floor);
                for (int i = 0; i < 40; ++i) {
                    CAPTURE(size, shape.index(), floor.index(), i);
                    // Half of the places are on a diagonal, where a mesh has its seam.
                    const double x = random.between(-90, 90);
                    const double z =
                        i % 2 == 0 ? random.between(-90, 90) : x * (i % 4 - 2) + size * random.between(-1, 1);
                    const Vector centre{x, 0.5 + size * random.between(0.998, 1.002), z};
                    const Pose pose =
                        at(centre, kUp * random.between(0, 6)) * at({}, random.direction() * 1e-4) * pair.a.frame;
                    const auto points = supports(pair, pose, size / 25, kUp * random.below(2));
                    for (int angle = 0; angle < 12; ++angle) {
                        REQUIRE(support_value(points, centre, {std::cos(angle), 0, std::sin(angle)}) > 0.35 * size);
                    }
                    for (const auto& point : points) REQUIRE_THAT(point.gap, near(centre.y - 0.5 - size, 3e-4 * size));
                }
            }
        }
    }
}

TEMPLATE_TEST_CASE("a capsule or a cylinder lying on any floor is held at both ends, straight under its axis", "",
                   float, double) {
    Random random(1);
    for (const Geometry& shape : {Geometry(Capsule{0.2, 0.5}), Geometry(Cylinder{0.2, 0.5})}) {
        for (const Geometry& floor : floors(2)) {
            const ShapePair<TestType> pair(shape, floor);
            for (int i = 0; i < 100; ++i) {
                CAPTURE(shape.index(), floor.index(), i);
                const Vector centre{random.between(-1, 1), 0.7 + random.between(-1e-3, 1e-3), random.between(-1, 1)};
                const Pose pose = at(centre, kUp * random.between(0, 6)) *
                                  at({}, {kRightAngle + random.between(-1e-4, 1e-4), 0, 0}) *
                                  at({}, kUp * random.between(0, 6));
                const Vector axis = rotate(pose.rotation, kUp);
                const auto points = supports(pair, pose, 0.02, kUp * random.below(2));
                for (const double side : {-1.0, 1.0}) {
                    REQUIRE_THAT(support_value(points, centre, axis * side), near(0.5, 1e-4));
                    REQUIRE_THAT(support_value(points, centre, cross(axis, kUp) * side), near(0, 1e-5));
                }
            }
        }
    }
}

TEST_CASE("a rock on any of its faces is held at that face's corners") {
    Random random(1);
    for (int i = 0; i < 20; ++i) {
        const Geometry rock = random.shape(ShapeKind::Hull, 0.5);
        for (const Geometry& floor : floors(2)) {
            const ShapePair<float> pair(rock, floor);
            for (const Polyhedron::Face& face : pair.a.hull.faces) {
                CAPTURE(i, floor.index(), face.corners);
                // Either of two faces that are nearly in one plane may stand for both.
                const auto is_level = [&](const auto& other) { return length(other.normal - face.normal) < 0.002; };
                if (std::ranges::count_if(pair.a.hull.faces, is_level) > 1) continue;
                const Vector axis = cross(face.normal, -kUp);
                const Pose pose{normalised(Quaternion<double>{axis.x, axis.y, axis.z, 1 - face.normal.y}),
                                {random.between(-1, 1), 0.499 + face.offset, random.between(-1, 1)}};
                const auto points = supports(pair, pose, 0.002, kUp);
                for (const int corner : face.corners) {
                    const Vector place = pose * pair.a.hull.vertices[corner];
                    const Vector outward = normalised(place - pose.position + kUp * face.offset);
                    REQUIRE(support_value(points, place, outward) > -0.01);
                }
            }
        }
    }
}

TEST_CASE("a die on a floor kilometres wide is exact in float") {
    const Box floor{{5000, 2, 5000}};
    const Box die{{0.005, 0.005, 0.005}};
    const Pose pose = at({4321, 2 + 0x1p-8, -3210}, {0, 0.3, 0});
    for (const Geometry& a :
         {Geometry(die), Geometry(Hull{triangulate(die).vertices}), Geometry(Cylinder{0.005, 0.005})}) {
        for (const Geometry& b :
             {Geometry(floor), Geometry(Hull{triangulate(floor).vertices}), Geometry(triangulate(floor))}) {
            CAPTURE(a.index(), b.index());
            const ShapePair<float> pair(a, b);
            const Contact contact = b.index() == 5 ? pair.collide_mesh(pose, 0.001).at(0) : pair.collide(pose, 0.001);
            REQUIRE(contact.on_face_of_b);
            REQUIRE(length(contact.normal - kUp) == 0);
            REQUIRE(contact.points.size() == 4);
            for (const Contact::Point& point : contact.points) REQUIRE_THAT(point.gap, near(0x1p-8 - 0.005, 1e-8));
        }
    }
}

TEST_CASE("a die over the edge of a huge floor is held only where the floor is") {
    const Contact contact =
        ShapePair<float>(Box{{0.005, 0.005, 0.005}}, Box{{4096, 2, 4096}}).collide(at({4096, 2.0049, 100}), 0.001);
    REQUIRE(contact.on_face_of_b);
    REQUIRE(contact.points.size() == 4);
    REQUIRE_THAT(polygon_area(contact), near(0.005 * 0.01, 1e-8));
}

TEMPLATE_TEST_CASE("cubes stacked in line or at an angle touch at four points that span the overlap", "", float,
                   double) {
    const Geometry hull = Hull{triangulate(Box{}).vertices};
    for (const Geometry& shape : {Geometry(Box{}), hull}) {
        const ShapePair<TestType> pair(shape, shape);
        for (const double height : {0.999, 1.0, 1.001}) {
            for (const double angle : {0.0, 1e-6, 1e-5, 1e-4, 1e-3, kRightAngle / 2}) {
                CAPTURE(shape.index(), height, angle);
                const Contact contact = pair.collide(at({0, height, 0}, {0, angle, 0}), 0.02);
                REQUIRE(contact.on_face_of_b);
                REQUIRE(length(contact.normal - kUp) == 0);
                REQUIRE(contact.points.size() == 4);
                REQUIRE_THAT(polygon_area(contact), near(angle < 0.1 ? 1 : 2 - std::sqrt(2), 2e-3));
            }
        }
    }
}

TEST_CASE("the points of a resting contact do not flicker") {
    Random random(1);
    for (const Geometry& shape : {Geometry(Box{}), Geometry(Cylinder{})}) {
        const ShapePair<float> pair(shape, shape);
        const Contact first = pair.collide(at({0, 0.999, 0}, {0, 0.35, 0}), 0.02);
        for (int i = 0; i < 200; ++i) {
            const Pose pose =
                at(Vector{0, 0.999, 0} + random.direction() * 1e-5, Vector{0, 0.35, 0} + random.direction() * 1e-5);
            const Contact contact = pair.collide(pose, 0.02, first.normal);
            REQUIRE(contact.points.size() == 4);
            for (const Contact::Point& point : contact.points) {
                REQUIRE(std::ranges::any_of(
                    first.points, [&](const auto& old) { return length(old.position - point.position) < 1e-3; }));
            }
        }
    }
}

TEMPLATE_TEST_CASE("a cylinder stands on four points and rolls on two that are straight under its axis", "", float,
                   double) {
    const ShapePair<TestType> pair(Cylinder{0.5, 0.3}, Box{{100, 2, 100}});
    const Contact standing = pair.collide(at({3, 2.3, 4}), 0.02);
    REQUIRE(standing.points.size() == 4);
    REQUIRE_THAT(polygon_area(standing), near(0.5, 1e-5));
    for (double roll = 0; roll < 7; roll += 0.1) {
        const Contact lying = pair.collide(at({3, 2.5, 4}, {kRightAngle, 0, 0}) * at({}, {0, roll, 0}), 0.02);
        REQUIRE(length(lying.normal - kUp) == 0);
        REQUIRE(lying.points.size() == 2);
        for (const auto& [position, gap] : lying.points) {
            REQUIRE_THAT(position.x, near(3, 1e-6));
            REQUIRE_THAT(std::abs(position.z - 4), near(0.3, 1e-6));
            REQUIRE_THAT(gap, near(0, 1e-6));
        }
    }
}

TEMPLATE_TEST_CASE("a capsule lying along anything touches it at both ends of the overlap", "", float, double) {
    for (const Geometry& b :
         {Geometry(Capsule{}), Geometry(Cylinder{}), Geometry(Box{}), Geometry(Hull{triangulate(Box{}).vertices})}) {
        CAPTURE(b.index());
        const Contact contact = ShapePair<TestType>(Capsule{0.2, 0.5}, b).collide(at({0.699, 0.25, 0}), 0.02);
        REQUIRE(contact.points.size() == 2);
        const auto [low, high] = std::minmax(contact.points[0].position.y, contact.points[1].position.y);
        REQUIRE_THAT(low, near(-0.25, 1e-4));
        REQUIRE_THAT(high, near(0.5, 1e-4));
        for (const Contact::Point& point : contact.points) REQUIRE_THAT(point.gap, near(-0.001, 1e-5));
    }
}
