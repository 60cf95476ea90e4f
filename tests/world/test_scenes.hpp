// Scenes and geometry that only the tests need. Nothing here calls libm, so the bits are the same on every machine.
#pragma once

#include <cairn/scene.hpp>

namespace cairn::test {

/// A level grid at y = 0, with lines at the given coordinates, which rise.
Mesh level_mesh(const std::vector<double>& xs, const std::vector<double>& zs);

/// From `first`, in steps of `pitch`.
std::vector<double> marks(double first, double pitch, int count);

/// The corners of a box.
Hull box_hull(const Vec3& half_extents, const Vec3& centre = {});

/// What the reference scenes lack: cylinders, bounce, fast shots, sleep, every joint, motors, a hub, kinematic bodies,
/// a conveyor and seams.
Scene mixed_scene();

}  // namespace cairn::test
