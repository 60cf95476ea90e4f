#include <cairn/error.hpp>
#include <cairn/scene.hpp>
#include <cmath>
#include <numbers>
#include <set>
#include <unordered_map>

namespace cairn {
namespace {

void shift(std::optional<Limits>& limits, double by) {
    if (limits) limits = Limits{limits->lower + by, limits->upper + by};
}

template <class Driven>
void shift_drive(Driven& driven, double by) {
    shift(driven.limits, by);
    if (driven.motor && driven.motor->target) *driven.motor->target += by;
    if (driven.spring) driven.spring->target += by;
}

/// A joint that is loaded takes its angle from its bodies' poses, so that angle is within half a turn of 0. To match,
/// this subtracts the whole turns that the joint has made from its limits and targets.
void remove_whole_turns(JointDef& def, const World& world, JointId joint) {
    const auto whole_turns = [&] {
        constexpr double kTurn = 2 * std::numbers::pi;
        return kTurn * std::round(world.joint_state(joint, Axis::AboutX).position / kTurn);
    };
    if (auto* ball = std::get_if<BallJoint>(&def); ball != nullptr && ball->twist) shift(ball->twist, -whole_turns());
    if (auto* hinge = std::get_if<HingeJoint>(&def)) shift_drive(*hinge, -whole_turns());
    if (auto* wheel = std::get_if<WheelJoint>(&def)) shift_drive(wheel->drive, -whole_turns());
    if (auto* six = std::get_if<SixAxisJoint>(&def); six != nullptr && six->about[0]) {
        shift_drive(*six->about[0], -whole_turns());
    }
}

class SceneUpdate {
public:
    SceneUpdate(const Scene& scene, const World& world) : old_(scene), world_(world), new_(scene) {
        const Settings& settings = world.settings();
        new_.gravity = settings.gravity;
        new_.sleep = settings.sleep;
        new_.substeps = settings.substeps;
        new_.hit_speed = settings.hit_speed;
        new_.shapes.clear();
        new_.bodies.clear();
        new_.joints.clear();
    }

    void add_bodies(std::span<const BodyId> bodies) {
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            new_body_indices_.push_back(new_.bodies.size());
            if (world_.contains(bodies[index])) add_body(bodies[index], &old_.bodies[index]);
        }
        new_.expect.ends_in.clear();
        for (const EndRegion& region : old_.expect.ends_in) {
            if (region.body < bodies.size() && world_.contains(bodies[region.body]))
                new_.expect.ends_in.push_back({new_body_indices_[region.body], region.low, region.high});
        }
        const std::set<BodyId> known(bodies.begin(), bodies.end());
        for (const BodyId body : world_.bodies()) {
            if (!known.contains(body)) add_body(body, nullptr);
        }
    }

    void add_joints(std::span<const JointId> joints) {
        std::vector<std::size_t> new_indices;
        for (std::size_t index = 0; index < joints.size(); ++index) {
            new_indices.push_back(new_.joints.size());
            if (!world_.contains(joints[index])) continue;
            SceneJoint& joint = new_.joints.emplace_back(old_.joints[index]);
            if (std::holds_alternative<GearJoint>(joint.def)) {
                joint.first = new_indices.at(joint.first);
                joint.second = new_indices.at(joint.second);
                continue;
            }
            update_joint_end(joint.body_a, joint.options.pose_a);
            update_joint_end(joint.body_b, joint.options.pose_b);
            remove_whole_turns(joint.def, world_, joints[index]);
        }
    }

    Scene take() { return std::move(new_); }

private:
    void add_body(BodyId handle, const SceneBody* before) {
        BodyDef def = world_.definition(handle);
        const Geometry& geometry = world_.geometry(def.shape);
        const Material material = world_.material(def.shape);
        def.shape = {};
        // Shapes that differ only in their material share one geometry.
        const auto [shape, is_new] = new_shape_indices_.try_emplace(&geometry, new_.shapes.size());
        if (is_new) {
            const SceneShape* named = before != nullptr ? &old_.shapes.at(before->shape) : nullptr;
            const bool keeps_name = named != nullptr && named->geometry.index() == geometry.index();
            new_.shapes.push_back({keeps_name ? named->name : std::string(), geometry});
        }
        new_.bodies.push_back({before != nullptr ? before->name : std::string(), shape->second, material, def});
    }

    /// Gives one end of a joint its body's new index. If the body has moved, `zero` gets the pose that it had in the
    /// old scene, since the joint's anchor and axes were given for that pose.
    void update_joint_end(std::optional<std::size_t>& body, std::optional<Pose>& zero) const {
        if (!body) return;
        const BodyDef& before = old_.bodies.at(*body).def;
        body = new_body_indices_[*body];
        const BodyDef& now = new_.bodies.at(*body).def;
        const Pose first{before.position, before.rotation};
        if (!zero && first != Pose{now.position, now.rotation}) zero = first;
    }

    const Scene& old_;
    const World& world_;
    Scene new_;
    std::vector<std::size_t> new_body_indices_;
    std::unordered_map<const Geometry*, std::size_t> new_shape_indices_;
};

void check_count(const std::string& what, std::size_t given, std::size_t wanted) {
    if (given == wanted) return;
    throw Error(Error::Kind::BadInput, what + ": " + std::to_string(given) + " handles were given, and the scene has " +
                                           std::to_string(wanted) + "; pass those that add_scene gave");
}

}  // namespace

Scene updated_scene(const Scene& scene, const World& world, std::span<const BodyId> bodies,
                    std::span<const JointId> joints) {
    check_count("bodies", bodies.size(), scene.bodies.size());
    check_count("joints", joints.size(), scene.joints.size());
    SceneUpdate update(scene, world);
    update.add_bodies(bodies);
    update.add_joints(joints);
    return update.take();
}

}  // namespace cairn
