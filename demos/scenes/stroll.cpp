// A ragdoll follows a walking animation, goes limp when it is knocked off its stride, and gets up again.
#include <algorithm>
#include <array>
#include <cairn/skeleton.hpp>

#include "scenes/parts.hpp"

namespace cairn::scenes {
namespace {

constexpr double kThigh = 0.44, kShin = 0.44;
constexpr std::uint64_t kSkin = paint(0xF0C8A0), kTrousers = paint(0x4C6AA4);

/// The figure stands along y and faces x. A bone's frame is at its joint, and along the world's axes.
struct BoneDef {
    const char* name;
    int parent;
    Vec3 joint;
    double reach;  ///< Up from the joint, or down if it is negative.
    double radius;
    std::uint64_t colour;
    std::optional<Limits> hinge{};  ///< About z. Without it, the joint is a ball.
};

enum BoneIndex { Pelvis, Chest, Head, UpperArm, Forearm, Thigh, Shin };
/// From a bone of the left side to the same of the right.
constexpr int kOtherSide = 4;
constexpr Limits kElbow{0, 2.4}, kKnee{-2.4, 0};

constexpr auto kBones = std::to_array<BoneDef>({
    {"pelvis", -1, {0, 0.92, 0}, 0.18, 0.13, kTrousers},
    {"chest", Pelvis, {0, 1.1, 0}, 0.38, 0.15, kRed},
    {"head", Chest, {0, 1.55, 0}, 0.18, 0.11, kSkin},
    {"left_upper_arm", Chest, {0, 1.43, -0.21}, -0.3, 0.052, kRed},
    {"left_forearm", UpperArm, {0, 1.13, -0.21}, -0.3, 0.042, kSkin, kElbow},
    {"left_thigh", Pelvis, {0, 0.92, -0.09}, -kThigh, 0.075, kTrousers},
    {"left_shin", Thigh, {0, 0.92 - kThigh, -0.09}, -kShin, 0.058, kTrousers, kKnee},
    {"right_upper_arm", Chest, {0, 1.43, 0.21}, -0.3, 0.052, kRed},
    {"right_forearm", UpperArm + kOtherSide, {0, 1.13, 0.21}, -0.3, 0.042, kSkin, kElbow},
    {"right_thigh", Pelvis, {0, 0.92, 0.09}, -kThigh, 0.075, kTrousers},
    {"right_shin", Thigh + kOtherSide, {0, 0.92 - kThigh, 0.09}, -kShin, 0.058, kTrousers, kKnee},
});

/// After the ground come the bones, and then the ball.
constexpr std::size_t kFirstBone = 1, kBall = kFirstBone + kBones.size();

void add_bones(Scene& scene) {
    for (const BoneDef& bone : kBones) {
        const Capsule capsule{bone.radius, std::abs(bone.reach) / 2 - bone.radius / 2};
        const std::size_t body =
            add_body(scene, add_shape(scene, bone.name, capsule), bone.joint + bone.reach / 2 * kY);
        scene.bodies[body].name = bone.name;
        scene.bodies[body].def.angular_damping = 1;
        scene.bodies[body].def.user_data = bone.colour;
        if (bone.parent < 0) continue;
        const std::size_t parent = kFirstBone + bone.parent;
        const bool is_limb = bone.reach < 0;
        if (bone.hinge) {
            add_joint(scene, parent, body, HingeJoint{.anchor = bone.joint, .axis = kZ, .limits = bone.hinge});
        } else {
            add_joint(scene, parent, body,
                      BallJoint{.anchor = bone.joint,
                                .axis = is_limb ? -kY : kY,
                                .cone = is_limb ? 1.9 : 0.8,
                                .twist = Limits{-0.6, 0.6},
                                .side_cone = is_limb ? 0.9 : 0.4});
        }
    }
}

Skeleton skeleton_in(const World& world) {
    const std::vector<JointId> joints = world.joints();
    std::vector<Bone> bones;
    bones.reserve(kBones.size());
    for (std::size_t index = 0; index < kBones.size(); ++index) {
        bones.push_back({.body = world.body_at(kFirstBone + index),
                         .parent = kBones[index].parent,
                         .joint = index == 0 ? JointId{} : joints.at(index - 1),
                         .frame = {-kBones[index].reach / 2 * kY}});
    }
    return {world, std::move(bones)};
}

struct Gait {
    double phase = 0;   ///< Radians. Two paces take 2π.
    double stride = 0;  ///< From 0, standing, to 1.
    double crouch = 0;  ///< Likewise.
};

/// The animation, for a figure that stands at `place`. Its hips are as high as lets the lower foot skim the ground.
std::vector<Pose> animated(const Pose& place, const Gait& gait) {
    std::vector<Pose> pose;
    pose.reserve(kBones.size());
    for (const BoneDef& bone : kBones)
        pose.push_back({bone.parent < 0 ? Vec3{} : bone.joint - kBones[bone.parent].joint});
    const auto bend = [&](int bone, double angle) { pose[bone].rotation = rotation_about(kZ, angle); };
    double leg = 0;
    for (const int side : {0, kOtherSide}) {
        const double phase = gait.phase + (side == 0 ? 0 : kPi);
        const double swing = gait.stride * sine(phase);
        const double lift = gait.stride * (1 + cosine(phase + 0.5)) / 2;
        const double hip = 0.4 * swing + 0.15 * gait.stride + 1.4 * gait.crouch;
        const double knee = -1.0 * lift * lift - 2.1 * gait.crouch;
        bend(Thigh + side, hip);
        bend(Shin + side, knee);
        bend(UpperArm + side, -0.5 * swing + 0.9 * gait.crouch);
        bend(Forearm + side, 0.5 * gait.stride - 0.25 * swing + 0.4 * gait.crouch);
        leg = std::max(leg, kThigh * cosine(hip) + kShin * cosine(hip + knee));
    }
    bend(Chest, -0.06 * gait.stride - 0.6 * gait.crouch);
    pose[Pelvis] = place * Pose{(leg + 0.04) * kY};
    return pose;
}

/// From 0 to 1, with no jump in speed at either end.
double eased(double share) {
    const double t = std::clamp(share, 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

/// The world holds the pelvis to the animation, so the figure does not have to balance.
class Animator : public Pilot {
public:
    explicit Animator(const World& world) : skeleton_(skeleton_in(world)), ball_(world.body_at(kBall)) {
        // A world that was saved, or has changed its precision, may have the figure in any pose.
        if (length(world.position(body()) - kBones[Pelvis].joint) > 0.1) enter(State::Limp);
    }

    void steer(World& world, const Stick& stick, double time_step) override {
        taken_ = taken_ || stick.forward != 0 || stick.right != 0;
        seconds_ += time_step;
        switch (state_) {
            case State::Walking: walk(world, stick, time_step); break;
            case State::Limp: lie(world, time_step); break;
            case State::Rising: rise(world, time_step); break;
        }
    }

    [[nodiscard]] BodyId body() const override { return skeleton_.bones()[Pelvis].body; }
    [[nodiscard]] std::unique_ptr<Pilot> clone() const override { return std::make_unique<Animator>(*this); }

private:
    enum class State { Walking, Limp, Rising };
    static constexpr double kRootEffort = 3;

    void enter(State state) {
        state_ = state;
        seconds_ = 0;
    }

    void walk(World& world, const Stick& stick, double time_step) {
        constexpr double kSpeed = 1.2, kPhaseRate = 6, kSecondsToThrow = 4;
        // Metres that the pelvis may be knocked from where the animation has it.
        constexpr double kMostStumble = 0.06;
        const Vec3 wanted = animated(place_, gait_)[Pelvis].position;
        if (stick.jump || length(skeleton_.pose(world)[Pelvis].position - wanted) > kMostStumble) enter(State::Limp);
        if (!taken_ && seconds_ > kSecondsToThrow && !world.definition(ball_).enabled) throw_ball(world, kSpeed);

        const double stride = taken_ ? std::max(stick.forward, 0.0) : 1;
        gait_.stride += std::clamp(stride - gait_.stride, -2 * time_step, 2 * time_step);
        gait_.phase += kPhaseRate * time_step;
        const double turn_rate = taken_ ? -2 * stick.right : 0.4;
        place_.rotation = normalised(rotation_about(kY, turn_rate * time_step) * place_.rotation);
        place_.position += kSpeed * gait_.stride * time_step * (place_.rotation * kX);
        skeleton_.drive(world, animated(place_, gait_), {1, kRootEffort}, time_step);
    }

    void throw_ball(World& world, double walking_speed) const {
        constexpr double kFlightSeconds = 0.4;
        const Vec3 from = place_ * Vec3{4, 1.2, -0.6};
        const Vec3 to = place_ * Vec3{walking_speed * kFlightSeconds, 1.2, 0};
        world.set_enabled(ball_, true);
        world.teleport(ball_, {from});
        world.set_velocity(ball_, {(to - from) / kFlightSeconds - kFlightSeconds / 2 * world.settings().gravity});
    }

    void lie(World& world, double time_step) {
        constexpr double kLeastSeconds = 2.5;
        fallen_ = skeleton_.pose(world);
        skeleton_.drive(world, fallen_, {0, 0}, time_step);
        if (seconds_ < kLeastSeconds || length(world.velocity(body())) > 0.2) return;
        world.set_enabled(ball_, false);
        place_.position = {fallen_[Pelvis].position.x, 0, fallen_[Pelvis].position.z};
        gait_ = {};
        enter(State::Rising);
    }

    /// It blends from how it fell into a crouch, and then straightens.
    void rise(World& world, double time_step) {
        constexpr double kGatherSeconds = 1.3, kStraightenSeconds = 0.9;
        const double gathered = eased(seconds_ / kGatherSeconds);
        std::vector<Pose> pose =
            animated(place_, {.crouch = 1 - eased((seconds_ - kGatherSeconds) / kStraightenSeconds)});
        for (std::size_t bone = 0; bone < pose.size(); ++bone) {
            pose[bone] = {lerp(fallen_[bone].position, pose[bone].position, gathered),
                          slerp(fallen_[bone].rotation, pose[bone].rotation, gathered)};
        }
        skeleton_.drive(world, pose, {gathered, kRootEffort}, time_step);
        if (seconds_ > kGatherSeconds + kStraightenSeconds) enter(State::Walking);
    }

    Skeleton skeleton_;
    BodyId ball_;
    State state_ = State::Walking;
    double seconds_ = 0;  ///< In that state.
    Pose place_;          ///< On the ground under the figure, and facing its way.
    Gait gait_;
    std::vector<Pose> fallen_;
    bool taken_ = false;
};

}  // namespace

Scene stroll() {
    Scene scene{.steps = 660};
    add_ground(scene);
    add_bones(scene);
    SceneBody& ball = scene.bodies[add_part(scene, {Sphere{0.22}, {4, 1.2, 0}}, 25)];
    ball.name = "ball";
    ball.material.rolling_resistance = 0.03;
    ball.def.user_data = kYellow;
    ball.def.enabled = false;
    return scene;
}

std::unique_ptr<Pilot> stroll_pilot(World& world, const Scene& /*scene*/) {
    return std::make_unique<Animator>(world);
}

}  // namespace cairn::scenes
