#include "world/stepper.hpp"

#include <cairn/error.hpp>

#include "world/edit_queue.hpp"
#include "world/stage_views.hpp"

namespace cairn {
namespace {

// At least as many stages as launch_stages times. Their timers are allocated first, since nothing may fail after the
// commit.
constexpr int kMostStages = 24;

void check_pairs(int pairs, int bodies) {
    if (pairs <= most_pairs(bodies)) return;
    throw Error(Error::Kind::OutOfMemory, "more than " + std::to_string(most_pairs(bodies)) +
                                              " pairs of parts overlap, which is the limit for " +
                                              std::to_string(bodies) + " bodies; are many of them at one place?");
}

}  // namespace

template <class Real>
void Stepper<Real>::launch_stages() {
    Device& device = world_.device;
    const StageViews<Real> views{world_.columns, world_.storage.capacities()};
    const auto uses = [&](int features) { return world_.settings.uses(features); };
    const auto stage = [&](const char* name, auto launch, const auto& view) {
        launch(device, view);
        end_of(name);
    };

    predict_motion(device, views.motion());
    stage("broad phase", find_pairs<Real>, views.broad_phase());
    if (uses(kVehicles)) stage("vehicles", drive_vehicles<Real>, views.vehicles());
    if (uses(kLoads)) stage("loads", load_bodies<Real>, views.loads());
    stage("narrow phase", make_manifolds<Real>, views.narrow_phase());

    const bool has_joints = views.capacities.joints > 0;
    const auto contacts = [&] {
        clear_graph(device, views.graph());
        add_contacts(device, views.contacts());
    };
    const auto joints = [&] {
        find_figures(device, views.figures());
        begin_joints(device, views.joints());
    };
    has_joints ? concurrently(contacts, joints) : contacts();
    end_of("constraints");
    stage("islands", find_islands<Real>, views.islands(grouping_));
    if (has_joints) stage("figures", list_awake_figures<Real>, views.awake_figures());
    concurrently([&] { stage("colouring", colour_constraints<Real>, views.graph()); },
                 [&] { stage("bodies", prepare_bodies<Real>, views.prepare_bodies()); });

    if (uses(kVehicles)) keep_vehicles(device, views.vehicle_results());
    if (uses(kFluids)) keep_immersions(device, views.immersions());
    if (uses(kAims)) aim_joints(device, views.aims());

    constexpr ConstraintSet kAll = ConstraintSet::ContactsAndJoints;
    stage("rows", assemble_rows<Real>, views.solve());
    stage("solve", has_joints ? take_substeps<kAll, Real> : take_substeps<ConstraintSet::Contacts, Real>,
          views.substeps());

    // Events need the stored forces, and restitution overwrites the impulses that those come from.
    const auto forces = [&] { stage("forces", store_forces<Real>, views.store_forces()); };
    const bool forces_first = uses(kTouchEvents | kRestitution);
    if (forces_first) forces();
    if (uses(kTouchEvents)) stage("events", list_touch_events<Real>, views.events());
    if (uses(kRestitution))
        stage("bounce", has_joints ? apply_restitution<kAll, Real> : apply_restitution<ConstraintSet::Contacts, Real>,
              views.restitution());
    concurrently(
        [&] {
            if (!forces_first) forces();
        },
        [&] { stage("deflections", keep_within_walls<Real>, views.continuous()); });
    stage("sleep", update_sleep<Real>, views.sleep());
    stage("commit", commit<Real>, views.commit(lets_bodies_idle_));
    if (has_joints) stage("joints", end_joints<Real>, views.joint_results());
    read_back_counts(device, world_.columns.counts, counts_.data());
}

template <class Real>
void Stepper<Real>::end_of(const char* stage) {
    if (!profile_) return;
    timed_.push_back({stage, 0});
    world_.device.backend().mark_time(int(timed_.size()));
}

// A profile times one stage at a time. std::cref keeps std::function from allocating.
template <class Real>
template <class First, class Second>
void Stepper<Real>::concurrently(const First& first, const Second& second) {
    if (!profile_) return world_.device.backend().run_concurrently(std::cref(first), std::cref(second));
    first();
    second();
}

template <class Real>
void Stepper<Real>::activate_what_may_have_changed() {
    const StepSettings<Real>& settings = world_.settings;
    const bool forbids_sleep = std::exchange(allowed_sleep_, settings.allows_sleep != 0) && !settings.allows_sleep;
    if (!must_visit_all_ && !forbids_sleep) return;
    const Sizes& capacities = world_.storage.capacities();
    activate(world_.device, edit_view(world_.columns, capacities),
             std::exchange(must_visit_all_, false) ? Activated::BodiesAndJoints : Activated::DynamicBodies, capacities);
}

template <class Real>
void Stepper<Real>::try_step() {
    Backend& backend = world_.device.backend();
    timed_.clear();
    const unsigned version = world_.storage.layout_version();
    if (std::exchange(layout_version_, version) != version) {
        launch_graphs_ = {};
        must_visit_all_ = true;  // scratch columns lose their contents as they grow
    }
    activate_what_may_have_changed();
    if (!profile_) {
        LaunchGraph& graph = launch_graphs_[contacts_.swaps() % 2];
        if (!graph) graph = backend.record([this] { launch_stages(); });
        return graph();
    }
    timed_.reserve(kMostStages);
    backend.reserve_marks(kMostStages);
    backend.mark_time(0);
    launch_stages();
    for (int i = 0; i < std::ssize(timed_); ++i) timed_[i].milliseconds = backend.milliseconds_after(i);
}

template <class Real>
std::vector<StageTime> Stepper<Real>::stage_times() const {
    std::vector<StageTime> times;
    times.reserve(timed_.size());
    for (const TimedStage& stage : timed_) times.push_back({stage.name, stage.milliseconds});
    return times;
}

template <class Real>
void Stepper<Real>::start(bool profile) {
    profile_ = profile;
    counts_.reserve(1);
    if (!std::exchange(counts_are_clear_, false))
        world_.device.backend().fill(world_.columns.counts, 0, sizeof(StepCounts));
    try_step();
}

template <class Real>
StepCounts Stepper<Real>::finish() {
    const Retry& retry = counts_.data()->retry;
    for (world_.device.backend().finish(); retry.requested; world_.device.backend().finish()) {
        if (retry.needs_sleeping_pairs) {
            contacts_.put_back_disturbed();
        } else {
            check_pairs(retry.needed.pairs, world_.settings.bodies);
            ++regrowths_;
            world_.storage.reserve_lists(retry.needed, true);
        }
        try_step();
    }
    counts_are_clear_ = true;
    return *counts_.data();
}

template class Stepper<float>;
template class Stepper<double>;

}  // namespace cairn
