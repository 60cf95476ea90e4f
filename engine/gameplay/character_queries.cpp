#include "gameplay/character_queries.hpp"

#include <algorithm>

namespace cairn {
namespace {

constexpr int kMaxCasts = 5;  // A corner takes three planes, and a curved wall may take more.
constexpr double kMinUpwardCosine = 1e-3;

}  // namespace

Pose capsule_pose(const CharacterDef& def, const Vec3& feet) {
    // The shortest rotation from the y axis to `up`. If they are opposite, half a turn about x.
    const Vec3 halfway{def.up.z, 1 + def.up.y, -def.up.x};
    const double size = length(halfway);
    return {feet + def.height / 2 * def.up,
            size < 1e-6 ? Quat{1, 0, 0, 0} : Quat{halfway.x / size, 0, halfway.z / size, halfway.y / size}};
}

CharacterQueries::CharacterQueries(const World& world, const CharacterDef& def, ShapeId shape, BodyId body)
    : world_(world),
      def_(def),
      shape_(shape),
      filter_{.accept = [&world, body](BodyId other) { return world.may_collide(body, other); }},
      skin_(skin_of(def)),
      // cos(max_slope), from rotation_about because that has the same bits on every machine. The margin makes a slope
      // of exactly max_slope a floor, whatever the rounding.
      min_floor_cosine_(rotation_about({0, 1, 0}, 2 * def.max_slope).w - 1e-5) {}

bool CharacterQueries::is_steep(const Vec3& normal) const {
    return !is_floor(normal) && dot(normal, def_.up) > kMinUpwardCosine;
}

double CharacterQueries::steepest_rise(double run) const {
    return run * std::sqrt(1 - min_floor_cosine_ * min_floor_cosine_) / min_floor_cosine_;
}

std::optional<Hit> CharacterQueries::cast(const Vec3& feet, const Vec3& direction, double distance) const {
    return world_.cast_shape({shape_, capsule_pose(def_, feet), direction, distance}, filter_);
}

std::vector<Obstacle> CharacterQueries::obstacles(const Vec3& feet, double range) const {
    std::vector<Obstacle> near;
    for (const Hit& hit : world_.overlap(shape_, capsule_pose(def_, feet), filter_, range + skin_))
        near.push_back({hit, {hit.normal, hit.distance - skin_}});
    return near;
}

Vec3 CharacterQueries::constrain_move(const Vec3& desired, const std::vector<Obstacle>& near) const {
    std::vector<CollisionPlane> planes, floors;
    double deepest = 0;
    for (const auto& [hit, plane] : near) {
        (is_floor(plane.normal) ? floors : planes).push_back(plane);
        deepest = std::max(deepest, -plane.separation);
        if (!is_steep(plane.normal)) continue;
        // A steep slope also acts as a vertical wall. Otherwise, walking into it would slide the character up it.
        const double sine = length(horizontal(plane.normal));
        planes.push_back({1 / sine * horizontal(plane.normal), std::max(plane.separation, 0.0) / sine});
    }
    const double max_correction = length(desired) + deepest + def_.radius;
    Vec3 move = nearest_allowed_move(desired, planes, max_correction);
    // A floor pushes straight up, not along its normal, so that a slope neither slows a walk nor makes a standing
    // character slip. Walls are solved first, or the character would rise to the height that the floor has behind a
    // wall.
    for (const CollisionPlane& floor : floors) {
        move = move + std::max(-floor.separation_after(move), 0.0) / dot(floor.normal, def_.up) * def_.up;
        planes.push_back(floor);
    }
    return nearest_allowed_move(move, planes, max_correction);
}

SlideResult CharacterQueries::slide(const Vec3& feet, const Vec3& desired) const {
    // Only surfaces that almost touch start as planes; the casts below find the rest. A plane is infinite, so that of a
    // distant edge would block a move that in fact clears the edge.
    std::vector<Obstacle> near = obstacles(feet, skin_ / 4);
    Vec3 move;
    for (int casts = 1;; ++casts) {
        move = constrain_move(desired, near);
        const double distance = length(move);
        if (distance < skin_ / 4) break;
        // The cast is longer by the skin width, so that the move can stop that far from a surface.
        const std::optional<Hit> hit = cast(feet, move, distance + skin_);
        if (!hit) break;
        const CollisionPlane plane{hit->normal, -dot(hit->normal, move) * hit->distance / distance - skin_};
        if (hit->distance >= distance && plane.separation_after(move) >= 0) break;
        if (casts == kMaxCasts || hit->distance == 0) {
            // Out of casts, the move stops short of the hit. But a capsule that starts in an overlap keeps its whole
            // move, or it could never get out.
            if (hit->distance > 0) move = std::max(hit->distance - skin_, 0.0) / distance * move;
            break;
        }
        near.push_back({*hit, plane});
    }
    std::erase_if(near, [&](const Obstacle& obstacle) { return obstacle.plane.separation_after(move) > skin_ / 4; });
    return {feet + move, std::move(near)};
}

double CharacterQueries::headroom(const Vec3& feet, double height) const {
    const std::optional<Hit> hit = cast(feet, def_.up, height + skin_);
    return hit ? std::max(hit->distance - skin_, 0.0) : height;
}

std::optional<GroundHit> CharacterQueries::find_ground(const Vec3& feet, double depth) const {
    std::optional<Hit> hit = cast(feet, -def_.up, depth + 12 * skin_);
    if (!hit) return {};
    const double cosine = dot(hit->normal, def_.up);
    if (cosine < kMinUpwardCosine) return {};
    const double drop = std::max(hit->distance - skin_ / cosine, 0.0);
    if (drop > depth) return {};
    if (!is_floor(hit->normal)) {
        // The capsule's round end meets the edge of a step at a steep angle, though the top of the step may be a floor.
        // A short ray finds the surface just past the edge.
        const Vec3 outward = horizontal(hit->normal);
        const std::optional<Hit> top = world_.cast_ray(
            {hit->point - skin_ / length(outward) * outward + 4 * skin_ * def_.up, -def_.up, 8 * skin_}, filter_);
        if (!top || top->distance == 0 || !is_floor(top->normal)) return {};
        hit->normal = top->normal;
    }
    return GroundHit{*hit, drop};
}

}  // namespace cairn
