// The kinematic capsule that stands for a character in the world, and how one character sees another's.
#pragma once

#include <cairn/character.hpp>
#include <cairn/vec3_math.hpp>
#include <optional>

namespace cairn {

/// The skin width. The capsule is this much thinner than the character and is kept this far from every surface, so that
/// a cast along a surface hits neither the surface nor the seams between its triangles.
inline double skin_of(const CharacterDef& def) {
    return def.radius / 32;
}

/// The pose of the capsule's centre, with its axis along `def.up`.
[[nodiscard]] Pose capsule_pose(const CharacterDef& def, const Vec3& feet);

ShapeId add_capsule(World& world, const CharacterDef& def);
BodyId add_character_body(World& world, const CharacterDef& def, ShapeId capsule);

/// The capsule of a body that add_character_body made. Empty for any other body.
[[nodiscard]] std::optional<Capsule> character_capsule(const World& world, const BodyDef& body);

/// Another character, where it will be after the step. The world's queries would see it where it is now, and two
/// characters would then walk into the same free space.
struct Neighbour {
    BodyId body{};
    Pose pose{};
    Capsule capsule{};

    /// What World::overlap would give for the capsule of a character with its feet there.
    [[nodiscard]] Hit nearest(const CharacterDef& def, const Vec3& feet) const;
};

}  // namespace cairn
