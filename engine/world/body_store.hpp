#pragma once

#include "world/edit_queue.hpp"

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
            .cache(kContactCache, "body.box", b.box, Bounds::empty());
    }

    void edit(const BodyEdit<double>& given) {
        is_edited_ = true;
        const int body = given.key;
        BodyEdit<Real>& edit = edits_.at(body);
        edit.fields |= given.fields;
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

    /// Call this after writing the input column on the device directly, which the host's copy does not see.
    void inputs_changed() {
        inputs_.is_fresh = false;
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
        placements_.is_fresh = velocities_.is_fresh = inputs_.is_fresh = identities_.is_fresh = false;
    }

    void truncated() noexcept override { edits_.truncate(world_.settings.bodies); }

    void send_edits() override {
        inputs_on_device_ |= !edits_.waiting().empty();
        edits_.send(edit_view(world_.columns, world_.storage.capacities()));
        sent_ = world_.settings.bodies;
    }

    void stepped() override {
        placements_.is_fresh = velocities_.is_fresh = inputs_.is_fresh = inputs_on_device_ = false;
    }

    void restored() override {
        edits_.clear();
        stepped();
        inputs_changed();
        identities_.is_fresh = false;
        sent_ = world_.settings.bodies;
    }

private:
    template <class T>
    struct HostCopy {
        explicit HostCopy(Device& device) : items(device) {}

        void write(std::size_t body, const T& value) {
            is_fresh = is_fresh && body < items.capacity();
            if (is_fresh) items.data()[body] = value;
        }

        HostArray<T> items;
        bool is_fresh = false;
    };

    static Placement<Real> rounded(const Placement<double>& p) {
        return {p.position, p.shape, p.motion, p.role, p.flags, p.locked_rotation, quaternion_cast<Real>(p.rotation)};
    }

    static BodyProperties<Real> rounded(const BodyProperties<double>& p) {
        const BodyCoefficients<double>& c = p.coefficients;
        return {{vector_cast<Real>(p.inverse_mass.inertia_root), Real(p.inverse_mass.mass)},
                cairn::rounded<Real>(p.surface_velocity),
                {Real(c.linear_damping), Real(c.angular_damping), Real(c.gravity_scale), 0},
                p.identity,
                p.locked_translation};
    }

    [[nodiscard]] const Bodies<Real>& bodies() const { return world_.columns.bodies; }

    [[nodiscard]] bool waits(int body, BodyField field) const {
        const BodyEdit<Real>* edit = edits_.find(body);
        return edit != nullptr && edit->has(field);
    }

    template <class T, class ValueOf>
    const T* fetched(HostCopy<T>& copy, const T* column, BodyField field, const ValueOf& value_of) {
        if (copy.is_fresh) return copy.items.data();
        T* items = copy.items.download(column, sent_, world_.settings.bodies);
        for (const BodyEdit<Real>& edit : edits_.waiting()) {
            if (edit.has(field)) items[edit.key] = value_of(edit);
        }
        copy.is_fresh = true;
        return items;
    }

    WorldContext<Real> world_;
    EditQueue<BodyEdit<Real>> edits_;
    HostCopy<Placement<Real>> placements_;
    HostCopy<PackedSpatial<Real>> velocities_;
    HostCopy<BodyInput<Real>> inputs_;
    HostCopy<Identity> identities_;
    int sent_ = 0;                   // how many bodies the device has
    bool is_edited_ = false;         // in this transaction
    bool inputs_on_device_ = false;  // if not, no body has a force or a target there
};

}  // namespace cairn
