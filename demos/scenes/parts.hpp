// What the demonstrations are built from, besides builder.hpp.
#pragma once

#include <cairn/vec3_math.hpp>

#include "scenes/builder.hpp"
#include "scenes/demonstrations.hpp"
#include "scenes/paint.hpp"

namespace cairn::scenes {

inline constexpr Vec3 kX{1, 0, 0}, kY{0, 1, 0}, kZ{0, 0, 1};
inline constexpr double kPi = std::numbers::pi;

inline constexpr std::uint64_t kRed = paint(0xE0604A), kYellow = paint(0xF2BA5C), kTeal = paint(0x46A69C);
inline constexpr std::uint64_t kIron = paint(0x484C58), kSteel = paint(0xB4BECE), kWood = paint(0xC08A56),
                               kHemp = paint(0x806644);

/// With the same bits on every machine, unlike std::sin and std::cos.
double sine(double angle);
double cosine(double angle);

/// Turns the y axis to point along `direction`, which must not be straight down.
Quat pointing(const Vec3& direction);

/// A box between two corners.
Child block(const Vec3& low, const Vec3& high);
/// A capsule between two points.
Child rod(const Vec3& from, const Vec3& to, double radius);

/// The plane y = 0.
void add_ground(Scene& scene);
/// One static body at the origin. Returns its index.
std::size_t add_structure(Scene& scene, const std::string& name, std::vector<Child> parts,
                          const Material& material = {});
/// A dynamic body with a shape of its own.
std::size_t add_part(Scene& scene, const Child& part, double mass);

}  // namespace cairn::scenes
