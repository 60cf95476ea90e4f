#pragma once

#include <cairn/actuator.hpp>
#include <cairn/world.hpp>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

struct SceneShape {
    std::string name{};  ///< Empty for a shape that was written inside a body.
    Geometry geometry{};
};

struct SceneBody {
    std::string name{};
    std::size_t shape = 0;  ///< An index into Scene::shapes.
    Material material{};
    BodyDef def{};  ///< Its shape handle is not used.
};

struct SceneJoint {
    std::optional<std::size_t> body_a{}, body_b{};  ///< Indices into Scene::bodies. Empty means the world.
    JointDef def{};                                 ///< Its handles are not used. A vehicle's chassis is body_a.
    JointOptions options{};
    std::string name{};
    std::size_t first = 0, second = 0;  ///< For a gear, in place of bodies: indices of earlier joints.
};

/// A named frame on a body, such as that of a tool or a sensor. It has no effect on a world.
struct SceneSite {
    std::string name{};
    std::optional<std::size_t> body{};  ///< An index into Scene::bodies. Empty means the world.
    Vec3 position{};                    ///< In the body's frame.
    Quat rotation{};
};

/// A shape to draw. A body that has any is shown as those, in place of its own shape. It has no effect on a world.
struct SceneVisual {
    std::size_t body = 0;   ///< An index into Scene::bodies.
    std::size_t shape = 0;  ///< An index into Scene::shapes.
    Vec3 position{};        ///< In the body's frame.
    Quat rotation{};
    Vec3 colour{0.5, 0.5, 0.5};  ///< Red, green and blue, from 0 to 1.
};

struct KeyframeBody {
    std::size_t body = 0;  ///< An index into Scene::bodies.
    BodyState state{};
};

/// A joint's position follows from the poses of its bodies, but for a hinge's whole turns.
struct KeyframeJoint {
    std::size_t joint = 0;  ///< An index into Scene::joints.
    double position = 0;
};

/// A named state that a scene can start from. What it does not list stays as the scene has it.
struct Keyframe {
    std::string name{};
    std::vector<KeyframeBody> bodies{};
    std::vector<KeyframeJoint> joints{};
    std::vector<double> controls{};  ///< One for each actuator, or none.
};

/// How far a body may be from where it was in another run. Rotations are in radians.
struct Tolerance {
    double position = kUnlimited;
    double rotation = kUnlimited;
    double velocity = kUnlimited;
    double angular_velocity = kUnlimited;
};

/// A box along the world's axes, which holds a body's position after the last step.
struct EndRegion {
    std::size_t body = 0;  ///< An index into Scene::bodies.
    Vec3 low{}, high{};
};

/// What `cairn check` asks of a scene. It has no effect on a world.
struct Expectations {
    std::vector<EndRegion> ends_in{};
    double max_joint_gap = kUnlimited;     ///< After any step.
    std::optional<Tolerance> tolerance{};  ///< Against the baseline. With none, every bit must match.
    int baseline_every = 1;                ///< The baseline has each step's hash, but the bodies only this often.
    double max_energy_gain = kUnlimited;   ///< Joules above the energy at the start, after any step.
};

/// A world as plain data: what a scene file holds.
struct Scene {
    std::string name{};
    std::string file{};  ///< Where it was read from, for messages. Empty for a scene that code made.
    Vec3 gravity{0, -9.81, 0};
    double time_step = 1.0 / 60;
    int steps = 600;  ///< The length of a run.
    bool sleep = true;
    int substeps = 0;
    double hit_speed = 1;
    std::vector<SceneShape> shapes{};
    std::vector<SceneBody> bodies{};
    std::vector<SceneJoint> joints{};
    Expectations expect{};
    std::vector<SceneActuator> actuators{};
    std::vector<SceneSite> sites{};
    std::vector<SceneVisual> visuals{};
    std::vector<Keyframe> keyframes{};
};

/// Adds the scene's contents to the world and gives the world its settings, though a world whose count of substeps is
/// fixed keeps it. Returns the handles of the bodies, and puts those of the joints in `joints`, in the scene's order.
/// The actuators' first controls are applied.
///
/// If the world refuses something, the error names its place in the scene, and the world is as it was.
std::vector<BodyId> add_scene(World& world, const Scene& scene, std::vector<JointId>* joints = nullptr);

/// The scene with the bodies' states and the controls of one of its keyframes. The joints keep their zeros, but as a
/// hinge starts within half a turn of its zero, any whole turns are taken off its position, limits and targets.
[[nodiscard]] Scene at_keyframe(Scene scene, std::string_view name);

/// The scene without its names, expectations, sites, visuals and keyframes: only what can affect a world.
[[nodiscard]] Scene without_labels(Scene scene);

/// The scene as it now stands in the world that it was added to, given the handles that add_scene gave. Bodies and
/// settings are read from the world; those that were added since come last. Bodies and joints that are gone are left
/// out. The other joints keep their zeros, and take their orientation drives and vehicles' controls from the world.
/// Otherwise they are as `scene` has them, so keep it in step with any joint that you add or retune, and with the
/// actuators' controls.
///
/// Contacts and sleep are not part of a scene. To go on with the same bits, use World::save.
[[nodiscard]] Scene updated_scene(const Scene& scene, const World& world, std::span<const BodyId> bodies,
                                  std::span<const JointId> joints);

}  // namespace cairn
