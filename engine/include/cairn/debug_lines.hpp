#pragma once

#include <array>
#include <cairn/world.hpp>
#include <cstdint>
#include <optional>
#include <vector>

namespace cairn {

using Colour = std::array<std::uint8_t, 4>;  ///< Red, green, blue and alpha.

namespace debug_colour {
inline constexpr Colour kStatic{140, 140, 140, 255};
inline constexpr Colour kKinematic{70, 130, 240, 255};
inline constexpr Colour kAwake{240, 170, 60, 255};
inline constexpr Colour kAsleep{120, 90, 60, 255};
inline constexpr Colour kSensor{60, 220, 220, 255};
inline constexpr Colour kBounds{200, 80, 200, 255};
inline constexpr Colour kContact{255, 255, 255, 255};
inline constexpr Colour kNormalForce{240, 60, 60, 255};
inline constexpr Colour kFriction{250, 240, 80, 255};
inline constexpr Colour kJoint{80, 220, 100, 255};
}  // namespace debug_colour

struct DebugLine {
    Vec3 from{}, to{};
    Colour colour{};
};

struct DebugView {
    bool shapes = true;  ///< Their edges, coloured by the body's motion.
    bool bounds = false;
    bool contacts = false;  ///< A cross, the normal force and the friction. The forces are those on body a.
    bool joints = false;    ///< A cross at each anchor, joined to the other and to its body's centre of mass.
    double metres_per_newton = 0.01;
    double cross_size = 0.05;        ///< From the middle to each tip.
    std::optional<Extent> region{};  ///< Leaves out the bodies, contacts and joints that are wholly outside it.
};

/// Lines in the world's frame, for any renderer. It visits every body on the host, so it is not for a shipped frame.
[[nodiscard]] std::vector<DebugLine> debug_lines(const World& world, const DebugView& view = {});

}  // namespace cairn
