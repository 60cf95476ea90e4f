#pragma once

#include <glm/mat4x4.hpp>

#include "viewer/bounds.hpp"

namespace cairn::viewer {

/// Orbits a target, with y up. `aspect` is the view's width over its height.
class Camera {
public:
    /// Moves, without turning, to where the bounds just fit.
    void frame(const Bounds& bounds, float aspect);

    // A drag is in heights of the view, rightwards and downwards.
    void orbit(const glm::vec2& drag);
    void pan(const glm::vec2& drag);
    void zoom(float wheel_clicks);
    /// Turns about the eye.
    void look(const glm::vec2& drag);
    /// Rightwards, up and forwards, in distances to the target.
    void fly(const glm::vec3& way);
    void move_to(const glm::vec3& target) { target_ = target; }
    /// Radians. With both 0, the camera looks along -z.
    void turn_to(float heading, float elevation);
    void set_distance(float distance) { distance_ = distance; }

    /// Through a point of the view, whose edges are at -1 and 1, with y up.
    [[nodiscard]] glm::vec3 direction_at(const glm::vec2& point, float aspect) const;
    /// The level direction in which it looks.
    [[nodiscard]] glm::vec3 ahead() const { return glm::cross(glm::vec3(0, 1, 0), axes()[0]); }

    [[nodiscard]] glm::vec3 target() const { return target_; }
    [[nodiscard]] float distance() const { return distance_; }
    [[nodiscard]] glm::vec3 eye() const { return target_ + distance_ * axes()[2]; }
    [[nodiscard]] glm::mat4 clip_from_world(float aspect) const;
    /// Ignores where the camera is.
    [[nodiscard]] glm::mat4 clip_from_direction(float aspect) const;

private:
    /// The columns point right, up and back.
    [[nodiscard]] glm::mat3 axes() const;

    glm::vec3 target_{0};
    float distance_ = 10;
    float heading_ = 0.6F;
    float elevation_ = 0.36F;
};

}  // namespace cairn::viewer
