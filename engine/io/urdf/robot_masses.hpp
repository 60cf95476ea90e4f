#pragma once

#include "io/urdf/robot.hpp"

namespace cairn {

/// Links that are fixed together, and so make one body. All is in the frame of the first link.
struct LinkGroup {
    std::string name{};
    std::size_t parent = 0;  ///< An earlier group. The root's is itself.
    Pose pose{};             ///< In the world.
    std::vector<Lump> inertials{};
    std::vector<RobotPart> parts{};
    std::vector<Child> visuals{};
};

/// The mass of each group. Where the file's can't be simulated, it is made up, with a warning. A fixed root may be left
/// with none.
std::vector<Lump> masses_of(const std::vector<LinkGroup>& groups, bool is_root_fixed, Warnings& warnings);

}  // namespace cairn
