// Ties go to the lower body index, and then to the lower part. Rays hit both sides of a mesh. Other queries, like
// contacts, meet only the front of a triangle.
#pragma once

#include <array>
#include <cairn/body.hpp>
#include <cstdint>
#include <functional>

namespace cairn {

/// Which bodies a query can find.
struct Filter {
    std::uint32_t mask = kAllLayers;  ///< Those that have one of these layers.
    BodyId ignore{};
    bool statics = true, kinematics = true, dynamics = true;
    bool sensors = false;  ///< And fluids.
    /// Has the last word on each body that passes the rest. It may be asked in any order, and about bodies that are
    /// then missed. It may read the world, but not edit, step or query it. A batch of rays can't have one.
    std::function<bool(BodyId)> accept{};
};

struct Ray {
    Vec3 origin{};
    Vec3 direction{0, -1, 0};  ///< Of any length.
    double max_distance = 1e9;
};

/// A convex shape, or a compound, moved in a straight line.
struct ShapeCast {
    ShapeId shape{};
    Pose pose{};
    Vec3 direction{0, -1, 0};  ///< Of any length.
    double max_distance = 1e9;
};

struct Hit {
    BodyId body{};
    int part = 0;   ///< A compound's child or a mesh's triangle. Otherwise 0.
    Vec3 point{};   ///< On the body.
    Vec3 normal{};  ///< Out of the body.
    /// How far a ray or a cast went. For an overlap or a closest point, the gap: negative inside the body.
    double distance = 0;
    std::uint32_t material = 0;  ///< The part's Material::id.
};

/// One ray of a batch.
struct alignas(16) PackedRay {
    std::array<float, 3> origin{};
    float max_distance = 1e9F;
    std::array<float, 3> direction{0, -1, 0};  ///< Of any length. A ray that is not valid hits nothing.
    std::int32_t ignore = -1;                  ///< A BodyId::index.
};

struct PackedHit {
    std::int32_t body = -1;  ///< A BodyId::index, or -1 for a miss.
    std::int32_t part = 0;
    float distance = 0;
    std::array<float, 3> normal{};
};

}  // namespace cairn
