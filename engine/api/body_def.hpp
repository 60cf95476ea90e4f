// From the bodies that users describe to those that a Simulation takes.
#pragma once

#include "api/records.hpp"
#include "world/edits.hpp"

namespace cairn {

struct MassData {
    double mass = 0;  // 0 unless the body is dynamic
    Vector3<double> inertia{};
    std::optional<Transform<double>> frame{};  // if its centre or its principal axes are not the shape's
};

/// Throws if anything in the definition is bad.
void check_definition(const BodyDef& def, const CookedGeometry& shape);
MassData mass_data_of(const BodyDef& def, const CookedGeometry& shape);

[[nodiscard]] PackedSpatial<double> checked_velocity(const Velocity& velocity, Motion motion);
/// The velocity, with zeros along the body's locked axes.
[[nodiscard]] PackedSpatial<double> allowed_velocity(const BodyDef& def, const Spatial<double>& velocity);

/// `pose` is the collider's.
[[nodiscard]] Placement<double> placement_of(const BodyRecord& body, const Transform<double>& pose);
[[nodiscard]] BodyProperties<double> properties_of(const BodyRecord& body, const Transform<double>& frame);
[[nodiscard]] int tree_of(const BodyDef& def);

}  // namespace cairn
