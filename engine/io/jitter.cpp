#include <algorithm>
#include <cairn/batch.hpp>
#include <cairn/jitter.hpp>
#include <cairn/vec3_math.hpp>
#include <numeric>

#include "checks/checks.hpp"

namespace cairn {
namespace {

constexpr double kMostJitter = 1e6;

/// Union-find over the bodies that joints connect. Body i is member i + 1. Member 0 stands for the world and for every
/// body that is not dynamic. The root of a group is its lowest member.
class JointedGroups {
public:
    explicit JointedGroups(const Scene& scene) : scene_(scene), parents_(scene.bodies.size() + 1) {
        std::iota(parents_.begin(), parents_.end(), 0);
        for (const SceneJoint& joint : scene.joints) {
            // A vehicle has no second body, but it does not tie its chassis to the world.
            if (std::holds_alternative<IgnoredPair>(joint.def) || std::holds_alternative<VehicleJoint>(joint.def))
                continue;
            const std::size_t a = root(member(joint.body_a));
            const std::size_t b = root(member(joint.body_b));
            parents_[std::max(a, b)] = std::min(a, b);
        }
    }

    /// The body whose shift this one takes: the first of its group, or itself if the group is tied to member 0.
    std::size_t leader(std::size_t body) {
        const std::size_t first = root(body + 1);
        return first == 0 ? body : first - 1;
    }

private:
    [[nodiscard]] std::size_t member(std::optional<std::size_t> body) const {
        return body && *body < scene_.bodies.size() && scene_.bodies[*body].def.motion == Motion::Dynamic ? *body + 1
                                                                                                          : 0;
    }

    std::size_t root(std::size_t index) {
        while (parents_[index] != index) index = parents_[index] = parents_[parents_[index]];
        return index;
    }

    const Scene& scene_;
    std::vector<std::size_t> parents_;
};

/// Records a body's pose in its joint before the body is shifted, so that the joint's anchor moves with the body.
void remember_pose(const Scene& scene, std::optional<std::size_t> body, std::optional<Pose>& pose) {
    if (pose || !body || *body >= scene.bodies.size()) return;
    const BodyDef& def = scene.bodies[*body].def;
    pose = Pose{def.position, def.rotation};
}

}  // namespace

Scene jittered(Scene scene, const Jitter& amount, std::uint64_t world) {
    check::within("metres", amount.metres, 0, kMostJitter);
    if (amount.metres == 0) return scene;
    for (SceneJoint& joint : scene.joints) {
        if (std::holds_alternative<VehicleJoint>(joint.def)) continue;
        remember_pose(scene, joint.body_a, joint.options.pose_a);
        remember_pose(scene, joint.body_b, joint.options.pose_b);
    }
    JointedGroups groups(scene);
    for (std::size_t body = 0; body < scene.bodies.size(); ++body) {
        BodyDef& def = scene.bodies[body].def;
        if (def.motion != Motion::Dynamic) continue;
        const auto leader = static_cast<std::uint32_t>(groups.leader(body));
        def.position = def.position + amount.metres * jitter(amount.seed, world, leader);
    }
    return scene;
}

}  // namespace cairn
