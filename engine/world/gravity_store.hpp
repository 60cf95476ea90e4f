#pragma once

#include "world/edit_queue.hpp"
#include "world/undo_log.hpp"

namespace cairn {

/// The gravity of each world. A change wakes that world's bodies, so its edits are sent after theirs. A snapshot holds
/// it among the settings.
template <class Real>
class GravityStore final : public Store {
public:
    explicit GravityStore(const WorldContext<Real>& world) : Store(world.storage), world_(world) {
        world.storage.add_table([](const Sizes& s) -> std::size_t { return s.worlds; })
            .derived(world.columns.gravity)
            .scratch(world.columns.gravity_changed);
    }

    /// Sets one world's gravity, and adds worlds if the index is new.
    void set(int world, const Vector3<double>& acceleration) {
        fetch();
        const bool is_new = world >= std::ssize(worlds_);
        if (is_new) worlds_.resize(world + 1);
        Entry& entry = worlds_[world];
        log_.save(world, entry);
        const Gravity<Real> gravity{vector_cast<Real>(acceleration), Real(length(acceleration))};
        const bool differs = !is_new && length_squared(entry.gravity.acceleration - gravity.acceleration) > 0;
        entry = {gravity, entry.has_changed || differs};
        is_unsent_ = true;
    }

    /// As if every world's had changed.
    void wake_all() noexcept {
        for (Entry& entry : worlds_) entry.has_changed = true;
        is_unsent_ = true;
    }

    /// Call this after writing the column on the device directly.
    void changed_on_device() { is_stale_ = true; }

    std::vector<Gravity<double>> all() {
        fetch();
        std::vector<Gravity<double>> gravities;
        gravities.reserve(world_.settings.worlds);
        for (const Entry& entry : in_use())
            gravities.push_back({vector_cast<double>(entry.gravity.acceleration), entry.gravity.magnitude});
        return gravities;
    }

    /// Takes what all() gave.
    void replace(std::span<const Gravity<double>> gravities) noexcept {
        for (std::size_t world = 0; world < gravities.size(); ++world)
            worlds_[world].gravity = {vector_cast<Real>(gravities[world].acceleration),
                                      Real(gravities[world].magnitude)};
    }

    void keep_edits() noexcept override { log_.restart(worlds_.size()); }
    void undo_edits() noexcept override { log_.undo(worlds_); }

    void send_edits() override {
        if (!is_unsent_) return;
        fetch();
        std::vector<Gravity<Real>> gravities;
        std::vector<std::uint8_t> changed;
        for (const Entry& entry : in_use()) {
            gravities.push_back(entry.gravity);
            changed.push_back(entry.has_changed);
        }
        const WorldColumns<Real>& columns = world_.columns;
        world_.device.upload(columns.gravity, gravities);
        if (std::ranges::count(changed, 1) > 0) {
            world_.device.upload(columns.gravity_changed, changed);
            wake_worlds(world_.device, edit_view(columns, world_.storage.capacities()), world_.settings.bodies,
                        columns.gravity_changed);
        }
        forget_changes();
        is_unsent_ = false;
    }

    void restored() override { forget_changes(); }

private:
    struct Entry {
        Gravity<Real> gravity;
        bool has_changed;
    };

    [[nodiscard]] std::span<const Entry> in_use() const { return std::span(worlds_).first(world_.settings.worlds); }

    void forget_changes() noexcept {
        for (Entry& entry : worlds_) entry.has_changed = false;
    }

    void fetch() {
        if (!is_stale_) return;
        const std::size_t count = std::min<std::size_t>(worlds_.size(), world_.storage.capacities().worlds);
        const std::vector<Gravity<Real>> gravities = world_.device.download(world_.columns.gravity, count);
        for (std::size_t world = 0; world < count; ++world) worlds_[world].gravity = gravities[world];
        is_stale_ = false;
    }

    WorldContext<Real> world_;
    std::vector<Entry> worlds_;
    UndoLog<Entry> log_;
    bool is_unsent_ = false;
    bool is_stale_ = false;  // the device's are the later
};

}  // namespace cairn
