#pragma once

#include <cairn/handle.hpp>
#include <cairn/pose.hpp>
#include <cstdint>
#include <optional>

namespace cairn {

enum class Motion : std::uint8_t {
    Static,     ///< Never moves.
    Kinematic,  ///< Keeps its velocity whatever it meets.
    Dynamic,    ///< Moved by forces, contacts and joints.
};

struct Inertia {
    Vec3 moments{1, 1, 1};  ///< The principal moments, about the centre of mass.
    Quat axes{};            ///< Turns the principal axes into the shape's frame.
};

/// Which of the world's axes.
struct AxisSet {
    bool x = false, y = false, z = false;
};

/// The events that a body asks for. An event of two bodies comes if either asks.
struct Reports {
    bool contacts = false;  ///< When a contact begins or ends.
    bool hits = false;
    bool sleep = false;
    bool moves = false;
};

inline constexpr std::uint32_t kAllLayers = 0xFFFFFFFF;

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
    Vec3 surface_velocity{};           ///< A conveyor's, in the body's frame.
    std::optional<Vec3> centre{};      ///< Of mass, in the shape's frame. By default, that of the solid shape.
    std::optional<Inertia> inertia{};  ///< By default, that of the solid shape about its own centre.
    double gravity_scale = 1;
    AxisSet locked_travel{};  ///< A dynamic body neither moves along these,
    AxisSet locked_turn{};    ///< nor turns about these.
    bool can_sleep = true;
    /// Two bodies collide if each has a layer that is in the other's mask. Both are sets of bits.
    std::uint32_t layers = 1;
    std::uint32_t mask = kAllLayers;
    /// Touches nothing, and reports the dynamic and kinematic bodies that overlap it. Its shape can't be a mesh.
    bool sensor = false;
    Reports reports{};
    std::uint64_t user_data = 0;
};

struct Velocity {
    Vec3 linear{};  ///< At the centre of mass.
    Vec3 angular{};
};

/// Means the same as the members of BodyDef that have these names.
struct BodyState {
    Vec3 position{};
    Quat rotation{};
    Vec3 velocity{};
    Vec3 angular_velocity{};

    friend bool operator==(const BodyState&, const BodyState&) = default;
};

/// A force and a torque, or an impulse and an angular impulse, in the world's frame.
struct Push {
    BodyId body{};
    Vec3 linear{};
    Vec3 angular{};
    std::optional<Vec3> point{};  ///< Where `linear` acts. By default, at the centre of mass.
};

/// A blast. Its impulse on a body falls in a straight line with the distance to that body's nearest point.
struct Explosion {
    Vec3 position{};
    double radius = 5;
    double impulse = 1000;   ///< On a body that it touches. A negative one pulls.
    double max_speed = 100;  ///< Caps the impulse on a light body, at what would give its mass this speed.
};

struct MassProperties {
    double mass = 0;  ///< 0 for a body that is not dynamic.
    Vec3 centre{};    ///< In the shape's frame.
    Vec3 inertia{};   ///< The principal moments, about the centre.
    Quat axes{};      ///< Turns the principal axes into the shape's frame.
};

/// A dynamic body's sleep, substeps and island.
struct BodyActivity {
    bool asleep = false;
    int substeps = 0;          ///< Its island's count, when it was last awake.
    std::uint32_t island = 0;  ///< The BodyId::index of one body that stood for its island, in the last step.
};

}  // namespace cairn
