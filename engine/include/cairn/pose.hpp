#pragma once

#include <array>
#include <cairn/vec3.hpp>

namespace cairn {

struct Pose {
    Vec3 position{};
    Quat rotation{};

    friend bool operator==(const Pose&, const Pose&) = default;
};

/// The pose of a shape's frame, laid out for an instance buffer. The rotation is all zeros where there is no body, or
/// it is switched off.
struct RenderPose {
    std::array<float, 3> position{};
    std::array<float, 4> rotation{0, 0, 0, 1};  ///< x, y, z, w
};

/// A box along the world's axes.
struct Extent {
    Vec3 low{}, high{};
};

}  // namespace cairn
