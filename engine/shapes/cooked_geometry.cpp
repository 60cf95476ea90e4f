// Cooks the primitive shapes, whose mass properties have closed forms, and holds the checks that all shapes share.
#include "shapes/cooked_geometry.hpp"

#include <algorithm>

#include "checks/checks.hpp"
#include "shapes/cooking.hpp"

namespace cairn::cooking {
namespace {

using check::text;

double checked_size(const std::string& field, double size, double smallest = kSmallestSize) {
    if (!std::isfinite(size)) reject(field, "must be a finite number, but is " + text(size));
    if (size <= 0 && smallest > 0) reject(field, "must be positive, but is " + text(size));
    if (size < smallest || size > kLargestSize) {
        reject(field, "must be from " + text(smallest) + " to " + text(kLargestSize) + " m, but is " + text(size));
    }
    return size;
}

}  // namespace

CookedGeometry cook_shape(const Sphere& sphere) {
    const double r = checked_size("radius", sphere.radius);
    return {.collider = {splat(r), ShapeKind::Sphere, r, r, 0, 0},
            .volume = 4 * kPi<double> / 3 * r * r * r,
            .unit_inertia = splat(0.4 * r * r)};
}

CookedGeometry cook_shape(const Box& box) {
    const Vector3<double> half{checked_size("half_extents.x", box.half_extents.x),
                               checked_size("half_extents.y", box.half_extents.y),
                               checked_size("half_extents.z", box.half_extents.z)};
    const Vector3<double> squares = multiply_each(half, half);
    const Vector3<double> diagonals{squares.y + squares.z, squares.z + squares.x, squares.x + squares.y};
    return {.collider = {half, ShapeKind::Box, length(half), least_of(half), sqrt(greatest_of(diagonals)), 0},
            .volume = 8 * half.x * half.y * half.z,
            .unit_inertia = diagonals * (1.0 / 3)};
}

CookedGeometry cook_shape(const Cylinder& cylinder) {
    const double r = checked_size("radius", cylinder.radius);
    const double h = checked_size("half_height", cylinder.half_height);
    const double across = r * r / 4 + h * h / 3;
    return {.collider = {{r, h, r}, ShapeKind::Cylinder, sqrt(r * r + h * h), lesser(r, h), greater(r, h), 0},
            .volume = 2 * kPi<double> * r * r * h,
            .unit_inertia = {across, r * r / 2, across}};
}

CookedGeometry cook_shape(const Capsule& capsule) {
    const double r = checked_size("radius", capsule.radius);
    const double h = checked_size("half_height", capsule.half_height, 0);
    const double tube = 2 * kPi<double> * r * r * h;
    const double ends = 4 * kPi<double> / 3 * r * r * r;
    const double volume = tube + ends;
    const double along = (tube / 2 + ends * 0.4) * r * r / volume;
    const double across = (tube * (r * r / 4 + h * h / 3) + ends * (0.4 * r * r + h * h + 0.75 * h * r)) / volume;
    return {.collider = {{r, h + r, r}, ShapeKind::Capsule, h + r, r, h, 0},
            .volume = volume,
            .unit_inertia = {across, along, across}};
}

void reject(const std::string& field, const std::string& fault) {
    check::refuse(field, fault);
}

void check_count(const std::string& field, std::size_t count) {
    if (count == 0) reject(field, "is empty");
    if (count > kLargestCount) {
        reject(field, "has " + std::to_string(count) + " entries, and the limit is " + std::to_string(kLargestCount));
    }
}

std::vector<Vector3<double>> checked_points(const std::string& field, const std::vector<Vec3>& points) {
    check_count(field, points.size());
    std::vector<Vector3<double>> checked;
    checked.reserve(points.size());
    for (const Vec3& point : points) {
        for (const double coordinate : {point.x, point.y, point.z}) {
            if (abs(coordinate) <= kLargestSize) continue;
            reject(field + "[" + std::to_string(checked.size()) + "]",
                   "must be finite and within " + text(kLargestSize) + " m of the origin, but has " + text(coordinate));
        }
        // Adding zero turns -0 into 0, so that equal points have equal bits.
        checked.push_back(vector_cast<double>(point) + splat(0.0));
    }
    return checked;
}

std::vector<Vector3<double>> distinct_points(std::vector<Vector3<double>> points) {
    std::sort(points.begin(), points.end(), precedes);
    const auto same = [](const Vector3<double>& a, const Vector3<double>& b) { return !precedes(a, b); };
    points.erase(std::unique(points.begin(), points.end(), same), points.end());
    return points;
}

void check_materials(const std::vector<Material>& materials, const std::string& field,
                     const std::vector<std::uint8_t>& indices, std::size_t count, bool allows_holes) {
    if (materials.empty() && indices.empty()) return;
    if (materials.size() > kHole)
        reject("materials", "has " + std::to_string(materials.size()) + " entries, and the limit is 255");
    for (std::size_t i = 0; i < materials.size(); ++i)
        check::item("materials", i, [&] { check_material(materials[i]); });
    if (indices.size() != count)
        reject(field, "must have " + std::to_string(count) + " entries, but has " + std::to_string(indices.size()));
    for (std::size_t i = 0; i < count; ++i) {
        if (indices[i] == 0 || indices[i] < materials.size() || (allows_holes && indices[i] == kHole)) continue;
        reject(field + "[" + std::to_string(i) + "]", "is " + std::to_string(indices[i]) + ", but `materials` has " +
                                                          std::to_string(materials.size()) + " entries");
    }
}

void enclose(Collider<double>& collider, const Vector3<double>& point) {
    collider.half_extents = greater_each(collider.half_extents, abs_each(point));
    collider.outer_radius = greater(collider.outer_radius, length(point));
}

}  // namespace cairn::cooking

namespace cairn {

void check_material(const Material& material) {
    constexpr double kMostFriction = 1e3;
    check::within("friction", material.friction, 0, kMostFriction);
    check::within("restitution", material.restitution, 0, 1);
    check::within("rolling_resistance", material.rolling_resistance, 0, kMostFriction);
    check::within("friction_priority", material.friction_priority, 0, check::kLargest);
    if (material.static_friction) check::within("static_friction", *material.static_friction, 0, kMostFriction);
    if (material.friction_rule > Combine::Default) check::refuse("friction_rule", "is not one of Combine's values");
    if (material.restitution_rule > Combine::Default)
        check::refuse("restitution_rule", "is not one of Combine's values");
}

CookedGeometry cook(const Geometry& geometry) {
    cooking::check_nesting(geometry);
    return std::visit([](const auto& shape) { return cooking::cook_shape(shape); }, geometry);
}

}  // namespace cairn
