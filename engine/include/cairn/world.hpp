#pragma once

#include <cairn/body.hpp>
#include <cairn/device.hpp>
#include <cairn/joint.hpp>
#include <cairn/shape.hpp>
#include <cairn/statistics.hpp>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace cairn {

enum class Precision { Float, Double };

/// What may change between steps.
struct Settings {
    Vec3 gravity{0, -9.81, 0};
    int substeps = 0;      ///< For every body, from 1 to 1024. With 0, each island picks its own from its load.
    bool sleep = true;     ///< Islands at rest sleep.
    bool profile = false;  ///< Time each stage, for Statistics::stages. Slows a GPU step a little.
};

/// Of these, only `precision` and `settings` affect results.
struct WorldDef {
    DeviceKind device = DeviceKind::Auto;
    Precision precision = Precision::Float;  ///< Positions are double in both.
    int threads = 0;                         ///< On the CPU. 0 means one for each core.
    Scheduler* scheduler = nullptr;          ///< Takes the place of Cairn's own threads. Must outlive the world.
    Settings settings{};
};

/// Shapes, bodies and joints, and the device that steps them. Use a world from one thread at a time.
///
/// Edits are queued and go to the device at the next step. Reads see them at once. A call that is refused throws
/// cairn::Error and changes nothing.
class World {
public:
    World();
    explicit World(const WorldDef& def);
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    /// Any number of bodies can share a shape.
    ShapeId add_shape(const Geometry& geometry, const Material& material = {});
    /// A shape that shares the geometry of `original`.
    ShapeId add_shape(ShapeId original, const Material& material);
    BodyId add_body(const BodyDef& def);
    /// Adds all of the bodies or none.
    std::vector<BodyId> add_bodies(std::span<const BodyDef> defs);
    JointId add_joint(const JointDef& def);

    /// Advances by `time_step` seconds, and returns when that is done.
    void step(double time_step);

    [[nodiscard]] bool contains(ShapeId shape) const noexcept;
    [[nodiscard]] bool contains(BodyId body) const noexcept;
    [[nodiscard]] bool contains(JointId joint) const noexcept;

    [[nodiscard]] BodyState state(BodyId body) const;
    [[nodiscard]] std::vector<BodyState> states(std::span<const BodyId> bodies) const;
    [[nodiscard]] Vec3 position(BodyId body) const { return state(body).position; }
    [[nodiscard]] Quat rotation(BodyId body) const { return state(body).rotation; }
    [[nodiscard]] Vec3 velocity(BodyId body) const { return state(body).velocity; }
    [[nodiscard]] Vec3 angular_velocity(BodyId body) const { return state(body).angular_velocity; }
    [[nodiscard]] MassProperties mass_properties(BodyId body) const;
    /// Every body's pose, by BodyId::index. Valid until the next edit or step.
    [[nodiscard]] std::span<const RenderPose> poses() const;

    /// Of the whole state. The same calls give the same hash on every device and at every count of threads.
    [[nodiscard]] std::uint64_t hash() const;

    [[nodiscard]] const Settings& settings() const noexcept;
    void set_settings(const Settings& settings);
    [[nodiscard]] Statistics statistics() const;
    /// Cpu or Cuda, never Auto.
    [[nodiscard]] DeviceKind device() const noexcept;
    [[nodiscard]] Precision precision() const noexcept;

private:
    struct Implementation;
    friend struct TestModes;

    explicit World(std::unique_ptr<Implementation> self);

    std::unique_ptr<Implementation> self_;
};

}  // namespace cairn
