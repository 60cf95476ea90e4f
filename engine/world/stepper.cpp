#include "world/stepper.hpp"

#include "broad_phase/pair_limit.hpp"
#include "world/stages.hpp"

namespace cairn {
namespace {

// More than launch_stages has. Room for their times is made first, since nothing may fail after the commit.
constexpr int kMostStages = 16;

void check_pairs(int pairs, int bodies) {
    if (pairs <= most_pairs(bodies)) return;
    throw Error(Error::Kind::OutOfMemory, "more than " + std::to_string(most_pairs(bodies)) +
                                              " pairs of parts overlap, which is the limit for " +
                                              std::to_string(bodies) + " bodies; are many of them at one place?");
}

}  // namespace

template <class Real>
void Stepper<Real>::launch_stages() {
    launch("broad phase", find_pairs);
    launch("narrow phase", make_manifolds);
    launch("islands", update_islands);
    side_by_side([&] { launch("colouring", colour_constraints); }, [&] { launch("bodies", load_bodies); });
    launch("rows", assemble_rows);
    launch("solve", simplest_solve());
    if (uses(kTouchReports | kRestitution)) {
        launch("forces", remember_forces);
        if (uses(kTouchReports)) launch("events", report_touches);
        if (uses(kRestitution)) launch("bounce", bounce);
        move_bodies();
    } else {
        side_by_side([&] { launch("forces", remember_forces); }, [&] { move_bodies(); });
    }
    hand_over_counts(device_, storage_.view.counts, counts_.data());
}

template <class Real>
void Stepper<Real>::move_bodies() {
    launch("deflections", sweep_deflected_bodies);
    launch("commit", commit);
}

template <class Real>
typename Stepper<Real>::Stage Stepper<Real>::simplest_solve() const {
    if (uses(kLargeJoints)) return solve<Real>;
    return storage_.view.has_joints() ? solve_points<Real> : solve_contacts<Real>;
}

template <class Real>
void Stepper<Real>::launch(const char* name, Stage stage) {
    stage(device_, storage_.view);
    if (!profile_) return;
    timed_.push_back({name, 0});
    device_.backend().mark_time(int(timed_.size()));
}

// A profile times one stage at a time.
template <class Real>
void Stepper<Real>::side_by_side(const std::function<void()>& first, const std::function<void()>& second) {
    Backend& backend = device_.backend();
    profile_ ? backend.Backend::side_by_side(first, second) : backend.side_by_side(first, second);
}

template <class Real>
void Stepper<Real>::try_step() {
    timed_.clear();
    if (!profile_) {
        if (!recordings_[0]) recordings_[0] = device_.backend().record([this] { launch_stages(); });
        return recordings_[0]();
    }
    timed_.reserve(kMostStages);
    device_.backend().reserve_marks(kMostStages);
    device_.backend().mark_time(0);
    launch_stages();
    for (int i = 0; i < std::ssize(timed_); ++i) timed_[i].milliseconds = device_.backend().milliseconds_after(i);
}

template <class Real>
std::vector<StageTime> Stepper<Real>::stage_times() const {
    std::vector<StageTime> times;
    times.reserve(timed_.size());
    for (const TimedStage& stage : timed_) times.push_back({stage.name, stage.milliseconds});
    return times;
}

template <class Real>
void Stepper<Real>::start(const StepSetting<Real>& setting, bool profile) {
    if (std::exchange(features_, setting.features) != setting.features) forget_launches();
    profile_ = profile;
    bodies_ = setting.bodies;
    searchers_ = setting.leaves[kDynamicTree];
    counts_.reserve(1);
    if (!std::exchange(counts_are_clear_, false)) device_.backend().fill(storage_.view.counts, 0, sizeof(StepCounts));
    try_step();
}

template <class Real>
StepCounts Stepper<Real>::finish() {
    for (device_.backend().finish(); counts_.data()->overflowed; device_.backend().finish()) {
        if (uses(kLoads)) take_back_errands(device_, storage_.view);
        if (counts_.data()->shelf_roused) {
            clear_shelf();
        } else {
            check_pairs(counts_.data()->needed.pairs, bodies_);
            ++regrowths_;
            forget_launches();
            storage_.grow(counts_.data()->needed);
        }
        try_step();
    }
    counts_are_clear_ = true;
    StepCounts counts = *counts_.data();
    live_ = counts.lists;
    counts.contacts += shelf_.counts.manifolds;
    counts.lists = lists();
    swap_lists();
    shelve_sleepers(counts.islands.awake_bodies);
    return counts;
}

template <class Real>
void Stepper<Real>::swap_lists() {
    storage_.swap_lists();
    std::swap(recordings_[0], recordings_[1]);
}

template <class Real>
void Stepper<Real>::unshelve_pairs() {
    if (!shelf_.in_use()) return;
    const ListCounts all = lists();
    if (all.pairs > storage_.view.room.pairs || all.manifolds > storage_.view.room.manifolds) forget_launches();
    storage_.reserve(all);
    unshelve(device_, storage_.view, shelf_.shelf);
    swap_lists();
    live_ = all;
    shelf_.counts = {};
}

template <class Real>
void Stepper<Real>::use_shelf(bool used) {
    const StepView<Real>& view = storage_.view;
    device_.backend().fill(view.uses_shelf, used, sizeof(int));
    if (!used) device_.backend().fill(view.islands.shelved, 0, view.room.bodies * sizeof(int));
}

template <class Real>
void Stepper<Real>::clear_shelf() {
    if (!shelf_.in_use()) return;
    unshelve_pairs();
    restart(live_);
}

template <class Real>
void Stepper<Real>::restart(const ListCounts& lists) {
    if (shelf_is_marked_) use_shelf(shelf_is_marked_ = false);
    shelf_.disturbed();
    live_ = lists;
}

template <class Real>
void Stepper<Real>::shelve_sleepers(int awake) {
    const ListCounts all = lists();
    const bool fits = all.pairs <= storage_.view.room.pairs && all.manifolds <= storage_.view.room.manifolds;
    if (!shelf_.is_worthwhile(searchers_ - awake, awake) || !fits) return;
    unshelve_pairs();
    if (!shelf_.reserve(all)) return restart(live_);
    use_shelf(shelf_is_marked_ = true);
    shelve(device_, storage_.view, shelf_.shelf);
    swap_lists();
    device_.copy(&shelf_.counts, shelf_.shelf.counts, 1);
    live_ = {all.bodies, all.pairs - shelf_.counts.pairs, all.manifolds - shelf_.counts.manifolds};
}

template <class Real>
std::optional<StepView<Real>> Stepper<Real>::shelf_view() const {
    if (!shelf_.in_use()) return {};
    StepView<Real> view = storage_.view;
    view.old_pairs = shelf_.shelf.pairs;
    view.old_manifolds = shelf_.shelf.manifolds;
    view.old_counts = shelf_.shelf.counts;
    return view;
}

template class Stepper<float>;
template class Stepper<double>;

}  // namespace cairn
