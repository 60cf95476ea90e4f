#pragma once

#include "io/urdf/robot.hpp"

namespace cairn {

/// Links that are fixed together, and so make one body. Their masses and shapes are in the frame of the first link.
struct LinkGroup {
    std::string name{};
    std::size_t parent = 0;  ///< An earlier group. The root's is itself.
    Pose pose{};             ///< In the world.
    std::vector<MassPart> inertials{};
    std::vector<RobotPart> parts{};
    std::vector<Child> visuals{};
};

/// The mass properties of each group. Where those in the file can't be simulated, they are made up, with a warning. A
/// fixed root is left with no mass.
std::vector<MassPart> masses_of(const std::vector<LinkGroup>& groups, bool is_root_fixed, Warnings& warnings);

}  // namespace cairn
