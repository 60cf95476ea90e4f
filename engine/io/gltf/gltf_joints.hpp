#pragma once

#include <cairn/scene.hpp>

#include "io/json_value.hpp"
#include "io/mass_part.hpp"
#include "io/warnings.hpp"

namespace cairn {

/// One end of a joint: its attachment frame and its body. All members are in the world's frame.
struct Attachment {
    Pose frame{};
    std::optional<std::size_t> body{};  ///< Empty for the world.
    Pose body_pose{};
    MassPart mass_part{};  ///< Has no mass unless the body is dynamic.
};

/// The joints that do what an entry of `physicsJoints` says. Most entries need only one.
std::vector<SceneJoint> joints_for(JsonValue description, const Attachment& a, const Attachment& b,
                                   const std::string& subject, Warnings& warnings);

}  // namespace cairn
