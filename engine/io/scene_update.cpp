#include <algorithm>
#include <cairn/error.hpp>
#include <cairn/messages.hpp>
#include <cairn/scene.hpp>
#include <cairn/vec3_math.hpp>
#include <cmath>
#include <numbers>
#include <set>
#include <unordered_map>

namespace cairn {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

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
/// this takes the joint's whole turns off all that is measured from its zero.
class WholeTurns {
public:
    explicit WholeTurns(Scene& scene) : scene_(scene), shifts_(scene.joints.size()) {}

    /// Takes the whole turns of angle() off the joint's limits and targets, if it has an angle about x.
    template <class Angle>
    void remove(std::size_t joint, const Angle& angle) {
        const auto by = [&] { return shifts_[joint] = -kTurn * std::round(angle() / kTurn); };
        JointDef& def = scene_.joints[joint].def;
        if (auto* ball = std::get_if<BallJoint>(&def); ball != nullptr && ball->twist) shift(ball->twist, by());
        if (auto* hinge = std::get_if<HingeJoint>(&def)) shift_drive(*hinge, by());
        if (auto* wheel = std::get_if<WheelJoint>(&def)) shift_drive(wheel->drive, by());
        if (auto* six = std::get_if<SixAxisJoint>(&def); six != nullptr && six->about[0])
            shift_drive(*six->about[0], by());
    }

    /// Does the same for the tendons, actuators and keyframes that refer to those joints.
    void pass_on() {
        for (std::size_t index = 0; index < scene_.joints.size(); ++index) {
            SceneJoint& joint = scene_.joints[index];
            auto* const gear = std::get_if<GearJoint>(&joint.def);
            if (gear == nullptr || !gear->freedom) continue;
            shifts_[index] = shift_of(joint.second) - gear->ratio * shift_of(joint.first);
            shift_drive(*gear->freedom, shifts_[index]);
        }
        for (SceneActuator& actuator : scene_.actuators) {
            for (const auto& [joint, gear] : actuator.joints) {
                actuator.gain.constant -= actuator.gain.length * gear * shift_of(joint);
                actuator.bias.constant -= actuator.bias.length * gear * shift_of(joint);
            }
        }
        for (Keyframe& keyframe : scene_.keyframes) {
            for (KeyframeJoint& joint : keyframe.joints) joint.position += shift_of(joint.joint);
        }
    }

private:
    // add_scene refuses an index that is out of range.
    [[nodiscard]] double shift_of(std::size_t joint) const { return joint < shifts_.size() ? shifts_[joint] : 0; }

    Scene& scene_;
    std::vector<double> shifts_;
};

/// A joint's anchor and axes are given for the poses that its bodies first had. If one has moved, `zero` keeps that
/// pose.
void keep_zero(std::optional<Pose>& zero, const BodyDef& before, const BodyDef& now) {
    const Pose first{before.position, before.rotation};
    if (!zero && first != Pose{now.position, now.rotation}) zero = first;
}

/// Of the angles that are whole turns apart, a drive turns a hinge to the one that is nearest to this.
double preferred_angle(const std::optional<Limits>& limits, double angle_now) {
    if (!limits) return angle_now;
    if (limits->upper - limits->lower < 2 * kTurn) return (limits->lower + limits->upper) / 2;
    return std::clamp(0.0, limits->lower, limits->upper);
}

/// A HingeJoint has no member for an OrientationDrive, so this gives it the motor or the spring that does the same.
/// zero_a and zero_b are its bodies' rotations where its angle is 0.
void drive_hinge(HingeJoint& hinge, const OrientationDrive& drive, const Quat& zero_a, const Quat& zero_b,
                 double angle_now) {
    const Vec3 axis = hinge.axis * (1 / length(hinge.axis));
    // The rotation in the world's frame that takes body b from its zero to the target. Its twist is the angle.
    const Quat rotation = zero_a * drive.target * inverse(zero_b);
    const double twist = 2 * std::atan2(dot({rotation.x, rotation.y, rotation.z}, axis), rotation.w);
    const double target = twist + kTurn * std::round((preferred_angle(hinge.limits, angle_now) - twist) / kTurn);
    const double speed = dot(rotate(zero_a, drive.velocity), axis);
    hinge.motor.reset();
    hinge.spring.reset();
    if (drive.stiffness == kUnlimited) {
        hinge.motor = Motor{.target = target, .max_force = drive.max_torque, .target_speed = speed};
    } else {
        hinge.spring = Spring{drive.stiffness, drive.damping, target, speed, drive.max_torque};
    }
}

/// The new index of each old body or joint, or none if it is gone.
using NewIndices = std::vector<std::optional<std::size_t>>;

/// Gives each item's member its new index, and drops the items that refer to what is gone.
template <class Item, class Index>
void renumber(std::vector<Item>& items, Index Item::*member, const NewIndices& indices) {
    std::vector<Item> kept;
    for (Item& item : items) {
        if (const std::optional<std::size_t> old = item.*member) {
            const std::optional<std::size_t> now = *old < indices.size() ? indices[*old] : std::nullopt;
            if (!now) continue;
            item.*member = *now;
        }
        kept.push_back(std::move(item));
    }
    items = std::move(kept);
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
        new_body_indices_.resize(bodies.size());
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            if (!world_.contains(bodies[index])) continue;
            new_body_indices_[index] = new_.bodies.size();
            add_body(bodies[index], &old_.bodies[index]);
        }
        const std::set<BodyId> known(bodies.begin(), bodies.end());
        for (const BodyId body : world_.bodies()) {
            if (!known.contains(body)) add_body(body, nullptr);
        }
        renumber(new_.expect.ends_in, &EndRegion::body, new_body_indices_);
        renumber(new_.sites, &SceneSite::body, new_body_indices_);
        renumber(new_.visuals, &SceneVisual::body, new_body_indices_);
        for (Keyframe& keyframe : new_.keyframes) renumber(keyframe.bodies, &KeyframeBody::body, new_body_indices_);
        add_shapes_of_visuals();
    }

    void add_joints(std::span<const JointId> joints) {
        NewIndices new_indices(joints.size());
        std::vector<JointId> kept;
        for (std::size_t index = 0; index < joints.size(); ++index) {
            if (!world_.contains(joints[index])) continue;
            new_indices[index] = kept.size();
            kept.push_back(joints[index]);
            SceneJoint& joint = new_.joints.emplace_back(old_.joints[index]);
            if (std::holds_alternative<GearJoint>(joint.def)) {
                joint.first = index_in(new_indices, joint.first);
                joint.second = index_in(new_indices, joint.second);
                continue;
            }
            if (auto* vehicle = std::get_if<VehicleJoint>(&joint.def)) {
                if (joint.body_a) joint.body_a = index_in(new_body_indices_, *joint.body_a);
                vehicle->controls = world_.vehicle_state(joints[index]).controls;
                continue;
            }
            update_joint_end(joint.body_a, joint.options.pose_a);
            update_joint_end(joint.body_b, joint.options.pose_b);
            update_drive(joint, joints[index]);
        }
        for (SceneActuator& actuator : new_.actuators) renumber(actuator.joints, &Transmission::joint, new_indices);
        for (Keyframe& keyframe : new_.keyframes) renumber(keyframe.joints, &KeyframeJoint::joint, new_indices);

        WholeTurns turns(new_);
        for (std::size_t index = 0; index < kept.size(); ++index)
            turns.remove(index, [&] { return world_.joint_state(kept[index], Axis::AboutX).position; });
        turns.pass_on();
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

    void add_shapes_of_visuals() {
        std::unordered_map<std::size_t, std::size_t> new_indices;
        for (SceneVisual& visual : new_.visuals) {
            const auto [entry, is_new] = new_indices.try_emplace(visual.shape, new_.shapes.size());
            if (is_new) new_.shapes.push_back(old_.shapes.at(visual.shape));
            visual.shape = entry->second;
        }
    }

    void update_joint_end(std::optional<std::size_t>& body, std::optional<Pose>& zero) const {
        if (!body) return;
        const BodyDef& before = old_.bodies.at(*body).def;
        body = index_in(new_body_indices_, *body);
        keep_zero(zero, before, new_.bodies.at(*body).def);
    }

    void update_drive(SceneJoint& joint, JointId handle) const {
        if (auto* ball = std::get_if<BallJoint>(&joint.def)) ball->drive = world_.drive(handle);
        auto* const hinge = std::get_if<HingeJoint>(&joint.def);
        if (hinge == nullptr) return;
        const std::optional<OrientationDrive> drive = world_.drive(handle);
        if (!drive) return;
        const auto zero_of = [&](std::optional<std::size_t> body, const std::optional<Pose>& zero) {
            if (!body) return Quat{};
            return normalised(zero ? zero->rotation : new_.bodies[*body].def.rotation);
        };
        drive_hinge(*hinge, *drive, zero_of(joint.body_a, joint.options.pose_a),
                    zero_of(joint.body_b, joint.options.pose_b), world_.joint_state(handle).position);
    }

    static std::size_t index_in(const NewIndices& indices, std::size_t old) {
        const std::optional<std::size_t> index = indices.at(old);
        if (!index) throw Error(Error::Kind::BadInput, "joints: the handles are not those that add_scene gave");
        return *index;
    }

    const Scene& old_;
    const World& world_;
    Scene new_;
    NewIndices new_body_indices_;
    std::unordered_map<const Geometry*, std::size_t> new_shape_indices_;
};

void check_count(const std::string& what, std::size_t given, std::size_t wanted) {
    if (given == wanted) return;
    throw Error(Error::Kind::BadInput, what + ": " + std::to_string(given) + " handles were given, and the scene has " +
                                           std::to_string(wanted) + "; pass those that add_scene gave");
}

const Keyframe& keyframe_named(const Scene& scene, std::string_view name) {
    std::vector<std::string_view> names;
    for (const Keyframe& keyframe : scene.keyframes) {
        if (keyframe.name == name) return keyframe;
        names.push_back(keyframe.name);
    }
    throw Error(Error::Kind::BadInput, "the scene has no keyframe named " + in_quotes(name) + suggestion(name, names));
}

void check_keyframe(const Scene& scene, const Keyframe& keyframe) {
    const auto require = [&](bool holds, const std::string& fault) {
        if (!holds) throw Error(Error::Kind::BadInput, "keyframe " + in_quotes(keyframe.name) + ": " + fault);
    };
    for (const KeyframeBody& each : keyframe.bodies)
        require(each.body < scene.bodies.size(), "the scene has no body " + std::to_string(each.body));
    for (const KeyframeJoint& each : keyframe.joints)
        require(each.joint < scene.joints.size(), "the scene has no joint " + std::to_string(each.joint));
    require(keyframe.controls.empty() || keyframe.controls.size() == scene.actuators.size(),
            "give a control for each of the " + std::to_string(scene.actuators.size()) + " actuators, or none");
}

}  // namespace

Scene at_keyframe(Scene scene, std::string_view name) {
    const Keyframe& keyframe = keyframe_named(scene, name);
    check_keyframe(scene, keyframe);
    const std::vector<SceneBody> before = scene.bodies;
    for (const auto& [body, state] : keyframe.bodies) {
        BodyDef& def = scene.bodies[body].def;
        def.position = state.position;
        def.rotation = state.rotation;
        def.velocity = state.velocity;
        def.angular_velocity = state.angular_velocity;
    }
    const auto keep = [&](std::optional<std::size_t> body, std::optional<Pose>& zero) {
        if (body && *body < before.size()) keep_zero(zero, before[*body].def, scene.bodies[*body].def);
    };
    for (SceneJoint& joint : scene.joints) {
        if (std::holds_alternative<VehicleJoint>(joint.def)) continue;
        keep(joint.body_a, joint.options.pose_a);
        keep(joint.body_b, joint.options.pose_b);
    }
    for (std::size_t k = 0; k < keyframe.controls.size(); ++k) scene.actuators[k].control = keyframe.controls[k];

    WholeTurns turns(scene);
    for (const KeyframeJoint& each : keyframe.joints) turns.remove(each.joint, [&] { return each.position; });
    turns.pass_on();
    return scene;
}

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
