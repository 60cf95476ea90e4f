// The mass properties of a model's parts, and of the rigid body that they make together.
#pragma once

#include <cairn/body.hpp>
#include <cairn/shape.hpp>
#include <cairn/vec3_math.hpp>
#include <span>
#include <vector>

namespace cairn {

struct MassPart {
    double mass = 0;
    Pose frame{};    ///< The centre of mass and the principal axes.
    Vec3 moments{};  ///< The principal moments of inertia.

    /// The moment of inertia about a line through `point`, along a direction of length 1.
    [[nodiscard]] double moment_about(const Vec3& point, const Vec3& direction) const;
    /// The same distribution, scaled to another mass.
    [[nodiscard]] MassPart with_mass(double wanted) const { return {wanted, frame, moments * (wanted / mass)}; }
    [[nodiscard]] MassPart moved(const Pose& pose) const { return {mass, pose * frame, moments}; }
};

/// The shape as a solid of the default density. Throws cairn::Error for a shape that the engine would refuse.
[[nodiscard]] MassPart mass_of_solid(const Geometry& geometry);
/// A part with its centre of mass at the origin, from its inertia tensor. `diagonal` is (Ixx, Iyy, Izz), and `products`
/// is (Iyz, Izx, Ixy). The mass must be positive.
[[nodiscard]] MassPart mass_of_tensor(double mass, const Vec3& diagonal, const Vec3& products);
/// The parts as one rigid body. Parts with no mass are skipped, and if all are, the result has none.
[[nodiscard]] MassPart combined(std::span<const MassPart> parts);

/// Sets the body's mass, centre of mass and inertia to the part's.
void set_mass_properties(BodyDef& def, const MassPart& part);

}  // namespace cairn
