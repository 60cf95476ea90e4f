#pragma once

#include <cairn/error.hpp>

#include "compute/table.hpp"
#include "islands/shelf.hpp"

namespace cairn {

/// The memory behind a Shelf, and the choice of when to use it.
template <class Real>
class ShelfStore {
public:
    ShelfStore(Device& device, int least_sleepers) : device_(device), least_sleepers_(least_sleepers) {
        singles_.bind(Lifetime::Kept, shelf.counts);
        bodies_.bind(Lifetime::Step, shelf.pairs.first_of);
        pairs_.bind(Lifetime::Step, shelf.pairs.keys, shelf.pairs.axis, shelf.pairs.manifold);
        manifolds_.bind(Lifetime::Step, shelf.manifolds.header, shelf.manifolds.points, shelf.manifolds.forces);
    }

    /// Call this after each step. Shelving costs about as much as a step, so it waits for calm, and for a real gain.
    bool is_worthwhile(int sleepers, int awake) {
        ++calm_steps_;
        const int gain = sleepers - sleepers_tried_;
        sleepers_tried_ = std::min(sleepers_tried_, sleepers);
        if (calm_steps_ < kCalmSteps || gain < std::max(least_sleepers_, awake / 4)) return false;
        sleepers_tried_ = sleepers;
        calm_steps_ = 0;
        return true;
    }

    /// Says whether there was the memory.
    bool reserve(const ListCounts& lists) {
        try {
            singles_.reserve(0);
            bodies_.reserve(lists.bodies);
            pairs_.reserve(lists.pairs, kSpare);
            manifolds_.reserve(lists.manifolds, kSpare);
            return true;
        } catch (const Error& error) {
            if (error.kind() != Error::Kind::OutOfMemory) throw;
            return false;
        }
    }

    void disturbed() {
        calm_steps_ = sleepers_tried_ = 0;
        counts = {};
    }

    [[nodiscard]] bool in_use() const { return counts.bodies > 0; }

    Shelf<Real> shelf{};
    ListCounts counts{};

private:
    static constexpr int kCalmSteps = 8;
    static constexpr double kSpare = 0.1;

    Device& device_;
    int least_sleepers_;
    int calm_steps_ = 0, sleepers_tried_ = 0;
    Table singles_{device_}, bodies_{device_}, pairs_{device_}, manifolds_{device_};
};

}  // namespace cairn
