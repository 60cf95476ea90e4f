#include "bench/quality.hpp"

#include <algorithm>
#include <cairn/vec3_math.hpp>
#include <cmath>

namespace cairn::bench {
namespace {

struct Ball {
    Vec3 centre;
    double radius;
};

Quat unit(const Quat& q) {
    const double size = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return {q.x / size, q.y / size, q.z / size, q.w / size};
}

std::optional<Vec3> anchor_of(const JointDef& def) {
    if (const auto* ball = std::get_if<BallJoint>(&def)) return ball->anchor;
    if (const auto* hinge = std::get_if<HingeJoint>(&def)) return hinge->anchor;
    return std::nullopt;
}

}  // namespace

double overlap_p99(const Scene& scene, std::span<const Pose> poses) {
    constexpr double kNear = 1e-3;
    std::vector<Ball> balls;
    double largest = 0;
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const auto* sphere = std::get_if<Sphere>(&scene.shapes[scene.bodies[i].shape].geometry);
        const BodyDef& def = scene.bodies[i].def;
        if (sphere == nullptr || def.motion != Motion::Dynamic || !def.enabled) continue;
        balls.push_back({poses[i].position, sphere->radius});
        largest = std::max(largest, sphere->radius);
    }
    std::ranges::sort(balls, {}, [](const Ball& ball) { return ball.centre.x; });
    std::vector<double> depths;
    for (auto a = balls.begin(); a != balls.end(); ++a) {
        for (auto b = a + 1; b != balls.end() && b->centre.x - a->centre.x < 2 * largest + kNear; ++b) {
            const double depth = a->radius + b->radius - length(a->centre - b->centre);
            if (depth > -kNear) depths.push_back(std::max(depth, 0.0));
        }
    }
    std::ranges::sort(depths);
    return depths.empty() ? 0 : depths[depths.size() * 99 / 100];
}

double greatest_drift(const Scene& scene, std::span<const Pose> poses) {
    double greatest = 0;
    for (std::size_t i = 0; i < poses.size(); ++i)
        greatest = std::max(greatest, length(poses[i].position - scene.bodies[i].def.position));
    return greatest;
}

double widest_joint_gap(const Scene& scene, std::span<const Pose> poses) {
    const auto carried = [&](const Vec3& point, std::optional<std::size_t> body) {
        if (!body) return point;
        const BodyDef& first = scene.bodies[*body].def;
        return poses[*body] * (inverse(Pose{first.position, unit(first.rotation)}) * point);
    };
    const auto is_disabled = [&](std::optional<std::size_t> body) { return body && !scene.bodies[*body].def.enabled; };
    double widest = 0;
    for (const SceneJoint& joint : scene.joints) {
        if (is_disabled(joint.body_a) || is_disabled(joint.body_b)) continue;
        if (const std::optional<Vec3> anchor = anchor_of(joint.def))
            widest = std::max(widest, length(carried(*anchor, joint.body_a) - carried(*anchor, joint.body_b)));
    }
    return widest;
}

}  // namespace cairn::bench
