// The keys of a scene file, and the members that they stand for. The reader and the writer both go by these tables.
#pragma once

#include <array>
#include <cairn/json_record.hpp>
#include <cairn/scene.hpp>
#include <string_view>
#include <tuple>

namespace cairn {

enum class Need { Optional, Required };

template <class Owner, class Value>
struct Key {
    constexpr Key(std::string_view key, Value Owner::*place, Need needed = Need::Optional)
        : name(key), member(place), need(needed) {}

    std::string_view name;
    Value Owner::*member;
    Need need;  ///< An optional key is not written while it has its default.
};

template <class T>
inline constexpr std::tuple<> kKeys{};

template <class T, class Visit>
void for_each_key(const Visit& visit) {
    std::apply([&](const auto&... key) { (visit(key), ...); }, kKeys<T>);
}

template <class T>
inline constexpr auto kKeyNames =
    std::apply([](const auto&... key) { return std::array<std::string_view, sizeof...(key)>{key.name...}; }, kKeys<T>);

/// How a file spells each Motion, Combine, shape type and joint type, in the order of the enumeration or the variant.
inline constexpr auto kMotionNames = std::to_array<std::string_view>({"static", "kinematic", "dynamic"});
inline constexpr auto kCombineNames = std::to_array<std::string_view>({"mean", "min", "max", "product", "default"});
inline constexpr std::array<std::string_view, std::variant_size_v<Geometry>> kShapeTypes{
    "box", "sphere", "capsule", "cylinder", "hull", "mesh", "height_field", "plane", "compound"};
inline constexpr std::array<std::string_view, std::variant_size_v<JointDef>> kJointTypes{
    "ball", "hinge", "slider", "fixed", "distance", "wheel", "six_axis", "gear", "custom", "ignored_pair", "vehicle"};
static_assert(!kShapeTypes.back().empty() && !kJointTypes.back().empty(), "every type needs a name");

inline constexpr auto kAxisNames = std::to_array<std::string_view>({"x", "y", "z"});

/// The largest whole number that every reader of JSON keeps exact.
inline constexpr std::uint64_t kLargestExact = JsonRecord::kLargestWhole;

// CAIRN_KEYS defines kKeys<Type>. MAY is an optional key and MUST a required one, each named as its member is.
#define CAIRN_KEYS(Type, ...)                \
    template <>                              \
    inline constexpr auto kKeys<Type> = [] { \
        using Owner = Type;                  \
        return std::tuple{__VA_ARGS__};      \
    }()
#define MAY(member) Key(#member, &Owner::member)
#define MUST(member) Key(#member, &Owner::member, Need::Required)

CAIRN_KEYS(Scene, MAY(gravity), MAY(time_step), MAY(steps), MAY(sleep), MAY(substeps), MAY(hit_speed));
CAIRN_KEYS(Pose, MAY(position), MAY(rotation));
CAIRN_KEYS(Expectations, MAY(max_joint_gap), MAY(max_energy_gain), MAY(tolerance), MAY(baseline_every));
CAIRN_KEYS(EndRegion, MUST(low), MUST(high));
CAIRN_KEYS(Tolerance, MAY(position), MAY(rotation), MAY(velocity), MAY(angular_velocity));

CAIRN_KEYS(Box, MUST(half_extents));
CAIRN_KEYS(Sphere, MUST(radius));
CAIRN_KEYS(Capsule, MUST(radius), MUST(half_height));
CAIRN_KEYS(Cylinder, MUST(radius), MUST(half_height));
CAIRN_KEYS(Hull, MUST(points));
CAIRN_KEYS(Mesh, MUST(vertices), MUST(triangles), MAY(materials), MAY(triangle_materials));
CAIRN_KEYS(HeightField, MUST(columns), MAY(spacing_x), MAY(spacing_z), MUST(heights), MAY(materials),
           MAY(cell_materials));
CAIRN_KEYS(Child, MAY(position), MAY(rotation), MAY(material), MAY(relative_density), MAY(filter));
CAIRN_KEYS(CollisionFilter, MAY(layers), MAY(mask));
CAIRN_KEYS(Material, MAY(friction), MAY(restitution), MAY(rolling_resistance), MAY(friction_priority),
           MAY(static_friction), MAY(friction_rule), MAY(restitution_rule), MAY(id));

CAIRN_KEYS(Inertia, MUST(moments), MAY(axes));
CAIRN_KEYS(Reports, MAY(contacts), MAY(hits), MAY(sleep), MAY(moves));
CAIRN_KEYS(AxisSet, MAY(x), MAY(y), MAY(z));
CAIRN_KEYS(Fluid, MAY(density), MAY(velocity), MAY(drag), MAY(damping), MAY(wave_damping));
CAIRN_KEYS(BodyDef, MAY(motion), MAY(position), MAY(rotation), MAY(density), MAY(mass), MAY(centre), MAY(inertia),
           MAY(velocity), MAY(angular_velocity), MAY(linear_damping), MAY(angular_damping), MAY(surface_velocity),
           MAY(gravity_scale), MAY(locked_travel), MAY(locked_turn), MAY(can_sleep), MAY(layers), MAY(mask),
           MAY(sensor), MAY(reports), MAY(user_data), MAY(enabled), MAY(one_way), MAY(fluid));

CAIRN_KEYS(Spring, MAY(stiffness), MAY(damping), MAY(target), MAY(speed), MAY(max_force));
CAIRN_KEYS(Freedom, MAY(limits), MAY(motor), MAY(spring), MAY(armature), MAY(friction), MAY(max_speed), MAY(force),
           MAY(damping));
CAIRN_KEYS(OrientationDrive, MAY(target), MAY(velocity), MAY(max_torque), MAY(stiffness), MAY(damping));
CAIRN_KEYS(BallJoint, MAY(axis), MAY(cone), MAY(twist), MAY(side_cone), MAY(side), MAY(drive));
CAIRN_KEYS(HingeJoint, MAY(axis), MAY(limits), MAY(motor), MAY(spring), MAY(armature), MAY(friction), MAY(max_speed),
           MAY(force), MAY(damping));
CAIRN_KEYS(SliderJoint, MAY(axis), MAY(limits), MAY(motor), MAY(spring), MAY(armature), MAY(friction), MAY(max_speed),
           MAY(force), MAY(damping));
CAIRN_KEYS(DistanceJoint, MAY(limits), MAY(motor), MAY(spring), MAY(armature), MAY(friction), MAY(max_speed),
           MAY(force), MAY(damping));
CAIRN_KEYS(WheelJoint, MAY(axle), MAY(up), MAY(suspension), MAY(steering), MAY(drive));
CAIRN_KEYS(SixAxisJoint, MAY(frame), MAY(along), MAY(about));
CAIRN_KEYS(GearJoint, MAY(ratio), MAY(freedom));
CAIRN_KEYS(CustomRow, MAY(linear_a), MAY(angular_a), MAY(linear_b), MAY(angular_b), MAY(speed), MAY(error), MAY(lower),
           MAY(upper), MAY(friction_row));
CAIRN_KEYS(CustomJoint, MUST(rows));
CAIRN_KEYS(JointOptions, MAY(break_force), MAY(break_torque), MAY(bodies_collide), MAY(pose_a), MAY(pose_b),
           MAY(user_data));

CAIRN_KEYS(Tyre, MAY(friction), MAY(peak_slip), MAY(peak_angle), MAY(sliding), MAY(rolling_resistance));
CAIRN_KEYS(Wheel, MAY(position), MAY(radius), MAY(width), MAY(inertia), MAY(travel), MAY(stiffness), MAY(damping),
           MAY(max_steer), MAY(drive), MAY(brake_torque), MAY(handbrake_torque), MAY(tyre));
CAIRN_KEYS(AntiRollBar, MAY(left), MAY(right), MAY(stiffness));
CAIRN_KEYS(Drivetrain, MAY(max_torque), MAY(max_power), MAY(max_speed), MAY(gears), MAY(reverse_gear),
           MAY(torque_bias));
CAIRN_KEYS(VehicleControls, MAY(throttle), MAY(brake), MAY(handbrake), MAY(steering), MAY(gear));
CAIRN_KEYS(VehicleJoint, MUST(wheels), MAY(anti_roll_bars), MAY(drivetrain), MAY(forward), MAY(up), MAY(anti_lock),
           MAY(air_drag), MAY(downforce), MAY(controls));

CAIRN_KEYS(AffineTerms, MAY(constant), MAY(length), MAY(speed));
CAIRN_KEYS(Transmission, MAY(gear));
CAIRN_KEYS(SceneActuator, MAY(name), MAY(gain), MAY(bias), MAY(control_range), MAY(force_range), MAY(control));
CAIRN_KEYS(SceneSite, MAY(name), MAY(position), MAY(rotation));
CAIRN_KEYS(SceneVisual, MAY(position), MAY(rotation), MAY(colour));
CAIRN_KEYS(BodyState, MAY(position), MAY(rotation), MAY(velocity), MAY(angular_velocity));
CAIRN_KEYS(KeyframeJoint, MUST(position));
CAIRN_KEYS(Keyframe, MUST(name), MAY(controls));

#undef CAIRN_KEYS
#undef MAY
#undef MUST

}  // namespace cairn
