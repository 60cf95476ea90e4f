#pragma once

#include <cairn/statistics.hpp>

#include "compute/arrays.hpp"
#include "world/contact_store.hpp"

namespace cairn {

/// Launches the stages of a step in order, and takes the step again for as long as it requests a Retry. It allocates
/// only before a try, so if memory runs out, the state is still the last step's.
template <class Real>
class Stepper {
public:
    Stepper(const WorldContext<Real>& world, ContactStore<Real>& contacts, const Grouping& grouping,
            bool lets_bodies_idle)
        : world_(world),
          contacts_(contacts),
          grouping_(grouping),
          lets_bodies_idle_(lets_bodies_idle),
          counts_(world.device) {}

    /// Every edit must have been sent.
    void start(bool profile);
    /// Waits for the step.
    StepCounts finish();

    /// For when the state has been replaced.
    void visit_all_bodies() { must_visit_all_ = true; }

    [[nodiscard]] int regrowths() const { return regrowths_; }
    [[nodiscard]] std::vector<StageTime> stage_times() const;

private:
    struct TimedStage {
        const char* name;
        double milliseconds;
    };

    void try_step();
    void activate_what_may_have_changed();
    void launch_stages();
    /// If profiling, times all that was launched since the last call, under this name.
    void end_of(const char* stage);
    template <class First, class Second>
    void concurrently(const First& first, const Second& second);

    WorldContext<Real> world_;
    ContactStore<Real>& contacts_;
    Grouping grouping_;
    bool lets_bodies_idle_;
    bool must_visit_all_ = true;
    bool allowed_sleep_ = true;                 // in the last try
    std::array<LaunchGraph, 2> launch_graphs_;  // two, since the old and the new pair list swap in each step
    unsigned layout_version_ = 0;               // the Storage's, in the last try
    HostArray<StepCounts> counts_;
    bool counts_are_clear_ = false;  // the device's counts are zeros, as a completed step leaves them
    bool profile_ = false;
    int regrowths_ = 0;
    std::vector<TimedStage> timed_;
};

extern template class Stepper<float>;
extern template class Stepper<double>;

/// Moves the counts to memory from Backend::allocate_host, and leaves zeros. A kernel starts sooner than a copy does.
void read_back_counts(Device& device, StepCounts* counts, StepCounts* on_host);

}  // namespace cairn
