#include "io/urdf/robot_joints.hpp"

#include <algorithm>
#include <cairn/input_file.hpp>
#include <cairn/messages.hpp>
#include <numbers>

#include "io/affine.hpp"
#include "io/joint_with.hpp"

namespace cairn {
namespace {

using Type = RobotJointType;

std::string subject(const RobotJoint& joint) {
    return "joint " + in_quotes(joint.name);
}

bool allows(const RobotJoint& joint, double position) {
    // The position of a mimic joint is computed, so rounding may put it just outside a limit.
    constexpr double kSlack = 1e-6;
    return !joint.limits || (position > joint.limits->lower - kSlack && position < joint.limits->upper + kSlack);
}

void take_pose(const Robot& robot, const ImportOptions& options, const std::string& file,
               std::vector<double>& positions) {
    std::map<std::string_view, std::size_t> movable;
    std::vector<std::string_view> names;
    for (std::size_t index = 0; index < robot.joints.size(); ++index) {
        const RobotJoint& joint = robot.joints[index];
        if (joint.has_one_freedom() && !joint.mimic) movable.emplace(names.emplace_back(joint.name), index);
    }
    for (const auto& [name, position] : options.pose) {
        const auto found = movable.find(name);
        if (found == movable.end())
            refuse_file(file, "pose: no joint with a position of its own is named " + in_quotes(name) +
                                  suggestion(name, names));
        if (!allows(robot.joints[found->second], position))
            refuse_file(file, "pose: " + in_quotes(name) + " would be outside its limits");
        positions[found->second] = position;
    }
}

/// Sets the position of each mimic joint from the joint that it follows, which may itself be a mimic. Refuses a cycle.
void follow_mimics(const Robot& robot, const std::string& file, std::vector<double>& positions) {
    std::vector<bool> is_placed(robot.joints.size());
    for (std::size_t first = 0; first < robot.joints.size(); ++first) {
        std::vector<std::size_t> chain;
        for (std::size_t index = first; robot.joints[index].mimic && !is_placed[index];
             index = robot.joints[index].mimic->joint) {
            if (chain.size() == robot.joints.size()) refuse_file(file, subject(robot.joints[index]) + " mimics itself");
            chain.push_back(index);
        }
        for (; !chain.empty(); chain.pop_back()) {
            const Mimic& mimic = *robot.joints[chain.back()].mimic;
            positions[chain.back()] = mimic.multiplier * positions[mimic.joint] + mimic.offset;
            is_placed[chain.back()] = true;
        }
    }
}

/// A freedom with only the joint's damping, as a spring with no stiffness, and its dry friction.
Freedom passive_freedom(const RobotJoint& joint) {
    Freedom freedom{.friction = joint.friction};
    if (joint.damping > 0) freedom.spring = Spring{.damping = joint.damping};
    return freedom;
}

Freedom freedom_of(const RobotJoint& joint, double position, bool with_servos, Warnings& warnings) {
    // A hinge that is added to a world starts within half a turn of 0, so whole turns come off its limits and its
    // target.
    constexpr double kTurn = 2 * std::numbers::pi;
    const double turns =
        joint.type != Type::Prismatic && std::abs(position) > kTurn / 2 ? kTurn * std::round(position / kTurn) : 0;
    if (turns != 0)
        warnings.add(subject(joint), "it starts beyond half a turn, so whole turns come off its angle and limits");

    Freedom freedom = passive_freedom(joint);
    if (joint.limits) freedom.limits = Limits{joint.limits->lower - turns, joint.limits->upper - turns};
    const bool wants_servo = with_servos && !joint.mimic;
    if (wants_servo && joint.effort > 0) {
        freedom.motor = Motor{.target = position - turns, .max_force = joint.effort};
        freedom.max_speed = joint.velocity;
        return freedom;
    }
    if (wants_servo) warnings.add(subject(joint), "with no effort limit, it gets no servo");
    // The velocity limit is that of the joint's actuator, so nothing brakes a passive joint.
    if (joint.velocity < kUnlimited) warnings.add(subject(joint), "with no servo, the velocity limit is not enforced");
    return freedom;
}

Quat frame_along(const Vec3& x) {
    const Vec3 side = cross(x, std::abs(x.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
    const Vec3 z = side * (1 / length(side));
    return rotation_to(x, cross(z, x), z);
}

/// `frame` is the joint's, in the world.
JointDef definition_of(const RobotJoint& joint, const Pose& frame, double position, bool with_servos,
                       Warnings& warnings) {
    const Vec3 axis = rotate(frame.rotation, joint.axis);
    if (joint.has_one_freedom()) {
        const Freedom freedom = freedom_of(joint, position, with_servos, warnings);
        if (joint.type == Type::Prismatic) return joint_with<SliderJoint>(frame.position, axis, freedom);
        return joint_with<HingeJoint>(frame.position, axis, freedom);
    }
    if (with_servos) warnings.add(subject(joint), "with several freedoms, it gets no servo");
    const Freedom drag = passive_freedom(joint);
    SixAxisJoint six{.anchor = frame.position, .frame = frame_along(axis)};
    six.about[0] = drag;
    if (joint.type == Type::Planar) {
        six.along[1] = six.along[2] = drag;
        return six;
    }
    if (drag.friction > 0 || drag.spring) warnings.add(subject(joint), "<dynamics> is not read for a spherical joint");
    return BallJoint{.anchor = frame.position};
}

}  // namespace

std::vector<double> first_positions(const Robot& robot, const ImportOptions& options, const std::string& file,
                                    Warnings& warnings) {
    std::vector<double> positions;
    positions.reserve(robot.joints.size());
    for (const RobotJoint& joint : robot.joints) {
        positions.push_back(joint.limits ? std::clamp(0.0, joint.limits->lower, joint.limits->upper) : 0);
    }
    take_pose(robot, options, file, positions);
    follow_mimics(robot, file, positions);
    for (std::size_t index = 0; index < positions.size(); ++index) {
        const RobotJoint& joint = robot.joints[index];
        if (!(std::abs(positions[index]) < 1e6))
            refuse_file(file, subject(joint) + ": its first position must be finite and below 1e6");
        if (!allows(joint, positions[index])) warnings.add(subject(joint), "its <mimic> starts it outside its limits");
    }
    return positions;
}

Pose motion_of(const RobotJoint& joint, double position) {
    if (position == 0) return {};
    return joint.type == Type::Prismatic ? Pose{.position = position * joint.axis}
                                         : Pose{.rotation = rotation_about(joint.axis, position)};
}

void add_robot_joints(Scene& scene, const Robot& robot, std::span<const ImportedLink> links,
                      std::span<const double> positions, bool with_servos, Warnings& warnings) {
    std::vector<std::size_t> places;
    for (std::size_t index = 0; index < robot.joints.size(); ++index) {
        const RobotJoint& joint = robot.joints[index];
        places.push_back(scene.joints.size());
        if (joint.type == Type::Fixed || joint.type == Type::Floating) continue;
        const ImportedLink& parent = links[joint.parent];
        const BodyDef& carrier = scene.bodies[parent.body].def;
        const Pose frame = Pose{carrier.position, carrier.rotation} * parent.pose * joint.origin;
        SceneJoint added{parent.body, links[joint.child].body,
                         definition_of(joint, frame, positions[index], with_servos, warnings)};
        added.name = joint.name;
        if (positions[index] != 0) added.options.pose_b = frame;
        scene.joints.push_back(added);
    }
    for (std::size_t index = 0; index < robot.joints.size(); ++index) {
        const std::optional<Mimic>& mimic = robot.joints[index].mimic;
        if (!mimic) continue;
        scene.joints.push_back({.def = GearJoint{.ratio = mimic->multiplier},
                                .name = robot.joints[index].name + " mimic",
                                .first = places[mimic->joint],
                                .second = places[index]});
    }
}

}  // namespace cairn
