// Bodies, joints and contacts as the tests of stages describe them: in double, and with the public vector types, whose
// arithmetic shares no code with the kernels'.
#pragma once

#include <cairn/body.hpp>
#include <cairn/shape.hpp>
#include <vector>

#include "state/bodies.hpp"
#include "state/joints.hpp"
#include "support/random.hpp"
#include "support/vectors.hpp"

namespace cairn::test {

inline constexpr double kRigTimeStep = 1.0 / 30;

struct RigBody {
    Motion motion = Motion::Dynamic;
    Role role = Role::Solid;
    Pose pose{};  ///< Of its centre of mass and principal axes.
    Velocity velocity{};
    Vec3 surface_velocity{};  ///< In the world's frame.
    double mass = 1;
    Vec3 inertia{1, 1, 1};
    int shape = 0;
    int world = 0;
    std::uint32_t layers = 1, mask = kAllLayers;

    [[nodiscard]] bool is_dynamic() const { return motion == Motion::Dynamic; }
    [[nodiscard]] bool searches() const { return is_dynamic() || role == Role::Sensor; }

    /// Where its velocity takes it.
    [[nodiscard]] Pose pose_after(double time) const {
        const double spin = length(velocity.angular);
        const Quat turned = spin > 0 ? rotation_about(velocity.angular, spin * time) : Quat{};
        return {pose.position + time * velocity.linear, turned * pose.rotation};
    }
};

struct RigJoint {
    JointHeader header{};
    Pose frame_a{}, frame_b{};  ///< Each in its body's frame, or in the world's.
    double rod_length = 0;
    Gearing gearing{};
};

/// Vectors are in the world's frame.
struct RigContact {
    struct Point {
        Vec3 position;
        double gap;
    };

    int a, b;
    Vec3 normal;  ///< From b to a.
    std::vector<Point> points;
};

/// Bodies, and the contacts among them. Each body has a material of its own.
struct Mechanism {
    std::vector<RigBody> bodies;
    std::vector<Material> materials;
    std::vector<RigContact> contacts;
};

inline Vec3 unit(const Vec3& v) {
    return v * (1 / length(v));
}

inline Quat random_rotation(TestRandom& random) {
    const auto [x, y, z, w] = random.rotation();
    const double size = std::sqrt(x * x + y * y + z * z + w * w);
    return {x / size, y / size, z / size, w / size};
}

/// In a general pose near `centre`, with three different moments of inertia. It moves unless it is static.
inline RigBody random_body(TestRandom& random, Motion motion, const Vec3& centre = {}) {
    RigBody body{.motion = motion, .pose = {centre + random.vector(0.3), random_rotation(random)}};
    if (motion != Motion::Static) body.velocity = {random.vector(), random.vector(2)};
    body.mass = random.between(0.5, 3);
    body.inertia = body.mass * Vec3{random.between(0.1, 0.2), random.between(0.2, 0.4), random.between(0.4, 0.6)};
    return body;
}

}  // namespace cairn::test
