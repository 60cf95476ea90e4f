#include "viewer/camera.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace cairn::viewer {
namespace {

/// The tangent of half the vertical field of view.
constexpr float kHalfHeight = 0.36F;
constexpr float kFramedShare = 0.88F;
constexpr float kRadiansPerHeight = 3.5F;
constexpr float kSteepest = 1.55F;
constexpr float kNearest = 1e-3F;
constexpr float kFarthest = 1e6F;

}  // namespace

void Camera::frame(const Bounds& bounds, float aspect) {
    if (bounds.empty()) return;
    target_ = bounds.centre();
    distance_ = kNearest;
    for (const glm::vec3& corner : bounds.corners()) {
        const glm::vec3 seen = (corner - target_) * axes();
        const float off_centre = std::max(std::abs(seen.x) / aspect, std::abs(seen.y));
        distance_ = std::max(distance_, seen.z + off_centre / (kHalfHeight * kFramedShare));
    }
}

void Camera::orbit(const glm::vec2& drag) {
    heading_ -= kRadiansPerHeight * drag.x;
    elevation_ = std::clamp(elevation_ + kRadiansPerHeight * drag.y, -kSteepest, kSteepest);
}

void Camera::pan(const glm::vec2& drag) {
    target_ += axes() * glm::vec3(-drag.x, drag.y, 0) * (2 * kHalfHeight * distance_);
}

void Camera::zoom(float wheel_clicks) {
    distance_ = std::clamp(distance_ * std::pow(0.88F, wheel_clicks), kNearest, kFarthest);
}

void Camera::look(const glm::vec2& drag) {
    const glm::vec3 before = eye();
    orbit(drag / 3.0F);
    target_ += before - eye();
}

void Camera::fly(const glm::vec3& way) {
    target_ += distance_ * (way.x * axes()[0] + glm::vec3(0, way.y, 0) - way.z * axes()[2]);
}

void Camera::turn_to(float heading, float elevation) {
    heading_ = heading;
    elevation_ = elevation;
}

glm::vec3 Camera::direction_at(const glm::vec2& point, float aspect) const {
    return glm::normalize(axes() * glm::vec3(point.x * aspect * kHalfHeight, point.y * kHalfHeight, -1));
}

glm::mat4 Camera::clip_from_world(float aspect) const {
    return glm::translate(clip_from_direction(aspect), -eye());
}

glm::mat4 Camera::clip_from_direction(float aspect) const {
    const glm::mat4 projection = glm::perspective(2 * std::atan(kHalfHeight), aspect, distance_ / 50, distance_ * 200);
    return projection * glm::mat4(glm::transpose(axes()));
}

glm::mat3 Camera::axes() const {
    const glm::vec3 right(std::cos(heading_), 0, -std::sin(heading_));
    const glm::vec3 back(std::cos(elevation_) * -right.z, std::sin(elevation_), std::cos(elevation_) * right.x);
    return {right, glm::cross(back, right), back};
}

}  // namespace cairn::viewer
