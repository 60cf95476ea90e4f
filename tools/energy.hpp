#pragma once

#include <cairn/world.hpp>

namespace cairn::tool {

/// A world's mechanical energy, in joules. Only dynamic bodies that are enabled, and their joints, have any.
struct Energy {
    double kinetic = 0;        ///< With that of the joints' armatures.
    double gravitational = 0;  ///< A body has none at the height of the origin.
    double elastic = 0;        ///< In the joints' springs.

    [[nodiscard]] double total() const { return kinetic + gravitational + elastic; }
};

[[nodiscard]] Energy energy_of(const World& world);

}  // namespace cairn::tool
