#pragma once

#include "io/urdf/robot.hpp"

namespace cairn {

/// Each joint's starting angle or distance: as the options or its <mimic> say, or else as near to 0 as its limits
/// allow.
std::vector<double> first_positions(const Robot& robot, const ImportOptions& options, const std::string& file,
                                    Warnings& warnings);

/// The pose of the joint's child in the joint's frame, when the joint is at that position.
Pose motion_of(const RobotJoint& joint, double position);

/// Adds the joints that move, and then a gear for each <mimic>. `links` says where each link went in the scene.
void add_robot_joints(Scene& scene, const Robot& robot, std::span<const ImportedLink> links,
                      std::span<const double> positions, bool with_servos, Warnings& warnings);

}  // namespace cairn
