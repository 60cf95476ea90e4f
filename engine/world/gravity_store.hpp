#pragma once

#include "world/columns.hpp"
#include "world/undo_log.hpp"

namespace cairn {

/// The gravity of each world. A snapshot holds it among the settings.
template <class Real>
class GravityStore final : public Store {
public:
    explicit GravityStore(const WorldContext<Real>& world) : Store(world.storage), world_(world) {
        world.storage.add_table([](const Sizes& s) -> std::size_t { return s.worlds; }).derived(world.columns.gravity);
    }

    /// Sets one world's gravity, and adds worlds if the index is new. Returns whether the gravity changed.
    bool set(int world, const Vector3<double>& acceleration) {
        if (world >= std::ssize(gravities_)) gravities_.resize(world + 1);
        log_.save(world, gravities_[world]);
        const Gravity<Real> old =
            std::exchange(gravities_[world], {vector_cast<Real>(acceleration), Real(length(acceleration))});
        is_unsent_ = true;
        return length_squared(old.acceleration - gravities_[world].acceleration) > 0;
    }

    void keep_edits() noexcept override { log_.restart(gravities_.size()); }
    void undo_edits() noexcept override { log_.undo(gravities_); }

    void send_edits() override {
        if (std::exchange(is_unsent_, false)) world_.device.upload(world_.columns.gravity, gravities_);
    }

private:
    WorldContext<Real> world_;
    std::vector<Gravity<Real>> gravities_;
    UndoLog<Gravity<Real>> log_;
    bool is_unsent_ = false;
};

}  // namespace cairn
