#pragma once

#include <cairn/scene.hpp>
#include <cstdint>

namespace cairn {

struct Jitter {
    double metres = 0;  ///< The largest shift along each axis.
    std::uint64_t seed = 0;
};

/// The scene with each dynamic body shifted by `metres` times cairn::jitter(seed, world, its index).
///
/// Joints keep their places on their bodies. A jointed figure that is free takes the shift of its first body, and so
/// stays whole. In one that is tied to the world, or to a body that is not dynamic, each body takes its own shift, and
/// the joints pull back whatever part of that they forbid.
[[nodiscard]] Scene jittered(Scene scene, const Jitter& amount, std::uint64_t world);

}  // namespace cairn
