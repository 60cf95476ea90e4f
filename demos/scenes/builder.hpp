// What the scenes are built from. Positions are rounded to 5 decimals and rotations to 7, so that a scene equals the
// short scene file that other engines are given.
#pragma once

#include <cairn/scene.hpp>
#include <numbers>
#include <string>
#include <vector>

namespace cairn::scenes {

/// Lays a capsule along x.
inline constexpr Quat kOnItsSide{0, 0, std::numbers::sqrt2 / 2, std::numbers::sqrt2 / 2};

/// The double nearest to `value` written with that many decimals.
double rounded(double value, int decimals);
Vec3 rounded(const Vec3& position);

/// The nearest whole number, with ties to even, but at least 1.
int nearest_count(double value);

/// The offset of one of `count` things in a line that is centred on 0, in units of their spacing.
inline double centred(int index, int count) {
    return index - (count - 1) / 2.0;
}

/// An empty scene in which nothing sleeps, so that every step does its full work.
Scene awake_scene(int steps);

// These return an index into the scene's list.
std::size_t add_shape(Scene& scene, std::string name, Geometry geometry);
std::size_t add_body(Scene& scene, std::size_t shape, const Vec3& position, const Quat& rotation = {});
std::size_t add_static_body(Scene& scene, std::size_t shape, const Vec3& position, const Quat& rotation = {});

void add_joint(Scene& scene, std::size_t body_a, std::size_t body_b, JointDef def);

/// A square slab whose top is at y = 0.
void add_floor(Scene& scene, double half_width);

/// Places for copies of something, spread over a patch of ground that is nearly square.
struct Plots {
    std::vector<Vec3> centres;
    double floor_half_width = 0;
};

Plots lay_out_plots(int count, double width, double depth);

}  // namespace cairn::scenes
