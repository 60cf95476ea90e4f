#pragma once

#include <cairn/statistics.hpp>

#include "compute/arrays.hpp"
#include "world/storage.hpp"

namespace cairn {

/// Launches the stages of a step, and takes it again for as long as a list overflows.
template <class Real>
class Stepper {
public:
    Stepper(Device& device, Storage<Real>& storage) : device_(device), storage_(storage), counts_(device) {}

    void start(int features, bool profile);
    /// Waits for the step, and makes its lists the old ones.
    StepCounts finish();
    /// Call this before anything in the view changes.
    void forget_launches() { recordings_ = {}; }

    [[nodiscard]] int regrowths() const { return regrowths_; }
    [[nodiscard]] const std::vector<StageTime>& stage_times() const { return stage_times_; }

private:
    void launch_stages();
    void launch(const char* name, void (*stage)(Device&, const StepView<Real>&));
    void try_step();

    Device& device_;
    Storage<Real>& storage_;
    std::array<Recording, 2> recordings_;  // for each way round of the lists
    HostArray<StepCounts> counts_;
    int features_ = 0;
    bool profile_ = false;
    int regrowths_ = 0;
    std::vector<StageTime> stage_times_;
};

extern template class Stepper<float>;
extern template class Stepper<double>;

}  // namespace cairn
