#pragma once

#include "world/edit_queue.hpp"
#include "world/host_copy.hpp"

namespace cairn {

/// The bodies' columns, their queued edits, and host copies of some columns with those edits applied. A copy is
/// downloaded only when it is read.
template <class Real>
class BodyStore final : public Store {
public:
    explicit BodyStore(const WorldContext<Real>& world)
        : Store(world.storage),
          world_(world),
          edits_(world.device),
          placements_(world.device),
          velocities_(world.device),
          inputs_(world.device),
          identities_(world.device) {
        Bodies<Real>& b = world.columns.bodies;
        world.storage.add_table(kRowForEachBody)
            .core_state("body.placement", b.placement)
            .core_state("body.velocity", b.velocity)
            .core_state("body.input", b.input)
            .core_state("body.inverse_mass", b.inverse_mass)
            .core_state("body.surface_velocity", b.surface_velocity)
            .core_state("body.coefficients", b.coefficients)
            .core_state("body.locked_translation", b.locked_translation)
            .core_state("body.identity", b.identity)
            .core_state("body.sleep", b.sleep)
            .core_state("body.substeps", b.substeps)
            .state("body.rest", RowOwner::Body, b.rest)
            .state("body.turning_time", RowOwner::Body, b.turning_time)
            .state("body.swerve", RowOwner::Body, b.swerve)
            .state("body.part_slack", RowOwner::Body, b.part_slack)
            .cache(kContactCache, "body.box", b.box, Bounds::empty());
        world.storage.add_table([](const Sizes& s) { return s.if_used(kOneWayBodies, s.bodies); })
            .state("body.solid_side", RowOwner::Body, b.solid_side);
        world.storage.add_table([](const Sizes& s) { return s.if_used(kFluids, s.bodies); })
            .state("body.fluid", RowOwner::Body, b.fluid)
            .state("body.immersion", RowOwner::Body, b.immersion);
    }

    void edit(const BodyEdit<double>& given) {
        is_edited_ = true;
        const int body = given.key;
        const bool is_quiet = given.has(kQuiet) && (edits_.find(body) == nullptr || waits(body, kQuiet));
        BodyEdit<Real>& edit = edits_.at(body);
        edit.fields = ((edit.fields | given.fields) & ~kQuiet) | (is_quiet ? kQuiet : 0);
        if (given.has(kPlacementField)) placements_.write(body, edit.placement = rounded(given.placement));
        if (given.has(kVelocityField)) velocities_.write(body, edit.velocity = cairn::rounded<Real>(given.velocity));
        if (given.has(kInputField)) inputs_.write(body, edit.input = {cairn::rounded<Real>(given.input.packed)});
        if (given.has(kPropertiesField))
            identities_.write(body, (edit.properties = rounded(given.properties)).identity);
    }

    const Placement<Real>* placements() {
        return fetched(placements_, bodies().placement, kPlacementField, [](auto& e) { return e.placement; });
    }

    const Identity* identities() {
        return fetched(identities_, bodies().identity, kPropertiesField, [](auto& e) { return e.properties.identity; });
    }

    Placement<Real> placement(int body) {
        return waits(body, kPlacementField) ? edits_.find(body)->placement : placements()[body];
    }

    PackedSpatial<Real> velocity(int body) {
        if (waits(body, kVelocityField)) return edits_.find(body)->velocity;
        return fetched(velocities_, bodies().velocity, kVelocityField, [](auto& e) { return e.velocity; })[body];
    }

    BodyInput<Real> input(int body) {
        if (waits(body, kInputField)) return edits_.find(body)->input;
        if (!inputs_on_device_) return {};
        return fetched(inputs_, bodies().input, kInputField, [](auto& e) { return e.input; })[body];
    }

    /// Whether a queued edit sets this field.
    [[nodiscard]] bool waits(int body, BodyField field) const {
        const BodyEdit<Real>* edit = edits_.find(body);
        return edit != nullptr && edit->has(field);
    }

    /// Call this after writing the input column on the device directly, which the host's copy does not see.
    void inputs_changed() {
        inputs_.freshness = Freshness::Stale;
        inputs_on_device_ = true;
    }

    void keep_edits() noexcept override {
        edits_.keep();
        is_edited_ = false;
    }

    void undo_edits() noexcept override {
        // A transaction that failed before it edited a body leaves the host's copies valid.
        if (!std::exchange(is_edited_, false)) return;
        edits_.undo();
        forget_motion();
        inputs_.freshness = identities_.freshness = Freshness::Stale;
    }

    void truncated() noexcept override { edits_.truncate(world_.settings.bodies); }

    void send_edits() override {
        inputs_on_device_ |= !edits_.waiting().empty();
        edits_.send(edit_view(world_.columns, world_.storage.capacities()));
        sent_ = world_.settings.bodies;
    }

    /// A body that went idle in the last step is about to leave the list, from which a copy could have caught up with
    /// it.
    void begin_step() {
        active_.reserve(world_.settings.bodies);
        for (Freshness* copy : {&placements_.freshness, &velocities_.freshness}) {
            if (any_went_idle_ && *copy == Freshness::StaleIfActive) *copy = Freshness::Stale;
        }
    }

    void end_step(const EventCounts& counts) {
        active_count_ = counts.active_bodies;
        any_went_idle_ = counts.any_went_idle != 0;
        has_active_ = false;
        for (Freshness* copy : {&placements_.freshness, &velocities_.freshness})
            *copy = std::min(*copy, Freshness::StaleIfActive);
        inputs_.freshness = Freshness::Stale;
        inputs_on_device_ = false;
    }

    void forget_motion() { placements_.freshness = velocities_.freshness = Freshness::Stale; }

    /// The bodies that the last step visited. It allocates nothing.
    std::span<const int> last_active() {
        if (!has_active_) active_.download(world_.columns.active.list, active_count_);
        has_active_ = true;
        return {active_.data(), std::size_t(active_count_)};
    }

    void restored() override {
        edits_.clear();
        forget_motion();
        inputs_changed();
        identities_.freshness = Freshness::Stale;
        sent_ = world_.settings.bodies;
    }

private:
    // With more than one active body in this many, a whole column is copied.
    static constexpr int kSparse = 4;

    static Placement<Real> rounded(const Placement<double>& p) {
        return {p.position, p.shape, p.motion, p.role, p.flags, p.locked_rotation, quaternion_cast<Real>(p.rotation)};
    }

    static BodyProperties<Real> rounded(const BodyProperties<double>& p) {
        const BodyCoefficients<double>& c = p.coefficients;
        const FluidProperties<double>& f = p.fluid;
        return {
            {vector_cast<Real>(p.inverse_mass.inertia_root), Real(p.inverse_mass.mass)},
            cairn::rounded<Real>(p.surface_velocity),
            {Real(c.linear_damping), Real(c.angular_damping), Real(c.gravity_scale), 0},
            p.identity,
            p.locked_translation,
            cairn::rounded<Real>(p.solid_side),
            {vector_cast<Real>(f.velocity), Real(f.density), Real(f.drag), Real(f.damping), Real(f.wave_damping), 0}};
    }

    [[nodiscard]] const Bodies<Real>& bodies() const { return world_.columns.bodies; }

    template <class T, class ValueOf>
    const T* fetched(HostCopy<T>& copy, const T* column, BodyField field, const ValueOf& value_of) {
        if (copy.freshness == Freshness::Fresh) return copy.data();
        if constexpr (std::is_same_v<T, Placement<Real>> || std::is_same_v<T, PackedSpatial<Real>>) {
            if (copy.freshness == Freshness::StaleIfActive && active_count_ < sent_ / kSparse)
                copy.download_some(column, last_active(), world_.columns.active.list);
        }
        if (copy.freshness != Freshness::Fresh) copy.download(column, sent_, world_.settings.bodies);
        T* items = copy.data();
        for (const BodyEdit<Real>& edit : edits_.waiting()) {
            if (edit.has(field)) items[edit.key] = value_of(edit);
        }
        return items;
    }

    WorldContext<Real> world_;
    EditQueue<BodyEdit<Real>> edits_;
    HostCopy<Placement<Real>> placements_;
    HostCopy<PackedSpatial<Real>> velocities_;
    HostCopy<BodyInput<Real>> inputs_;
    HostCopy<Identity> identities_;
    HostArray<int> active_{world_.device};
    int active_count_ = 0;
    bool has_active_ = false, any_went_idle_ = false;  // all four are of the last step
    int sent_ = 0;                                     // how many bodies the device has
    bool is_edited_ = false;                           // in this transaction
    bool inputs_on_device_ = false;                    // if not, no body has a force or a target there
};

}  // namespace cairn
