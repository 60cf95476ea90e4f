#pragma once

#include <cairn/world.hpp>

namespace cairn::viewer {

/// Drags a point of a body after the mouse. It is a joint, so whatever hangs on the body comes along.
class Hand {
public:
    /// Takes hold of what the ray hit, if that is dynamic.
    void grab(World& world, const Ray& ray, const Hit& hit);
    /// The point is drawn to the ray, at the distance at which it was grabbed.
    void aim(const Ray& ray);
    /// Call it before each step.
    void pull(World& world, double time_step) const;
    void release(World& world);

    [[nodiscard]] bool holds(const World& world) const { return world.contains(joint_); }
    /// These need a body to be held.
    [[nodiscard]] Vec3 point(const World& world) const;
    [[nodiscard]] Vec3 target() const { return target_; }

private:
    [[nodiscard]] std::vector<CustomRow> rows(const World& world, double time_step) const;

    BodyId body_;
    JointId joint_;
    Vec3 local_point_, target_;
    double reach_ = 0;
};

}  // namespace cairn::viewer
