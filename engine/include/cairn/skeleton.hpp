#pragma once

#include <cairn/world.hpp>
#include <span>
#include <vector>

namespace cairn {

struct Bone {
    BodyId body{};
    int parent = -1;  ///< An earlier bone. Only the first, which is the root, has none.
    /// A BallJoint or a HingeJoint between its body and its parent's. With a default handle, the bone is not driven.
    JointId joint{};
    Pose frame{};             ///< The animation's frame of the bone, in the frame of the body's shape.
    double max_torque = 300;  ///< Of its joint, at full effort.
};

/// How hard a skeleton follows its animation. At 0 it is limp.
struct Effort {
    double joints = 1;  ///< A share of each Bone::max_torque.
    /// How hard the world holds the root to its pose, in weights of the whole figure. A standing one needs about 3.
    double root = 0;
};

/// Drives a ragdoll to the poses of an animation, and reads it back in the same terms. A pose has an entry for each
/// bone: the root's frame in the world's, and each other bone's in its parent's.
///
/// It is plain data. For rollback, copy it when the world is saved, and copy it back on a restore.
class Skeleton {
public:
    Skeleton(const World& world, std::vector<Bone> bones);

    /// Call it before each step, with the pose for the end of that step. It sets the joints' drives.
    void drive(World& world, std::span<const Pose> pose, const Effort& effort, double time_step);
    /// Puts the bodies in a pose, at rest, and forgets how the animation was moving.
    void teleport(World& world, std::span<const Pose> pose);
    [[nodiscard]] std::vector<Pose> pose(const World& world) const;

    [[nodiscard]] std::span<const Bone> bones() const noexcept { return bones_; }

private:
    /// Follows the velocity of something that is given once a step.
    struct Rate {
        Vec3 mean{};  ///< Over the last step.
        double time_step = 0;

        /// At the end of a step in which it has changed by this much.
        Vec3 after(const Vec3& change, double new_time_step);
    };

    struct Track {
        bool is_reversed = false;  ///< The bone's body is its joint's body a.
        Quat last{};               ///< Its target.
        Rate turn{};
    };

    void drive_root(World& world, const Pose& target, const Velocity& velocity, double effort);
    void check_pose(std::span<const Pose> pose) const;

    std::vector<Bone> bones_;
    std::vector<Track> tracks_;
    double mass_ = 0, reach_ = 0;  ///< Of the whole figure; the second is from the root.
    bool has_last_ = false;
    JointId holder_;  ///< Between the world and the root,
    Pose held_at_;    ///< which is at rest when the root has this pose.
    Vec3 last_position_;
    Rate travel_;
};

}  // namespace cairn
