#include "world/stepper.hpp"

#include "world/stages.hpp"

namespace cairn {

template <class Real>
void Stepper<Real>::launch_stages() {
    device_.backend().fill(storage_.view.counts, 0, sizeof(StepCounts));
    launch("broad phase", find_pairs);
    launch("narrow phase", make_manifolds);
    launch("islands", update_islands);
    launch("colouring", colour_constraints);
    launch("rows", assemble_rows);
    launch("solve", solve);
    if ((features_ & kTouchReports) != 0) launch("events", report_touches);
    if ((features_ & kRestitution) != 0) launch("bounce", bounce);
    launch("deflections", sweep_deflected_bodies);
    launch("commit", commit);
}

template <class Real>
void Stepper<Real>::launch(const char* name, void (*stage)(Device&, const StepView<Real>&)) {
    stage(device_, storage_.view);
    if (!profile_) return;
    device_.backend().mark_time();
    stage_times_.push_back({name, 0});
}

template <class Real>
void Stepper<Real>::try_step() {
    stage_times_.clear();
    if (!profile_) {
        if (!recordings_[0]) recordings_[0] = device_.backend().record([this] { launch_stages(); });
        return recordings_[0]();
    }
    device_.backend().mark_time();
    launch_stages();
    const std::vector<double> times = device_.backend().take_times();
    for (std::size_t i = 0; i < stage_times_.size(); ++i) stage_times_[i].milliseconds = times[i];
}

template <class Real>
void Stepper<Real>::start(int features, bool profile) {
    if (std::exchange(features_, features) != features) forget_launches();
    profile_ = profile;
    counts_.reserve(1);
    try_step();
}

template <class Real>
StepCounts Stepper<Real>::finish() {
    while (counts_.download(storage_.view.counts, 1)->overflowed) {
        ++regrowths_;
        forget_launches();
        storage_.grow(counts_.data()->needed);
        try_step();
    }
    storage_.swap_lists();
    std::swap(recordings_[0], recordings_[1]);
    return *counts_.data();
}

template class Stepper<float>;
template class Stepper<double>;

}  // namespace cairn
