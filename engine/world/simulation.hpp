#pragma once

#include <cairn/batch_arrays.hpp>
#include <cairn/statistics.hpp>
#include <memory>

#include "geometry/shape_data.hpp"
#include "queries/queries.hpp"
#include "reports/readings.hpp"
#include "state/events.hpp"
#include "world/edits.hpp"
#include "world/recent_steps.hpp"
#include "world/storage.hpp"
#include "world/test_modes.hpp"

namespace cairn {

/// What the events of a step are made from.
struct StepReport {
    std::vector<TouchChange> touch_changes;
    std::vector<HitReport> hits;
    std::vector<int> broken_joints;
    std::span<const int> bodies;          // in order: at least those that have an event
    std::span<const BodyEvents> of_body;  // for each of them
};

/// The sizes of a saved state, and the little of it that the host keeps.
struct StateHeader {
    double time_step;
    int features;
    int wakes_all;  // only in older snapshots: gravity has changed, and the bodies have yet to be woken
    int worlds, bodies, joints;
    std::array<int, kTreeKinds> leaves;
    ListCounts lists;
    RecentSteps recent_steps{};
};

/// The Simulation's part of a snapshot. It does not own its columns' bytes.
struct SavedState {
    StateHeader header{};
    std::vector<SavedColumn> columns;
};

struct SlotCounts {
    int bodies = 0, joints = 0;
};

/// In place of a TreeKind, for a body that is absent.
inline constexpr int kNoTree = -1;

/// One or more worlds in one precision, on one device. Its arguments have been checked, and things are named by their
/// indices.
class Simulation {
public:
    static std::unique_ptr<Simulation> make(Device& device, Precision precision, const TestModes& modes);
    virtual ~Simulation() = default;

    // Edits. They are made after begin_edits, and before keep_edits or undo_edits. Meanwhile the only reads allowed are
    // pose, velocity and input, since the others send the queued edits to the device.

    virtual void begin_edits() noexcept = 0;
    /// Also drops the slots past these counts. Those must be empty, and never have been sent to the device.
    virtual void keep_edits(const SlotCounts& counts) noexcept = 0;
    virtual void undo_edits() noexcept = 0;

    /// With no data, the slot is empty.
    virtual void set_shape(int slot, const std::shared_ptr<const ShapeData>& data, const Material& material) = 0;
    virtual void truncate_shapes(int count) = 0;
    /// After set_shape, for each body whose heights it changed. `is_resized` says whether the half extents did too.
    virtual void edit(const GroundEdit& edit, bool is_resized) = 0;
    virtual void edit(const BodyEdit<double>& edit) = 0;
    /// Moves a body from one TreeKind's count to another's. Call it with each edit that adds or removes a body, or
    /// changes its Placement::searches().
    virtual void change_tree(int from, int to) = 0;
    virtual void edit(const JointEdit<double>& edit) = 0;
    virtual void edit(const DriveEdit<double>& edit) = 0;
    virtual void edit(const WideEdit<double>& edit) = 0;
    virtual void edit(const AimEdit<double>& edit) = 0;
    /// After the edit that adds its joint. `axes` are the vehicle's, in the frame of the chassis's shape.
    virtual void set_vehicle(int joint, const VehicleJoint& def, const Quaternion<double>& axes) = 0;
    virtual void set_controls(int joint, const VehicleControls& controls) = 0;
    /// If the last attempt to grow the device's memory failed, how many slots the device had been sent before it.
    [[nodiscard]] virtual std::optional<SlotCounts> sent_before_lack_of_room() const = 0;
    virtual void set_settings(const Settings& settings) = 0;
    /// Adds worlds if the index is new.
    virtual void set_gravity(int world, const Vec3& gravity) = 0;

    // These go to the device at once, so they can't be undone.

    virtual void add_forces(std::span<const std::array<float, 6>> on_device, bool wakes) = 0;
    virtual void set_goals(std::span<const float> on_device, int coordinate) = 0;
    virtual void set_controls(std::span<const std::array<float, 4>> on_device) = 0;

    // A batch's arrays, which are in device memory. These only launch kernels. A null mask stands for every world.

    virtual void observe(const BatchView& batch, const BatchOutputs& outputs) = 0;
    virtual void set_inputs(const BatchView& batch, const BatchInputs& inputs, const std::uint8_t* mask) = 0;
    virtual void reset_worlds(const BatchView& batch, const BatchStates& states, const std::uint8_t* mask) = 0;
    virtual void cast_rays(const WorldRays& rays) = 0;
    /// From now on, each step notes the bodies' accelerations.
    virtual void keep_accelerations() = 0;

    // What those have written. These send no edits, so they may be called within a transaction.

    /// Nothing if the device's is not the latest.
    virtual std::optional<DriveReading> read_drive(int joint, int coordinate) = 0;
    /// Or 0, if the body has the mass of its definition.
    virtual double overriding_mass(int body) = 0;
    /// Of the fluids that moved with it in the last step.
    virtual double carried_mass(int body) = 0;
    virtual std::vector<Gravity<double>> gravities() = 0;
    /// Call it straight after a restore, with one for each world. It wakes nothing.
    virtual void restore_gravities(std::span<const Gravity<double>> gravities) noexcept = 0;

    // Stepping. On the CPU, start_step does most of the work.

    virtual void start_step(double time_step) = 0;
    /// Returns whether buffers grew. If this or start_step throws, the state is still the last step's.
    virtual bool finish_step() = 0;
    /// Of the step that has just finished. It can be asked for again until an edit is sent.
    virtual StepReport report() = 0;

    // Reads.

    /// The pose of the body's collider: its centre of mass and principal axes.
    virtual Transform<double> pose(int body) = 0;
    /// The same for a body that the last step froze. It allocates nothing, so it can't fail a step that has been
    /// committed.
    virtual Transform<double> frozen_pose(int body) = 0;
    virtual Spatial<double> velocity(int body) = 0;
    virtual BodyInput<double> input(int body) = 0;
    virtual BodyActivity activity(int body) = 0;
    virtual const RenderPose* poses(bool on_device) = 0;
    virtual const std::array<float, 6>* device_velocities() = 0;
    virtual JointReading joint(int joint) = 0;
    /// As VehicleStore::read gives them.
    virtual std::vector<VehicleState> vehicles(std::span<const int> joints) = 0;
    virtual std::vector<ContactReading> contacts(int body) = 0;
    /// For each world.
    virtual std::vector<Bits64> hashes() = 0;
    [[nodiscard]] virtual Statistics statistics() const = 0;
    /// Valid until the next call.
    virtual const Queries& queries() = 0;
    virtual void cast_rays(std::span<const PackedRay> on_device, PackedHit* hits, const BodyFilter& filter) = 0;

    // Snapshots. The caller looks after shapes and settings.

    /// Its columns are the device's own, so they must be copied before the next call.
    virtual SavedState state() = 0;
    /// Call it within a transaction. If it throws, the state is unchanged, but once it returns it can't be undone. Its
    /// copies are asynchronous, so the columns' bytes must live until the device has finished.
    virtual void restore(const SavedState& state) = 0;
};

}  // namespace cairn
