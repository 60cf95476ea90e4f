// From the shapes and bodies that users describe to those that a Simulation takes.
#pragma once

#include <cairn/body.hpp>
#include <cairn/shape.hpp>

#include "shapes/cooked_geometry.hpp"
#include "world/edits.hpp"

namespace cairn {

/// What the host needs to know of a shape.
struct ShapeMeasures {
    Transform<double> frame;  // the collider's, in the shape's
    Vector3<double> unit_inertia;
    double volume;
    double outer_radius;
    bool is_mesh;

    explicit ShapeMeasures(const CookedGeometry& geometry);

    /// The pose of the shape's own frame, from its collider's.
    [[nodiscard]] Transform<double> shape_pose(const Transform<double>& collider) const {
        return collider * inverse(frame);
    }
};

void check_material(const Material& material);

/// 0 unless the body is dynamic. Both of these throw if the definition is bad.
[[nodiscard]] double mass_of(const BodyDef& def, const ShapeMeasures& shape);
[[nodiscard]] NewBody<double> make_body(const BodyDef& def, const ShapeMeasures& shape, int index);

}  // namespace cairn
