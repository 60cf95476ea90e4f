#include "viewer/hand.hpp"

#include <algorithm>
#include <cairn/vec3_math.hpp>

namespace cairn::viewer {
namespace {

constexpr double kClosingSeconds = 0.08;
/// Newtons for each kilogram of the body: enough to lift a figure by its hand.
constexpr double kStrength = 600;
/// In rad/s². It stops a held body spinning, and still lets it hang.
constexpr double kSpinFriction = 6;

}  // namespace

void Hand::grab(World& world, const Ray& ray, const Hit& hit) {
    release(world);
    if (world.mass_properties(hit.body).mass == 0) return;
    body_ = hit.body;
    local_point_ = inverse(world.pose(body_)) * hit.point;
    target_ = hit.point;
    reach_ = length(hit.point - ray.origin);
    joint_ = world.add_joint(CustomJoint{.body_b = body_, .rows = rows(world, 0)});
}

void Hand::aim(const Ray& ray) {
    target_ = ray.origin + reach_ / length(ray.direction) * ray.direction;
}

void Hand::pull(World& world, double time_step) const {
    if (holds(world)) world.set_rows(joint_, rows(world, time_step));
}

void Hand::release(World& world) {
    if (holds(world)) world.remove_joint(joint_);
    joint_ = {};
}

Vec3 Hand::point(const World& world) const {
    return world.pose(body_) * local_point_;
}

std::vector<CustomRow> Hand::rows(const World& world, double time_step) const {
    const MassProperties body = world.mass_properties(body_);
    const Vec3 arm = rotate(world.rotation(body_), local_point_ - body.centre);
    const Vec3 velocity = 1 / std::max(kClosingSeconds, 2 * time_step) * (target_ - point(world));
    const double force = kStrength * body.mass;
    const double torque = kSpinFriction * std::max({body.inertia.x, body.inertia.y, body.inertia.z});
    std::vector<CustomRow> made;
    for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
        made.push_back({.linear_b = axis,
                        .angular_b = cross(arm, axis),
                        .speed = dot(velocity, axis),
                        .lower = -force,
                        .upper = force});
        made.push_back({.angular_b = axis, .lower = -torque, .upper = torque});
    }
    return made;
}

}  // namespace cairn::viewer
