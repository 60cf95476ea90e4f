#include <algorithm>
#include <cairn/skeleton.hpp>
#include <cairn/vec3_math.hpp>

#include "api/transaction.hpp"
#include "checks/checks.hpp"
#include "checks/memory.hpp"
#include "compute/float_mode.hpp"
#include "math/functions.hpp"

namespace cairn {
namespace {

// Radians. The root's joint is made again once the root has turned by the first, and is never driven further than the
// second from where it is. So its angles stay clear of their poles.
constexpr double kMostTurnHeld = 0.8, kMostTurnWanted = 0.5;

Vec3 rotation_vector(const Quat& q) {
    const Vec3 axis{q.x, q.y, q.z};
    return length(axis) == 0 ? Vec3{} : normalised(axis) * wrap_angle(2 * arctangent(length(axis), q.w));
}

Quat rotation_of(const Vec3& vector) {
    return to_public(rotation_by(vector_cast<double>(vector)));
}

/// As a SixAxisJoint measures them about x, y and z.
std::array<double, 3> angles_of(const Quat& q) {
    const Vec3 x = q * Vec3{1, 0, 0};
    return {wrap_angle(2 * arctangent(q.x, q.w)), arctangent(-x.z, x.x), arctangent(x.y, length(Vec3{x.x, 0, x.z}))};
}

Pose checked(const Pose& pose) {
    return {to_public(check::vector("position", pose.position)), to_public(check::rotation("rotation", pose.rotation))};
}

}  // namespace

// A mean velocity is that of the middle of its step, so two of them give a line to follow to the end of the second.
Vec3 Skeleton::Rate::after(const Vec3& change, double new_time_step) {
    const Vec3 before = std::exchange(mean, change / new_time_step);
    const double last_step = std::exchange(time_step, new_time_step);
    return last_step == 0 ? mean : mean + (mean - before) * (time_step / (time_step + last_step));
}

Skeleton::Skeleton(const World& world, std::vector<Bone> bones) : bones_(std::move(bones)) {
    const StandardFloatMode mode;
    if (bones_.empty()) check::refuse("bones", "is empty");
    check::memory({" for a skeleton"}, [&] { tracks_.resize(bones_.size()); });
    for (std::size_t i = 0; i < bones_.size(); ++i) {
        check::item("bones", i, [&] {
            Bone& bone = bones_[i];
            check::within("parent", bone.parent, i == 0 ? -1 : 0, double(i) - 1);
            check::within("max_torque", bone.max_torque, 0, kUnlimited);
            bone.frame = checked(bone.frame);
            mass_ += world.mass_properties(bone.body).mass;
            const Extent extent = world.extent(bone.body);
            for (const Vec3& corner : {extent.low, extent.high})
                reach_ = std::max(reach_, length(corner - world.position(bones_[0].body)));
            if (!bone.joint) return;
            if (i == 0) check::refuse("joint", "the root has none; Effort::root holds it");
            static_cast<void>(world.drive(bone.joint));
            const JointState state = world.joint_state(bone.joint);
            tracks_[i].is_reversed = state.body_a == bone.body;
            if (std::minmax(state.body_a, state.body_b) != std::minmax(bone.body, bones_[bone.parent].body))
                check::refuse("joint", "must be between the bone's body and its parent's");
        });
    }
}

void Skeleton::check_pose(std::span<const Pose> pose) const {
    if (pose.size() != bones_.size()) {
        check::refuse("pose", "has " + std::to_string(pose.size()) + " entries, and the skeleton has " +
                                  std::to_string(bones_.size()) + " bones");
    }
    for (std::size_t i = 0; i < pose.size(); ++i) check::item("pose", i, [&] { checked(pose[i]); });
}

void Skeleton::drive(World& world, std::span<const Pose> pose, const Effort& effort, double time_step) {
    const StandardFloatMode mode;
    check_pose(pose);
    check::within("effort.joints", effort.joints, 0, 1e6);
    check::within("effort.root", effort.root, 0, 1e6);
    if (time_step == 0) return;
    check::time_step(time_step);

    Skeleton next = check::memory({" to drive a skeleton"}, [&] { return *this; });
    const Transaction transaction(world);
    for (std::size_t i = 0; i < bones_.size(); ++i) {
        const Bone& bone = bones_[i];
        Track& track = next.tracks_[i];
        const Pose in_parent = (i == 0 ? Pose{} : bones_[bone.parent].frame) * checked(pose[i]) * inverse(bone.frame);
        const Quat target = track.is_reversed ? inverse(in_parent.rotation) : in_parent.rotation;
        const Quat turn = target * inverse(std::exchange(track.last, target));
        const Vec3 velocity = has_last_ ? track.turn.after(rotation_vector(turn), time_step) : Vec3{};
        if (i == 0) {
            const Vec3 travel = in_parent.position - std::exchange(next.last_position_, in_parent.position);
            next.drive_root(world, in_parent, {has_last_ ? next.travel_.after(travel, time_step) : Vec3{}, velocity},
                            effort.root);
        } else if (!world.contains(bone.joint)) {
            continue;  // it has none, or that has broken
        } else if (effort.joints > 0) {
            world.set_drive(bone.joint, OrientationDrive{target, velocity, effort.joints * bone.max_torque});
        } else if (world.drive(bone.joint)) {
            world.set_drive(bone.joint, std::nullopt);
        }
    }
    next.has_last_ = true;
    *this = std::move(next);
}

void Skeleton::drive_root(World& world, const Pose& target, const Velocity& velocity, double effort) {
    if (effort == 0 && !world.contains(holder_)) return;
    const Pose now = world.pose(bones_[0].body);
    const bool has_turned = length(rotation_vector(now.rotation * inverse(held_at_.rotation))) > kMostTurnHeld;
    if (world.contains(holder_) && (effort == 0 || has_turned)) world.remove_joint(holder_);
    if (effort == 0) return;
    if (!world.contains(holder_)) {
        const std::array<std::optional<Freedom>, 3> free{Freedom{}, Freedom{}, Freedom{}};
        holder_ = world.add_joint(SixAxisJoint{{}, bones_[0].body, now.position, {}, free, free});
        held_at_ = now;
    }

    constexpr double kInstant = 1e-6;
    const Vec3 error = rotation_vector(target.rotation * inverse(now.rotation));
    const Quat wanted = rotation_of(error * (kMostTurnWanted / std::max(length(error), kMostTurnWanted))) *
                        now.rotation * inverse(held_at_.rotation);
    const std::array<double, 3> angles = angles_of(wanted);
    const std::array<double, 3> later = angles_of(rotation_of(velocity.angular * kInstant) * wanted);
    const Vector3<double> travel = vector_cast<double>(target.position - held_at_.position);
    const double force = effort * mass_ * std::max(length(world.settings().gravity), length(Settings{}.gravity));
    for (int k = 0; k < 3; ++k) {
        world.set_motor(holder_, Motor{0, travel[k], force, vector_cast<double>(velocity.linear)[k]},
                        Axis(int(Axis::AlongX) + k));
        world.set_motor(holder_, Motor{0, angles[k], force * reach_, (later[k] - angles[k]) / kInstant},
                        Axis(int(Axis::AboutX) + k));
    }
}

void Skeleton::teleport(World& world, std::span<const Pose> pose) {
    const StandardFloatMode mode;
    check_pose(pose);
    std::vector<Pose> in_world =
        check::memory({" to place a skeleton"}, [&] { return std::vector<Pose>(pose.size()); });
    const Transaction transaction(world);
    for (std::size_t i = 0; i < bones_.size(); ++i) {
        in_world[i] = (i == 0 ? Pose{} : in_world[bones_[i].parent]) * checked(pose[i]);
        world.teleport(bones_[i].body, in_world[i] * inverse(bones_[i].frame));
        world.set_velocity(bones_[i].body, {});
    }
    if (world.contains(holder_)) world.remove_joint(holder_);
    has_last_ = false;
    travel_ = {};
    for (Track& track : tracks_) track.turn = {};
}

std::vector<Pose> Skeleton::pose(const World& world) const {
    const StandardFloatMode mode;
    std::vector<Pose> pose = check::memory({" to read a skeleton"}, [&] { return std::vector<Pose>(bones_.size()); });
    for (std::size_t i = 0; i < bones_.size(); ++i) pose[i] = world.pose(bones_[i].body) * bones_[i].frame;
    for (std::size_t i = bones_.size() - 1; i > 0; --i) pose[i] = inverse(pose[bones_[i].parent]) * pose[i];
    return pose;
}

}  // namespace cairn
