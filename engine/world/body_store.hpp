#pragma once

#include "world/edit_queue.hpp"
#include "world/rounding.hpp"

namespace cairn {

/// The bodies as the host sees them: copies of the device's arrays, with the edits that wait written over them. A copy
/// is fetched only when it is read.
template <class Real>
class BodyStore {
public:
    BodyStore(Device& device, const StepView<Real>& view)
        : view_(view), edits_(device), placements_(device), velocities_(device), loads_(device), identities_(device) {}

    void edit(const BodyEdit<double>& given) {
        const int body = given.key;
        BodyEdit<Real>& edit = edits_.at(body);
        count_ = std::max(count_, body + 1);
        edit.fields |= given.fields;
        if ((given.fields & kPlacementField) != 0)
            placements_.write(body, edit.placement = rounded<Real>(given.placement));
        if ((given.fields & kVelocityField) != 0)
            velocities_.write(body, edit.velocity = rounded<Real>(given.velocity));
        if ((given.fields & kLoadField) != 0) loads_.write(body, edit.load = rounded<Real>(given.load));
        if ((given.fields & kMakeUpField) != 0)
            identities_.write(body, (edit.make_up = rounded<Real>(given.make_up)).identity);
    }

    const Placement<Real>* placements() {
        return fetched(placements_, view_.bodies.placement, kPlacementField, [](auto& e) { return e.placement; });
    }
    const Identity* identities() {
        return fetched(identities_, view_.bodies.identity, kMakeUpField, [](auto& e) { return e.make_up.identity; });
    }

    Placement<Real> placement(int body) {
        return waits(body, kPlacementField) ? edits_.find(body)->placement : placements()[body];
    }

    PackedSpatial<Real> velocity(int body) {
        if (waits(body, kVelocityField)) return edits_.find(body)->velocity;
        return fetched(velocities_, view_.bodies.velocity, kVelocityField, [](auto& e) { return e.velocity; })[body];
    }

    PackedSpatial<Real> load(int body) {
        if (waits(body, kLoadField)) return edits_.find(body)->load;
        if (!loads_on_device_) return {};
        return fetched(loads_, view_.bodies.load, kLoadField, [](auto& e) { return e.load; })[body];
    }

    void send() {
        loads_on_device_ |= !edits_.waiting().empty();
        edits_.send(view_);
        sent_ = count_;
    }

    void keep() noexcept { edits_.keep(); }

    void undo(int count) noexcept {
        edits_.undo();
        count_ = count;
        placements_.fresh = velocities_.fresh = loads_.fresh = identities_.fresh = false;
    }

    void truncate(int count) noexcept { edits_.truncate(count_ = count); }

    void loads_changed() {
        loads_.fresh = false;
        loads_on_device_ = true;
    }

    void stepped() { placements_.fresh = velocities_.fresh = loads_.fresh = loads_on_device_ = false; }

    void restored(int count) {
        edits_.clear();
        stepped();
        loads_changed();
        identities_.fresh = false;
        sent_ = count_ = count;
    }

private:
    template <class T>
    struct Mirror {
        explicit Mirror(Device& device) : items(device) {}

        void write(std::size_t body, const T& value) {
            fresh = fresh && body < items.capacity();
            if (fresh) items.data()[body] = value;
        }

        HostArray<T> items;
        bool fresh = false;
    };

    [[nodiscard]] bool waits(int body, BodyField field) const {
        const BodyEdit<Real>* edit = edits_.find(body);
        return edit != nullptr && (edit->fields & field) != 0;
    }

    template <class T, class ValueOf>
    const T* fetched(Mirror<T>& mirror, const T* array, BodyField field, const ValueOf& value_of) {
        if (mirror.fresh) return mirror.items.data();
        T* items = mirror.items.download(array, sent_, count_);
        for (const BodyEdit<Real>& edit : edits_.waiting()) {
            if ((edit.fields & field) != 0) items[edit.key] = value_of(edit);
        }
        mirror.fresh = true;
        return items;
    }

    const StepView<Real>& view_;
    EditQueue<BodyEdit<Real>> edits_;
    Mirror<Placement<Real>> placements_;
    Mirror<PackedSpatial<Real>> velocities_, loads_;
    Mirror<Identity> identities_;
    int count_ = 0, sent_ = 0;
    bool loads_on_device_ = false;  // otherwise no dynamic body has one there
};

}  // namespace cairn
