#pragma once

#include <array>
#include <cairn/handle.hpp>
#include <cairn/vec3.hpp>
#include <optional>

namespace cairn {

enum class Motion {
    Static,     ///< Never moves.
    Kinematic,  ///< Keeps its velocity whatever it meets.
    Dynamic,    ///< Moved by forces, contacts and joints.
};

/// Metres, kilograms, seconds and radians.
struct BodyDef {
    ShapeId shape{};
    Vec3 position{};  ///< Of the shape's frame, which need not be the centre of mass.
    Quat rotation{};
    Motion motion = Motion::Dynamic;
    double density = 1000;
    std::optional<double> mass{};  ///< Takes the place of density.
    Vec3 velocity{};               ///< In the world's frame, at the centre of mass.
    Vec3 angular_velocity{};       ///< In the world's frame.
    double linear_damping = 0;     ///< Per second: speed falls as exp(-damping · t).
    double angular_damping = 0;
    Vec3 surface_velocity{};  ///< A conveyor's, in the body's frame.
};

/// Means the same as the members of BodyDef that have these names.
struct BodyState {
    Vec3 position{};
    Quat rotation{};
    Vec3 velocity{};
    Vec3 angular_velocity{};

    friend bool operator==(const BodyState&, const BodyState&) = default;
};

struct MassProperties {
    double mass = 0;  ///< 0 for a body that is not dynamic.
    Vec3 centre{};    ///< In the shape's frame.
    Vec3 inertia{};   ///< The principal moments, about the centre.
    Quat axes{};      ///< Turns the principal axes into the shape's frame.
};

/// The pose of a shape's frame, laid out for an instance buffer.
struct RenderPose {
    std::array<float, 3> position{};
    std::array<float, 4> rotation{0, 0, 0, 1};  ///< x, y, z, w
};

}  // namespace cairn
