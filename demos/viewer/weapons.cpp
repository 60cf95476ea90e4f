#include "viewer/weapons.hpp"

#include <algorithm>
#include <cairn/vec3_math.hpp>
#include <cmath>

namespace cairn::viewer {
namespace {

constexpr double kFlightSeconds = 0.5;
constexpr double kFarthestAim = 200;
constexpr double kEarthGravity = 9.81;

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

}  // namespace

Cannon::Cannon(const World& world) {
    const std::vector<BodyId> bodies = world.bodies();
    std::vector<double> sizes;
    std::vector<double> masses;
    for (std::size_t index = 0; index < bodies.size(); index += 1 + bodies.size() / 200) {
        const double mass = world.mass_properties(bodies[index]).mass;
        if (mass == 0) continue;
        const Extent extent = world.extent(bodies[index]);
        sizes.push_back(length(extent.high - extent.low));
        masses.push_back(mass);
    }
    if (sizes.empty()) return;
    radius_ = 0.3 * median(sizes);
    mass_ = 4 * median(masses);
}

void Cannon::shoot(World& world, const Ray& ray) {
    const Vec3 direction = 1 / length(ray.direction) * ray.direction;
    const Vec3 muzzle = ray.origin + 6 * radius_ * direction;
    const std::optional<Hit> hit = world.cast_ray({muzzle, direction, kFarthestAim});
    const double range = std::max(hit ? hit->distance : 100 * radius_, 10 * radius_);
    const Vec3 velocity = range / kFlightSeconds * direction - kFlightSeconds / 2 * world.settings().gravity;

    if (!shape_) shape_ = world.add_shape(Sphere{radius_}, {.restitution = 0.2, .rolling_resistance = radius_ / 20});
    const BodyDef def{.shape = shape_, .position = muzzle, .mass = mass_, .velocity = velocity};
    if (shots_ < kMostBalls) {
        balls_.push_back(world.add_body(def));
    } else {
        world.redefine(balls_[shots_ % kMostBalls], def);
    }
    ++shots_;
}

void explode(World& world, const Vec3& centre, double radius) {
    const std::vector<BodyId> bodies = world.bodies();
    const std::vector<BodyState> states = world.states(bodies);
    const double top_speed = 2 * std::sqrt(kEarthGravity * radius);
    std::vector<Push> pushes;
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        const Vec3 offset = states[index].position - centre;
        if (length(offset) >= radius) continue;
        const Vec3 away = offset + Vec3{0, length(offset) / 2 + radius / 10, 0};
        if (length(away) == 0) continue;
        const double impulse = world.mass_properties(bodies[index]).mass * top_speed * (1 - length(offset) / radius);
        if (impulse > 0) pushes.push_back({.body = bodies[index], .linear = impulse / length(away) * away});
    }
    world.apply_impulse(pushes);
}

}  // namespace cairn::viewer
