#include "gameplay/character_body.hpp"

#include <algorithm>

namespace cairn {
namespace {

constexpr double kGoldenAngle = 2.399963229728653;  // Its multiples spread evenly round a circle.

}  // namespace

Pose capsule_pose(const CharacterDef& def, const Vec3& feet) {
    // The shortest rotation from the y axis to `up`. If they are opposite, half a turn about x.
    const Vec3 halfway{def.up.z, 1 + def.up.y, -def.up.x};
    const double size = length(halfway);
    return {feet + def.height / 2 * def.up,
            size < 1e-6 ? Quat{1, 0, 0, 0} : Quat{halfway.x / size, 0, halfway.z / size, halfway.y / size}};
}

// The capsule has no friction. Its body does not rotate with the ground, so it would drag on anything that leans on it.
ShapeId add_capsule(World& world, const CharacterDef& def) {
    const double radius = def.radius - skin_of(def);
    const double half_height = def.height / 2 - def.radius;
    return world.add_shape(half_height > 1e-3 ? Geometry{Capsule{radius, half_height}} : Sphere{radius},
                           {.friction = 0});
}

// Gravity and locks do nothing to a kinematic body. They mark it as a character's, in a way that snapshots keep.
BodyId add_character_body(World& world, const CharacterDef& def, ShapeId capsule) {
    const Pose pose = capsule_pose(def, def.position);
    return world.add_body({.shape = capsule,
                           .position = pose.position,
                           .rotation = pose.rotation,
                           .motion = Motion::Kinematic,
                           .gravity_scale = 0,
                           .locked_turn = {true, true, true},
                           .layers = def.layers,
                           .mask = def.mask,
                           .user_data = def.user_data});
}

std::optional<Capsule> character_capsule(const World& world, const BodyDef& body) {
    const auto [x, y, z] = body.locked_turn;
    if (body.motion != Motion::Kinematic || body.gravity_scale != 0 || !x || !y || !z) return {};
    const Geometry& geometry = world.geometry(body.shape);
    if (const auto* sphere = std::get_if<Sphere>(&geometry)) return Capsule{sphere->radius, 0};
    if (const auto* own = std::get_if<Capsule>(&geometry)) return *own;
    return {};
}

Hit Neighbour::nearest(const CharacterDef& def, const Vec3& feet) const {
    const Vec3 centre = feet + def.height / 2 * def.up;
    const double half_height = def.height / 2 - def.radius;
    const Vec3 axis = rotate(pose.rotation, {0, 1, 0});
    // Projects onto each capsule's axis in turn. If they are parallel, as they nearly always are, once is exact.
    Vec3 own = centre, other;
    for (int pass = 0; pass < 3; ++pass) {
        other = pose.position +
                std::clamp(dot(own - pose.position, axis), -capsule.half_height, capsule.half_height) * axis;
        own = centre + std::clamp(dot(other - centre, def.up), -half_height, half_height) * def.up;
    }
    const double distance = length(own - other);
    // Characters that are in the very same place part in a direction that differs from one neighbour to the next.
    const Vec3 normal = distance > 1e-4 * def.radius
                            ? 1 / distance * (own - other)
                            : rotate(pose.rotation * rotation_about({0, 1, 0}, kGoldenAngle * body.index), {1, 0, 0});
    return {.body = body,
            .point = other + capsule.radius * normal,
            .normal = normal,
            .distance = distance - capsule.radius - (def.radius - skin_of(def))};
}

}  // namespace cairn
