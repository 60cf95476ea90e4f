#include "io/mass_part.hpp"

#include <numbers>

#include "checks/checks.hpp"
#include "shapes/cooked_geometry.hpp"
#include "shapes/mass_properties.hpp"

namespace cairn {
namespace {

MassPart to_mass_part(double mass, const Transform<double>& frame, const Vector3<double>& unit_inertia) {
    return {mass, {to_public(frame.position), to_public(frame.rotation)}, mass * to_public(unit_inertia)};
}

}  // namespace

double MassPart::moment_about(const Vec3& point, const Vec3& direction) const {
    const Vec3 d = rotate(inverse(frame.rotation), direction);
    const Vec3 arm = cross(frame.position - point, direction);
    return dot(moments, Vec3{d.x * d.x, d.y * d.y, d.z * d.z}) + mass * dot(arm, arm);
}

MassPart mass_of_solid(const Geometry& geometry) {
    const CookedGeometry solid = cook(geometry);
    return to_mass_part(BodyDef{}.density * solid.volume, solid.frame, solid.unit_inertia);
}

// A tensor with only the product Ixy = p has the principal moments p and -p in a frame rotated 45° about z, and
// likewise for the other two products. So the whole tensor is the sum of four that are each diagonal in some frame, and
// combined() finds the principal axes of that sum.
MassPart mass_of_tensor(double mass, const Vec3& diagonal, const Vec3& products) {
    const auto turned = [](const Vec3& axis) { return Pose{.rotation = rotation_about(axis, std::numbers::pi / 4)}; };
    return combined(std::array{MassPart{mass / 4, {}, diagonal},
                               MassPart{mass / 4, turned({1, 0, 0}), {0, products.x, -products.x}},
                               MassPart{mass / 4, turned({0, 1, 0}), {-products.y, 0, products.y}},
                               MassPart{mass / 4, turned({0, 0, 1}), {products.z, -products.z, 0}}});
}

MassPart combined(std::span<const MassPart> parts) {
    // The engine combines solids by volume. At a density of 1, that is by mass.
    std::vector<SolidMeasures> solids;
    for (const auto& [mass, frame, moments] : parts) {
        if (mass <= 0) continue;
        const Quat& q = frame.rotation;
        solids.push_back({mass,
                          {{q.x, q.y, q.z, q.w}, vector_cast<double>(frame.position)},
                          vector_cast<double>(moments * (1 / mass))});
    }
    if (solids.empty()) return {};
    const SolidMeasures whole = solids.size() == 1 ? solids.front() : mass_properties(solids);
    return to_mass_part(whole.volume, whole.frame, whole.unit_inertia);
}

void set_mass_properties(BodyDef& def, const MassPart& part) {
    def.mass = part.mass;
    def.centre = part.frame.position;
    def.inertia = Inertia{part.moments, part.frame.rotation};
}

}  // namespace cairn
