#include "gameplay/feeler.hpp"

#include <algorithm>

namespace cairn {
namespace {

constexpr int kMaxCasts = 5;  // A corner takes three planes, and a curved wall may take more.
constexpr double kUpright = 1e-3;

}  // namespace

Pose capsule_pose(const CharacterDef& def, const Vec3& feet) {
    // The shortest turn from y to up.
    const Vec3 half{def.up.z, 1 + def.up.y, -def.up.x};
    const double size = length(half);
    return {feet + def.height / 2 * def.up,
            size < 1e-6 ? Quat{1, 0, 0, 0} : Quat{half.x / size, 0, half.z / size, half.y / size}};
}

Feeler::Feeler(const World& world, const CharacterDef& def, ShapeId shape, BodyId body)
    : world_(world),
      def_(def),
      shape_(shape),
      filter_{.accept = [&world, body](BodyId other) { return world.may_collide(body, other); }},
      skin_(skin_of(def)),
      // A slope of just the limit is a floor, whatever the rounding.
      least_cosine_(rotation_about({0, 1, 0}, 2 * def.max_slope).w - 1e-5) {}

bool Feeler::is_steep(const Vec3& normal) const {
    return !is_floor(normal) && dot(normal, def_.up) > kUpright;
}

double Feeler::steepest_rise(double run) const {
    return run * std::sqrt(1 - least_cosine_ * least_cosine_) / least_cosine_;
}

std::optional<Hit> Feeler::cast(const Vec3& feet, const Vec3& direction, double distance) const {
    return world_.cast_shape({shape_, capsule_pose(def_, feet), direction, distance}, filter_);
}

std::vector<Obstacle> Feeler::obstacles(const Vec3& feet, double reach) const {
    std::vector<Obstacle> near;
    for (const Hit& hit : world_.overlap(shape_, capsule_pose(def_, feet), filter_, reach + skin_))
        near.push_back({hit, {hit.normal, hit.distance - skin_}});
    return near;
}

Vec3 Feeler::allowed(const Vec3& wish, const std::vector<Obstacle>& near) const {
    std::vector<Barrier> barriers, floors;
    double deepest = 0;
    for (const auto& [hit, barrier] : near) {
        (is_floor(barrier.normal) ? floors : barriers).push_back(barrier);
        deepest = std::max(deepest, -barrier.room);
        if (!is_steep(barrier.normal)) continue;
        // A steep slope is a wall too, or walking into it would climb it.
        const double sine = length(level(barrier.normal));
        barriers.push_back({1 / sine * level(barrier.normal), std::max(barrier.room, 0.0) / sine});
    }
    const double reach = length(wish) + deepest + def_.radius;
    Vec3 move = nearest_allowed(wish, barriers, reach);
    // A floor lifts straight up, so that it neither slows a walk nor lets one at rest slip. That comes after the walls,
    // or it would rise to the height of the floor behind them.
    for (const Barrier& floor : floors) {
        move = move + std::max(-floor.room_after(move), 0.0) / dot(floor.normal, def_.up) * def_.up;
        barriers.push_back(floor);
    }
    return nearest_allowed(move, barriers, reach);
}

Slide Feeler::slide(const Vec3& feet, const Vec3& wish) const {
    // Only what is close is taken as a plane. The plane of an edge further off would bar a move that clears the edge.
    std::vector<Obstacle> near = obstacles(feet, skin_ / 4);
    Vec3 move;
    for (int casts = 1;; ++casts) {
        move = allowed(wish, near);
        const double distance = length(move);
        if (distance < skin_ / 4) break;
        // It looks ahead by the skin, so as to stop that far short.
        const std::optional<Hit> hit = cast(feet, move, distance + skin_);
        if (!hit) break;
        const Barrier barrier{hit->normal, -dot(hit->normal, move) * hit->distance / distance - skin_};
        if (hit->distance >= distance && barrier.room_after(move) >= 0) break;
        if (casts == kMaxCasts || hit->distance == 0) {
            // One that is wedged in an overlap is let through, or it would never get out.
            if (hit->distance > 0) move = std::max(hit->distance - skin_, 0.0) / distance * move;
            break;
        }
        near.push_back({*hit, barrier});
    }
    std::erase_if(near, [&](const Obstacle& obstacle) { return obstacle.barrier.room_after(move) > skin_ / 4; });
    return {feet + move, std::move(near)};
}

double Feeler::headroom(const Vec3& feet, double height) const {
    const std::optional<Hit> hit = cast(feet, def_.up, height + skin_);
    return hit ? std::max(hit->distance - skin_, 0.0) : height;
}

std::optional<Landing> Feeler::landing(const Vec3& feet, double depth) const {
    std::optional<Hit> hit = cast(feet, -def_.up, depth + 12 * skin_);
    if (!hit) return {};
    const double cosine = dot(hit->normal, def_.up);
    if (cosine < kUpright) return {};
    const double drop = std::max(hit->distance - skin_ / cosine, 0.0);
    if (drop > depth) return {};
    if (!is_floor(hit->normal)) {
        // The round foot meets the edge of a step at a steep angle. What counts is the surface just past that edge.
        const Vec3 outward = level(hit->normal);
        const std::optional<Hit> top = world_.cast_ray(
            {hit->point - skin_ / length(outward) * outward + 4 * skin_ * def_.up, -def_.up, 8 * skin_}, filter_);
        if (!top || top->distance == 0 || !is_floor(top->normal)) return {};
        hit->normal = top->normal;
    }
    return Landing{*hit, drop};
}

}  // namespace cairn
