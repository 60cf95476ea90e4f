#include "io/lumps.hpp"

#include <numbers>

#include "checks/checks.hpp"
#include "shapes/cooked_geometry.hpp"
#include "shapes/mass_properties.hpp"

namespace cairn {
namespace {

Lump lump_from(double mass, const Transform<double>& frame, const Vector3<double>& unit_inertia) {
    return {mass, {to_public(frame.position), to_public(frame.rotation)}, mass * to_public(unit_inertia)};
}

}  // namespace

double Lump::moment_about(const Vec3& point, const Vec3& direction) const {
    const Vec3 d = rotate(inverse(frame.rotation), direction);
    const Vec3 arm = cross(frame.position - point, direction);
    return dot(moments, Vec3{d.x * d.x, d.y * d.y, d.z * d.z}) + mass * dot(arm, arm);
}

Lump lump_of(const Geometry& geometry) {
    const CookedGeometry solid = cook(geometry);
    return lump_from(BodyDef{}.density * solid.volume, solid.frame, solid.unit_inertia);
}

// A product p of two axes is the same as moments of p and -p about the diagonals between them. So the tensor is the sum
// of four that are each diagonal in some frame.
Lump lump_of(double mass, const Vec3& diagonal, const Vec3& products) {
    const auto turned = [](const Vec3& axis) { return Pose{.rotation = rotation_about(axis, std::numbers::pi / 4)}; };
    return together(std::array{Lump{mass / 4, {}, diagonal},
                               Lump{mass / 4, turned({1, 0, 0}), {0, products.x, -products.x}},
                               Lump{mass / 4, turned({0, 1, 0}), {-products.y, 0, products.y}},
                               Lump{mass / 4, turned({0, 0, 1}), {products.z, -products.z, 0}}});
}

Lump together(std::span<const Lump> lumps) {
    std::vector<SolidMeasures> solids;
    for (const auto& [mass, frame, moments] : lumps) {
        if (mass <= 0) continue;
        const Quat& q = frame.rotation;
        solids.push_back({mass,
                          {{q.x, q.y, q.z, q.w}, vector_cast<double>(frame.position)},
                          vector_cast<double>(moments * (1 / mass))});
    }
    if (solids.empty()) return {};
    const SolidMeasures whole = solids.size() == 1 ? solids.front() : mass_properties(solids);
    return lump_from(whole.volume, whole.frame, whole.unit_inertia);
}

void weigh(BodyDef& def, const Lump& lump) {
    def.mass = lump.mass;
    def.centre = lump.frame.position;
    def.inertia = Inertia{lump.moments, lump.frame.rotation};
}

}  // namespace cairn
