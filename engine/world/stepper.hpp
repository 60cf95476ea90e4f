#pragma once

#include <cairn/statistics.hpp>
#include <optional>

#include "compute/arrays.hpp"
#include "islands/shelf_store.hpp"
#include "world/storage.hpp"

namespace cairn {

/// Launches the stages of a step, and takes it again for as long as a list overflows. Memory can be lacking only
/// before a try, when the state is still the last step's.
template <class Real>
class Stepper {
public:
    Stepper(Device& device, Storage<Real>& storage, int least_to_shelve)
        : device_(device), storage_(storage), shelf_(device, least_to_shelve), counts_(device) {}

    void start(const StepSetting<Real>& setting, bool profile);

    /// Waits for the step, and makes its lists the old ones.
    StepCounts finish();
    /// Call this before anything in the view changes.
    void forget_launches() { recordings_ = {}; }

    /// Puts every shelved pair back in the lists.
    void clear_shelf();
    /// For a state that is about to be overwritten.
    void restart(const ListCounts& lists);
    /// The view with the shelf in place of the old lists, if it is in use.
    [[nodiscard]] std::optional<StepView<Real>> shelf_view() const;
    /// The shelved ones included.
    [[nodiscard]] ListCounts lists() const {
        return {live_.bodies, live_.pairs + shelf_.counts.pairs, live_.manifolds + shelf_.counts.manifolds};
    }

    [[nodiscard]] int regrowths() const { return regrowths_; }
    [[nodiscard]] std::vector<StageTime> stage_times() const;

private:
    using Stage = void (*)(Device&, const StepView<Real>&);

    struct TimedStage {
        const char* name;
        double milliseconds;
    };

    [[nodiscard]] bool uses(int features) const { return (features_ & features) != 0; }
    [[nodiscard]] Stage simplest_solve() const;
    void launch_stages();
    void move_bodies();
    void launch(const char* name, Stage stage);
    void side_by_side(const std::function<void()>& first, const std::function<void()>& second);
    void try_step();
    void swap_lists();
    void unshelve_pairs();
    void use_shelf(bool used);
    void shelve_sleepers(int awake);

    Device& device_;
    Storage<Real>& storage_;
    ShelfStore<Real> shelf_;
    ListCounts live_{};
    bool shelf_is_marked_ = false;
    int bodies_ = 0, searchers_ = 0;
    std::array<LaunchGraph, 2> recordings_;  // for each way round of the lists
    HostArray<StepCounts> counts_;
    bool counts_are_clear_ = false;  // on the device, as a whole step leaves them
    int features_ = 0;
    bool profile_ = false;
    int regrowths_ = 0;
    std::vector<TimedStage> timed_;
};

extern template class Stepper<float>;
extern template class Stepper<double>;

}  // namespace cairn
