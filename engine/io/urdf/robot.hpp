// A URDF file as data, in its own frames.
#pragma once

#include <cairn/import.hpp>

#include "io/mass_part.hpp"
#include "io/xml.hpp"

namespace cairn {

/// One collision shape of a link.
struct RobotPart {
    Child child{};                  ///< Convex, with its material.
    MassPart solid{};               ///< At the default density, in the link's frame.
    std::optional<Mesh> concave{};  ///< Replaces the hull in a fixed base, if the file marks it concave.
};

struct RobotLink {
    std::string name{};
    std::optional<MassPart> inertial{};
    std::vector<RobotPart> parts{};
    std::vector<Child> visuals{};  ///< Its visual primitives. Read only if it has no parts.
};

enum class RobotJointType { Revolute, Continuous, Prismatic, Fixed, Floating, Planar, Spherical };

struct Mimic {
    std::size_t joint = 0;
    double multiplier = 1, offset = 0;
};

struct RobotJoint {
    std::string name{};
    RobotJointType type = RobotJointType::Fixed;
    std::size_t parent = 0, child = 0;
    Pose origin{};       ///< Of the child in the parent, when the joint is at 0.
    Vec3 axis{1, 0, 0};  ///< In the child's frame, of length 1.
    std::optional<Limits> limits{};
    double effort = 0, damping = 0, friction = 0;
    double velocity = kUnlimited;  ///< Its limit, above 0.
    std::optional<Mimic> mimic{};

    [[nodiscard]] bool has_one_freedom() const { return type <= RobotJointType::Prismatic; }
};

struct Robot {
    std::string name{};
    std::vector<RobotLink> links{};
    std::size_t root = 0;
    std::vector<RobotJoint> joints{};
    std::vector<std::size_t> joints_from_root{};  ///< Joint indices, ordered from the root outwards.
};

Robot read_robot(const std::filesystem::path& file, const ImportOptions& options, Warnings& warnings);

}  // namespace cairn
