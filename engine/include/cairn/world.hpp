#pragma once

#include <array>
#include <cairn/body.hpp>
#include <cairn/events.hpp>
#include <cairn/joint.hpp>
#include <cairn/query.hpp>
#include <cairn/settings.hpp>
#include <cairn/shape.hpp>
#include <cairn/snapshot.hpp>
#include <cairn/statistics.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace cairn {

/// Shapes, bodies and joints, and the device that steps them. Use a world from one thread at a time, except that
/// between steps any threads may make the host's queries at once, and read bodies and shapes. Separate worlds can run
/// on separate threads.
///
/// Edits are queued and go to the device at the next step. Reads and queries see them at once. A call that is refused,
/// or that runs out of memory, throws cairn::Error and changes nothing. So one that takes spans does all of its work or
/// none.
class World {
public:
    World();
    explicit World(const WorldDef& def);
    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    ~World();

    // Shapes.

    /// Any number of bodies can share a shape.
    ShapeId add_shape(const Geometry& geometry, const Material& material = {});
    /// The same, with the cooking already done. The world shares its memory.
    ShapeId add_shape(const CookedShape& cooked, const Material& material = {});
    /// A shape that shares the geometry of `original`.
    ShapeId add_shape(ShapeId original, const Material& material);
    /// Its memory is released once no body has it. Until then, geometry() and material() still accept the handle.
    void remove_shape(ShapeId shape);
    /// Changes part of a HeightField, for every body that has this shape, and wakes the bodies that are near that part.
    /// Other shapes that shared its geometry keep their heights. Not for a batch.
    void set_heights(ShapeId shape, const HeightPatch& patch);
    /// The reference lasts until the shape is released or its heights change, by set_heights or a restore.
    [[nodiscard]] const Geometry& geometry(ShapeId shape) const;
    [[nodiscard]] Material material(ShapeId shape) const;

    // Bodies. An edit wakes the body, and whatever it may disturb.

    BodyId add_body(const BodyDef& def);
    std::vector<BodyId> add_bodies(std::span<const BodyDef> defs);
    /// Its joints go with it.
    void remove_body(BodyId body) { remove_bodies({&body, 1}); }
    void remove_bodies(std::span<const BodyId> bodies);

    /// With the pose and the velocity that it has now.
    [[nodiscard]] BodyDef definition(BodyId body) const;
    /// Changes anything about a body: edit its definition() and hand that back. Its joints stay where they are on it.
    /// A new pose acts as teleport does, and a new velocity as set_velocity does. A body that is made static stops.
    void redefine(BodyId body, const BodyDef& def) { redefine({&body, 1}, {&def, 1}); }
    void redefine(std::span<const BodyId> bodies, std::span<const BodyDef> defs);

    /// Sets BodyDef::enabled, and nothing else.
    void set_enabled(BodyId body, bool enabled) { set_enabled({&body, 1}, enabled); }
    void set_enabled(std::span<const BodyId> bodies, bool enabled);

    /// Touches nothing on the way, and keeps the velocity. This and set_velocity cancel a kinematic body's target.
    void teleport(BodyId body, const Pose& pose) { teleport({&body, 1}, {&pose, 1}); }
    void teleport(std::span<const BodyId> bodies, std::span<const Pose> poses);
    void set_velocity(BodyId body, const Velocity& velocity) { set_velocity({&body, 1}, {&velocity, 1}); }
    void set_velocity(std::span<const BodyId> bodies, std::span<const Velocity> velocities);
    /// A kinematic body goes to the target in the next step, pushing what it meets, and then stops.
    void move_kinematic(BodyId body, const Pose& target) { move_kinematic({&body, 1}, {&target, 1}); }
    void move_kinematic(std::span<const BodyId> bodies, std::span<const Pose> targets);
    /// Where move_kinematic has told it to go in the next step, if anywhere.
    [[nodiscard]] std::optional<Pose> target(BodyId body) const;
    void wake(BodyId body) { wake({&body, 1}); }
    void wake(std::span<const BodyId> bodies);

    /// Forces add up, and act throughout the next step. Bodies that are not dynamic ignore them.
    void apply_force(const Push& push) { apply_force({&push, 1}); }
    void apply_force(std::span<const Push> pushes);
    /// Changes the velocity at once.
    void apply_impulse(const Push& push) { apply_impulse({&push, 1}); }
    void apply_impulse(std::span<const Push> pushes);
    /// Gives each dynamic body in reach one impulse, at its nearest point. Returns those, in order of index.
    std::vector<Push> explode(const Explosion& explosion, const Filter& filter = {});

    [[nodiscard]] BodyState state(BodyId body) const;
    [[nodiscard]] std::vector<BodyState> states(std::span<const BodyId> bodies) const;
    [[nodiscard]] Vec3 position(BodyId body) const { return pose(body).position; }
    [[nodiscard]] Quat rotation(BodyId body) const { return pose(body).rotation; }
    [[nodiscard]] Pose pose(BodyId body) const;
    [[nodiscard]] Vec3 velocity(BodyId body) const { return state(body).velocity; }
    [[nodiscard]] Vec3 angular_velocity(BodyId body) const { return state(body).angular_velocity; }
    /// The velocity of the point of the body that is now at `point`, in the world's frame.
    [[nodiscard]] Vec3 velocity_at(BodyId body, const Vec3& point) const;
    [[nodiscard]] MassProperties mass_properties(BodyId body) const;
    [[nodiscard]] Extent extent(BodyId body) const;
    [[nodiscard]] BodyActivity activity(BodyId body) const;
    [[nodiscard]] std::uint64_t user_data(BodyId body) const;
    /// Whether their layers, masks and joints let two bodies collide, wherever they are and however they move.
    [[nodiscard]] bool may_collide(BodyId a, BodyId b) const;
    /// All of them, in order of index.
    [[nodiscard]] std::vector<BodyId> bodies() const;
    /// The body that has an index now, or a default handle.
    [[nodiscard]] BodyId body_at(std::size_t index) const;

    // Joints. Each change wakes the joint's bodies, and an empty optional takes that part away.

    JointId add_joint(const JointDef& def, const JointOptions& options = {});
    void remove_joint(JointId joint);
    void set_limits(JointId joint, const std::optional<Limits>& limits, Axis axis = Axis::Main);
    void set_motor(JointId joint, const std::optional<Motor>& motor, Axis axis = Axis::Main);
    void set_spring(JointId joint, const std::optional<Spring>& spring, Axis axis = Axis::Main);
    /// These set the members of Freedom that have the same names. Each value holds until it is set again.
    void set_joint_armature(JointId joint, double armature, Axis axis = Axis::Main);
    void set_joint_friction(JointId joint, double friction, Axis axis = Axis::Main);
    void set_joint_max_speed(JointId joint, double max_speed, Axis axis = Axis::Main);
    void set_joint_force(JointId joint, double force, Axis axis = Axis::Main);
    void set_joint_damping(JointId joint, double damping, Axis axis = Axis::Main);
    /// Of a ball joint or a hinge. It takes the place of any motor or spring on the joint's main axis.
    void set_drive(JointId joint, const std::optional<OrientationDrive>& drive);
    [[nodiscard]] std::optional<OrientationDrive> drive(JointId joint) const;
    void set_rows(JointId custom_joint, std::span<const CustomRow> rows);
    /// What was last set on an axis, or nothing if the axis is locked.
    [[nodiscard]] std::optional<Freedom> freedom(JointId joint, Axis axis = Axis::Main) const;
    [[nodiscard]] JointState joint_state(JointId joint, Axis axis = Axis::Main) const;
    /// The force of each row of a custom joint.
    [[nodiscard]] std::vector<double> row_forces(JointId custom_joint) const;
    /// All of them, in order of index.
    [[nodiscard]] std::vector<JointId> joints() const;

    // Vehicles, each named by its VehicleJoint.

    /// They hold until they are set again, and wake the vehicle only if they change.
    void set_controls(JointId vehicle, const VehicleControls& controls) { set_controls({&vehicle, 1}, {&controls, 1}); }
    void set_controls(std::span<const JointId> vehicles, std::span<const VehicleControls> controls);
    [[nodiscard]] VehicleState vehicle_state(JointId vehicle) const {
        return std::move(vehicle_states({&vehicle, 1})[0]);
    }
    /// Each call goes to the device once.
    [[nodiscard]] std::vector<VehicleState> vehicle_states(std::span<const JointId> vehicles) const;

    [[nodiscard]] bool contains(ShapeId shape) const noexcept;
    [[nodiscard]] bool contains(BodyId body) const noexcept;
    [[nodiscard]] bool contains(JointId joint) const noexcept;

    // Stepping.

    /// Advances by `time_step` seconds, and returns when that is done. A step of 0 only clears the events.
    void step(double time_step);
    /// Returns at once. Any later call on the world first waits for the step.
    void start_step(double time_step);
    /// Throws only if the step was not taken. Also waits for what has been queued on stream().
    void wait();

    /// Those of the last step. Valid until the next step or restore.
    [[nodiscard]] const Events& events() const;
    /// Those of the last step, in order of their bodies and parts: of one body, or with a default handle, of all. Each
    /// call goes to the device. Read them before you edit: they follow the bodies and shapes that are there now.
    [[nodiscard]] std::vector<Contact> contacts(BodyId body = {}) const;
    /// Every body's pose, by BodyId::index. Valid until the next edit or step.
    [[nodiscard]] std::span<const RenderPose> poses() const;

    // Queries. All but a batch of rays are answered on the host, from a copy that is fetched at most once a step, and
    // again after every 64 bodies that are added or moved.

    /// The closest hit. A ray that starts inside a body hits it at once. One with no direction hits nothing.
    [[nodiscard]] std::optional<Hit> cast_ray(const Ray& ray, const Filter& filter = {}) const;
    /// Cheaper, since it stops at the first hit that it finds.
    [[nodiscard]] bool cast_ray_any(const Ray& ray, const Filter& filter = {}) const;
    /// A hit for each part that the ray meets, nearest first.
    [[nodiscard]] std::vector<Hit> cast_ray_all(const Ray& ray, const Filter& filter = {}) const;
    /// The closest hit of each ray, found on the device.
    void cast_rays(std::span<const PackedRay> rays, std::span<PackedHit> hits, const Filter& filter = {}) const;
    /// The first touch. What the shape overlaps at the start is hit at once, unless the cast leads out of it.
    [[nodiscard]] std::optional<Hit> cast_shape(const ShapeCast& cast, const Filter& filter = {}) const;
    /// A hit for each part within `margin` of a convex shape or a compound, in order of body and part.
    [[nodiscard]] std::vector<Hit> overlap(ShapeId shape, const Pose& pose, const Filter& filter = {},
                                           double margin = 0) const;
    [[nodiscard]] std::optional<Hit> closest_point(const Vec3& point, double max_distance,
                                                   const Filter& filter = {}) const;
    /// The closest point of each body that has one within the distance, in order of index.
    [[nodiscard]] std::vector<Hit> closest_points(const Vec3& point, double max_distance,
                                                  const Filter& filter = {}) const;

    // Arrays that stay on the device. These calls queue work on stream(), and do not wait for it.

    /// The cudaStream_t on which the world works, or null on the CPU.
    [[nodiscard]] void* stream() const;
    /// Makes what is queued on stream() from now on wait for what has been queued on another cudaStream_t of the same
    /// GPU. On the CPU, this and the next do nothing.
    void wait_for_stream(void* other) const;
    /// The reverse: makes the other stream wait for stream().
    void make_stream_wait(void* other) const;
    /// As poses().
    [[nodiscard]] DeviceSpan<const RenderPose> device_poses() const;
    /// A velocity and then an angular velocity, for each BodyId::index. Valid until the next edit or step.
    [[nodiscard]] DeviceSpan<const std::array<float, 6>> device_velocities() const;
    /// A force at the centre of mass and then a torque, for each BodyId::index from 0. `wakes` is as in Push.
    void apply_force(DeviceSpan<const std::array<float, 6>> forces, bool wakes = true);
    /// Throttle, brake, handbrake and steering, for each JointId::index from 0. They are clamped to their ranges. A
    /// joint that is no vehicle, or a row that is not finite, is passed over.
    void set_controls(DeviceSpan<const std::array<float, 4>> controls);
    /// The speed or target of the motor on one axis, for each JointId::index from 0. It holds until it is set again.
    /// A joint with no such motor, or a value that is not finite, is passed over. A servo keeps its target_speed.
    void set_motor_goals(DeviceSpan<const float> goals, Axis axis = Axis::Main);
    void cast_rays(DeviceSpan<const PackedRay> rays, DeviceSpan<PackedHit> hits, const Filter& filter = {}) const;

    // Rollback. The state includes shapes, contacts, sleep, settings and handles. Going on from it gives the same bits.

    void save(Snapshot& snapshot) const;
    /// Of a snapshot that this world saved.
    void restore(const Snapshot& snapshot);
    /// The state as bytes, with a version and a checksum.
    [[nodiscard]] std::vector<std::byte> save() const;
    /// Into any world of the same precision, on any device. The handles of the world that was saved then work here.
    void restore(std::span<const std::byte> bytes);
    /// Of the bodies' motion and sleep, and the forces of contacts and joints. The same calls give the same hash on
    /// every device and at every count of threads.
    [[nodiscard]] std::uint64_t hash() const;

    [[nodiscard]] const Settings& settings() const;
    void set_settings(const Settings& settings);
    /// As WorldDef::memory_limit. One below what is in use stops growth, and frees nothing.
    void set_memory_limit(std::size_t bytes);
    [[nodiscard]] Statistics statistics() const;
    /// Cpu or Cuda, never Auto.
    [[nodiscard]] DeviceKind device() const;
    /// CUDA's number for the GPU that it steps on, or −1 on the CPU.
    [[nodiscard]] int gpu() const;
    [[nodiscard]] Precision precision() const;
    /// Whether this is a Batch's all().
    [[nodiscard]] bool in_batch() const;

private:
    struct Implementation;
    friend struct TestModes;
    friend class Batch;
    friend class DeviceBuffer;
    friend class Transaction;

    explicit World(std::unique_ptr<Implementation> self);

    template <class Work>
    decltype(auto) call(const Work& work) const;
    template <class Work>
    decltype(auto) edit(const Work& work);
    template <class Work>
    decltype(auto) read(const Work& work) const;
    template <class Work>
    decltype(auto) query(const Work& work) const;

    std::unique_ptr<Implementation> self_;
};

/// The precision of the world that saved these bytes. Throws if they are not a whole snapshot.
[[nodiscard]] Precision precision_of(std::span<const std::byte> snapshot);

}  // namespace cairn
