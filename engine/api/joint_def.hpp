// From the joints that users describe to those that a Simulation takes. Each function throws on bad input.
#pragma once

#include "api/records.hpp"
#include "world/edits.hpp"

namespace cairn {

/// The record's frames are in world coordinates, and its bodies are not set yet.
[[nodiscard]] JointRecord describe_joint(const JointDef& def);
/// Refuses limits that a joint of this kind could never meet or hold.
void check_ranges(const JointRecord& joint);

struct CheckedDrive {
    Drive<double> drive;
    Actuation<double> actuation;
    double damping;
    unsigned rows;  // a bit for each DriveRow

    [[nodiscard]] bool is_actuated() const {
        const auto& [target_speed, armature, friction, most_speed, force] = actuation;
        return target_speed != 0 || armature != 0 || friction != 0 || most_speed != 0 || force != 0 || damping != 0;
    }
};

CheckedDrive checked_drive(const Freedom& freedom);

[[nodiscard]] std::array<CustomEquation<double>, kCoordinates> checked_equations(std::span<const CustomRow> rows);

/// kCoordinates for Axis::Main.
[[nodiscard]] int coordinate_of(Axis axis);

}  // namespace cairn
