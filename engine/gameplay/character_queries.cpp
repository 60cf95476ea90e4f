#include "gameplay/character_queries.hpp"

#include <algorithm>

namespace cairn {
namespace {

constexpr int kMaxCasts = 5;  // A corner takes three planes, and a curved wall may take more.
constexpr double kMinUpwardCosine = 1e-3;
constexpr double kMinClosing = 1e-5;  // A cast that closes on a surface by less for each metre runs along it.
// A wedge drives the character out at up to this many times the speed at which it closes. A sharper one crushes it.
constexpr double kMaxWedgeRatio = 3;
constexpr double kMinSolidCosine = 0.5;  // Of a normal with BodyDef::one_way. The solver's contacts have the same rule.

}  // namespace

CharacterQueries::CharacterQueries(const World& world, const CharacterDef& def, ShapeId shape, BodyId body)
    : world_(world),
      def_(def),
      shape_(shape),
      body_(body),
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

void CharacterQueries::ignore(BodyId body) {
    ignored_.insert(std::ranges::upper_bound(ignored_, body), body);
}

void CharacterQueries::add_crusher(const Hit& hit) {
    ignore(hit.body);
    crushers_.push_back({hit, {hit.normal, 0}});
}

Filter CharacterQueries::filter(BodyId only) const {
    if (only) return {.accept = [only](BodyId other) { return other == only; }};
    return {.accept = [this](BodyId other) {
        return !std::ranges::binary_search(ignored_, other) && world_.may_collide(body_, other);
    }};
}

bool CharacterQueries::is_one_sided(BodyId body) const {
    const Geometry& geometry = world_.geometry(world_.definition(body).shape);
    return std::holds_alternative<Mesh>(geometry) || std::holds_alternative<HeightField>(geometry);
}

bool CharacterQueries::is_deep_in_triangle(const Hit& hit) const {
    return hit.distance < -skin_ && is_one_sided(hit.body);
}

bool CharacterQueries::is_open_side(const Hit& hit) const {
    const BodyDef body = world_.definition(hit.body);
    return body.one_way && dot(hit.normal, rotate(body.rotation, normalised(*body.one_way))) < kMinSolidCosine;
}

// A solid side stops the capsule a skin width away, so one that is deep in a platform came in through an open side.
bool CharacterQueries::is_in_passage(const Hit& hit) const {
    return hit.distance < -skin_ && (is_one_way(hit.body) || (passes_triangles_ && is_one_sided(hit.body)));
}

bool CharacterQueries::may_pass(const Hit& hit, const Vec3& centre_at_hit) const {
    const double thickness = def_.radius - skin_ + (def_.height / 2 - def_.radius) * std::abs(dot(hit.normal, def_.up));
    const bool is_deep = thickness - dot(hit.normal, centre_at_hit - hit.point) >= skin_;
    if (is_one_way(hit.body)) return is_deep || hit.distance == 0 || is_open_side(hit);
    return passes_triangles_ && is_deep && is_one_sided(hit.body);
}

// Queries see a triangle once the capsule's centre is in front of it. If the capsule came from behind, or past the rim,
// they then find a deep overlap. That must not be undone. One that the world made, as by raising terrain, must.
bool CharacterQueries::find_passage(const Vec3& feet, const Vec3& last_centre, bool was_passing, double time_step) {
    const auto deep_at = [&](const Pose& pose) {
        std::vector<Hit> hits = world_.overlap(shape_, pose, filter());
        std::erase_if(hits, [&](const Hit& hit) { return !is_deep_in_triangle(hit); });
        return hits;
    };
    const Pose pose = capsule_pose(def_, feet);
    const std::vector<Hit> deep = deep_at(pose);
    passes_triangles_ = true;
    if (deep.empty() || was_passing) return !deep.empty();
    const bool was_clear = deep_at({last_centre, pose.rotation}).empty();
    passes_triangles_ = std::ranges::any_of(deep, [&](const Hit& hit) {
        const Vec3 last_point = hit.point - time_step * world_.velocity_at(hit.body, hit.point);
        const bool was_behind = dot(hit.normal, last_centre - last_point) < skin_;
        // From the front, it could have got no deeper than it has moved.
        return was_behind || (was_clear && -hit.distance > dot(hit.normal, last_centre - pose.position) + skin_);
    });
    return passes_triangles_;
}

std::optional<Hit> CharacterQueries::cast(const Vec3& feet, const Vec3& direction, double distance, BodyId only) const {
    const Pose pose = capsule_pose(def_, feet);
    const std::optional<Hit> hit = world_.cast_shape({shape_, pose, direction, distance}, filter(only));
    if (!hit) return hit;
    const Vec3 unit = 1 / length(direction) * direction;
    if (!may_pass(*hit, pose.position + hit->distance * unit)) return hit;
    // A filter leaves out whole bodies, and the one that is being passed through may hold the ground as well.
    const std::optional<Hit> same = cast_in_passage(feet, unit, distance, hit->body);
    if (only) return same;
    CharacterQueries rest = *this;
    rest.ignore(hit->body);
    const std::optional<Hit> other = rest.cast(feet, direction, distance);
    return same && (!other || same->distance <= other->distance) ? same : other;
}

// Conservative advancement: the capsule can go as far as the nearest plane that it is closing on.
std::optional<Hit> CharacterQueries::cast_in_passage(const Vec3& feet, const Vec3& direction, double distance,
                                                     BodyId body) const {
    for (double travelled = 0; travelled <= distance;) {
        double advance = def_.radius;
        const Pose pose = capsule_pose(def_, feet + travelled * direction);
        for (Hit hit : world_.overlap(shape_, pose, filter(body), def_.radius + skin_)) {
            const double closing = -dot(direction, hit.normal);
            if (closing < kMinClosing || is_in_passage(hit)) continue;
            // The normal of an edge turns as the capsule nears it, so only the touch tells which side is met.
            const bool touches = hit.distance < skin_ / 64;
            if (touches && is_open_side(hit)) continue;
            const double to_go = std::max(hit.distance, 0.0) / closing;
            if (touches && travelled + to_go <= distance) {
                hit.distance = travelled + to_go;
                return hit;
            }
            advance = std::min(advance, std::max(to_go, skin_ / 64));
        }
        travelled += advance;
    }
    return {};
}

std::vector<Obstacle> CharacterQueries::obstacles(const Vec3& feet, double range, BodyId only) const {
    std::vector<Obstacle> near;
    for (const Hit& hit : world_.overlap(shape_, capsule_pose(def_, feet), filter(only), range + skin_))
        if (!is_in_passage(hit) && !is_open_side(hit)) near.push_back({hit, {hit.normal, hit.distance - skin_}});
    return near;
}

std::vector<Obstacle> CharacterQueries::first_obstacles(const Vec3& feet, double distance) const {
    // Only surfaces that almost touch start as planes; the casts find the rest. A plane is infinite, so that of a
    // distant edge would block a move that in fact clears the edge.
    std::vector<Obstacle> near = obstacles(feet, skin_ / 4);
    for (auto& [hit, plane] : near) {
        if (plane.separation < 0 && !is_floor(hit.normal) && world_.definition(hit.body).motion != Motion::Static)
            plane.separation = 0;
    }
    for (const Neighbour& neighbour : neighbours_) {
        const Hit hit = neighbour.nearest(def_, feet);
        if (hit.distance < distance + def_.radius)
            near.push_back({hit, {hit.normal, std::max(hit.distance - skin_, 0.0)}});
    }
    near.insert(near.end(), crushers_.begin(), crushers_.end());
    return near;
}

Vec3 CharacterQueries::constrain_move(const Vec3& desired, const std::vector<Obstacle>& near, double slack) const {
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
    const double max_correction = length(desired) + deepest + slack;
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

SlideResult CharacterQueries::slide(const Vec3& feet, const Vec3& desired, std::span<const Obstacle> pushers) const {
    std::vector<Obstacle> near = first_obstacles(feet, length(desired));
    double slack = pushers.empty() ? def_.radius : 0;
    for (const Obstacle& pusher : pushers) {
        near.push_back(pusher);
        slack = std::max(slack, (1 - kMaxWedgeRatio) * pusher.plane.separation);
    }
    // A body that the capsule starts inside would end every cast at once, and hide what lies beyond. Its plane is
    // enough.
    CharacterQueries beyond = *this;
    for (const auto& [hit, plane] : near)
        if (hit.distance < 0 && plane.separation == 0) beyond.ignore(hit.body);
    Vec3 move;
    for (int casts = 1;; ++casts) {
        move = constrain_move(desired, near, slack);
        const double distance = length(move);
        if (distance < skin_ / 4) break;
        // The cast is longer by the skin width, so that the move can stop that far from a surface.
        const std::optional<Hit> hit = beyond.cast(feet, move, distance + skin_);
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
    if (!crushers_.empty()) return 0;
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
        const Filter solid = filter();
        const auto accept = [&](BodyId other) {
            return solid.accept(other) && (other == hit->body || !is_one_way(other));
        };
        const std::optional<Hit> top =
            world_.cast_ray({hit->point - skin_ / length(outward) * outward + 4 * skin_ * def_.up, -def_.up, 8 * skin_},
                            {.accept = accept});
        if (!top || top->distance == 0 || !is_floor(top->normal)) return {};
        hit->normal = top->normal;
    }
    return GroundHit{*hit, drop};
}

}  // namespace cairn
