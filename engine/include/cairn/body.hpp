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

/// Water or air. It buoys up and drags on the share of each dynamic body that is within it.
struct Fluid {
    double density = 1000;  ///< Air's is 1.2.
    Vec3 velocity{};        ///< A current or a wind, in the world's frame, on top of its body's own motion.
    double drag = 1;        ///< C in the force ½·density·C·area·speed².
    double damping = 0.5;   ///< Per second. A further force of this times the displaced mass and the speed.
    /// How quickly a floating body stops bobbing and rocking. At 1, a light one does not overshoot.
    double wave_damping = 0.4;

    friend bool operator==(const Fluid&, const Fluid&) = default;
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
    /// If not, it keeps its handle, its pose, its velocity and its joints, but neither it nor they take any part.
    bool enabled = true;
    /// Makes it a one-way platform, which is solid only from this side. It is a direction in the shape's frame.
    std::optional<Vec3> one_way{};
    /// Fills it with a fluid, which touches nothing. It must be a Box or a Plane, and static or kinematic.
    std::optional<Fluid> fluid{};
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
    /// If not, the force leaves a sleeper asleep, and lets a body at rest fall asleep. An impulse always wakes.
    bool wakes = true;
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
    int substeps = 0;           ///< Its island's count, when it was last awake.
    std::uint32_t island = 0;   ///< The BodyId::index of one body that stood for its island, in the last step.
    double displaced_mass = 0;  ///< Of the fluids that it is in.
};

}  // namespace cairn
