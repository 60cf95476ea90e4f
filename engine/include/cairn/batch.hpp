#pragma once

#include <cairn/actuator.hpp>
#include <cairn/batch_arrays.hpp>
#include <cairn/world.hpp>
#include <functional>

namespace cairn {

/// Independent worlds that are stepped in the same launches. Each has the bits that it would have alone, whatever its
/// place, its neighbours and the size of the batch.
///
/// They share one World, through which you step, read, push and drive them all, by handle or with device arrays. Its
/// queries see every world at once. Its bodies can't be removed, it can't hold a Character, and only the batch can save
/// or restore it.
class Batch {
public:
    explicit Batch(const WorldDef& def = {});
    /// Copies of the world whose World::save() gave these bytes. Each goes on with the bits that World::restore()
    /// gives: with the snapshot's settings, contacts and sleep. No other world can be added. The handles are the
    /// batch's own.
    Batch(std::span<const std::byte> snapshot, int copies, const WorldDef& def = {});

    /// Calls build(all()), in which everything added belongs to a new world, and returns that world's place. Bodies and
    /// joints can be added nowhere else. Equal shapes are stored once.
    ///
    /// `build` starts from the settings of the WorldDef. Gravity and sleep are each world's own, and the rest must be
    /// those of the first world. If it throws, no world is added, but the indices that it took stay unused.
    int add_world(const std::function<void(World&)>& build);

    [[nodiscard]] World& all() noexcept { return world_; }
    [[nodiscard]] const World& all() const noexcept { return world_; }
    [[nodiscard]] int size() const;

    /// In the order that they were added. Their indices follow each other. Those of a copy are in the order of the
    /// snapshot's indices, with a stale handle for each index that was not in use.
    [[nodiscard]] std::vector<BodyId> bodies(int world) const;
    [[nodiscard]] std::vector<JointId> joints(int world) const;
    [[nodiscard]] int world_of(BodyId body) const;

    /// For each world, what World::hash() would be.
    [[nodiscard]] std::vector<std::uint64_t> hashes() const;
    /// The worlds in which a body has been frozen since they were built or reset, in order. The rest are unharmed.
    [[nodiscard]] std::vector<int> failed() const;

    /// Puts worlds back as their `build` left them, or as the snapshot has them, which undoes set() and mends broken
    /// joints. Their handles stay valid. With copies, each call takes the whole batch's state through the host, so
    /// reset many at a time.
    void reset(std::span<const int> worlds);
    /// The same, for each world whose flag is not 0. It waits for the device.
    void reset(DeviceSpan<const std::uint8_t> flags);

    /// Takes `steps` steps of `time_step` seconds. Events are those of the last. If it throws, the earlier steps stand.
    void step(double time_step, int steps = 1);

    // Arrays by world. These calls queue work on all().stream(), and do not wait for it. All but cast_rays need worlds
    // that are alike: built with the same count of bodies, of the same motions, and with the same kinds of joints
    // between the same bodies. Shapes and numbers may differ. A mask has an entry for each world, and chooses those
    // whose entry is not 0. An empty one chooses all.

    [[nodiscard]] BatchLayout layout() const;
    /// Gives every world one more, and returns its column. It reads as at rest until the next step.
    int add_accelerometer(const Accelerometer& accelerometer);

    void observe(const BatchOutputs& outputs) const;
    /// Wakes the bodies of a joint whose drive changes. Masses, frictions or gravity wake the whole world.
    void set(const BatchInputs& inputs, DeviceSpan<const std::uint8_t> mask = {});
    /// Places the roots, and from them the other moving bodies by their joints' positions and speeds. The world then
    /// has no contacts, sleep or applied forces, and keeps all that set() gave it. A joint that closes a loop places
    /// nothing. A state that is not finite makes its world fail in the next step.
    ///
    /// It thaws frozen bodies and mends broken joints. While any world has either, it waits for the device.
    void reset(DeviceSpan<const std::uint8_t> mask, const BatchStates& states);
    /// Each world has an equal run of the rays, which meet only its bodies. PackedRay::ignore and PackedHit::body are
    /// indices into its bodies(). A ray costs time for each body of its world, whatever the size of the batch.
    void cast_rays(DeviceSpan<const PackedRay> rays, DeviceSpan<PackedHit> hits, const Filter& filter = {}) const;

    /// Every world as it is and as it was built, as bytes with a version and a checksum.
    [[nodiscard]] std::vector<std::byte> save() const;
    /// Into any batch of the same precision, on any device. It goes on with the bits of the batch that was saved, whose
    /// handles then work here.
    void restore(std::span<const std::byte> bytes);

private:
    friend class Actuators;

    /// They have been checked, but for the indices of their joints.
    void set_actuators(std::vector<SceneActuator> actuators, std::vector<JointDrive> own_drives);
    /// Whether its controls act as they would with these.
    [[nodiscard]] bool has_actuators(std::span<const SceneActuator> actuators,
                                     std::span<const JointDrive> own_drives) const;

    World world_;
};

/// A point in the cube from -1 to 1, by Philox 4×32-10. It has the same bits on every machine.
[[nodiscard]] Vec3 jitter(std::uint64_t seed, std::uint64_t world, std::uint32_t body);

}  // namespace cairn
