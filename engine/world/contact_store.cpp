#include "world/contact_store.hpp"

#include <cairn/error.hpp>

#include "world/stage_views.hpp"

namespace cairn {
namespace {

// Setting pairs aside moves those that already are, which costs about as much as a step that visits their bodies. It
// also walks every slot. So it is tried only once steps have spent that long on other sleepers, and no sooner than
// kCalmSteps after the last try.
constexpr int kSlotsPerVisit = 8;  // that cost as much as one
constexpr int kCalmSteps = 8;
constexpr double kSleepingListSpare = 0.1;

}  // namespace

template <class Real>
ContactStore<Real>::ContactStore(const WorldContext<Real>& world, int least_sleepers)
    : Store(world.storage), world_(world), least_sleepers_(least_sleepers) {
    Storage& storage = world.storage;
    WorldColumns<Real>& c = world.columns;
    PairList<Real>& old = c.old_list;
    storage.add_table(kSingleRow)
        .cache(kContactCache, "pair.counts", old.counts)
        .derived(c.set_aside.any, c.set_aside.disturbed.counts);
    storage.add_table(kRowForEachBody).derived(c.set_aside.mark, old.pairs.first_of, c.pairs.first_of);
    storage.add_table([](const Sizes& s) -> std::size_t { return words_for(s.bodies); })
        .derived(c.set_aside.disturbed.bits);
    storage.add_table(kRowForEachPair)
        .cached_list(kContactCache, "pair.key", old.pairs.keys)
        .cached_list(kContactCache, "pair.axis", old.pairs.axis)
        .cached_list(kContactCache, "pair.manifold", old.pairs.manifold)
        .scratch(c.pairs.keys, c.pairs.axis, c.pairs.manifold);
    storage.add_table(kRowForEachManifold)
        .cached_list(kContactCache, "manifold.header", old.manifolds.header)
        .cached_list(kContactCache, "manifold.points", old.manifolds.points)
        .cached_list(kContactCache, "manifold.forces", old.manifolds.forces)
        .cached_list(kContactMeanCache, "manifold.means", old.manifolds.means)
        .scratch(c.manifolds.header, c.manifolds.points, c.manifolds.forces, c.manifolds.means);

    sleeping_single_.bind(Lifetime::Kept, sleeping_.counts, sleeping_.chosen.counts, put_back_, whole_counts_);
    sleeping_bodies_.bind(Lifetime::List, sleeping_.members_of, sleeping_.members_before, c.set_aside.disturbed.list);
    sleeping_bodies_.bind(Lifetime::Kept, sleeping_.pairs.first_of);  // zeros will do for a hint
    sleeping_members_.bind(Lifetime::List, sleeping_.members);
    sleeping_words_.bind(Lifetime::List, sleeping_.chosen.bits);
    sleeping_pairs_.bind(Lifetime::List, sleeping_.chosen.list, sleeping_.manifolds_before);
    sleeping_pairs_.bind(Lifetime::List, sleeping_.pairs.keys, sleeping_.pairs.axis, sleeping_.pairs.manifold);
    sleeping_manifolds_.bind(Lifetime::List, sleeping_.manifolds.header, sleeping_.manifolds.points,
                             sleeping_.manifolds.forces, sleeping_.manifolds.means);
}

template <class Real>
void ContactStore<Real>::take_new_list(const StepCounts& counts) {
    active_ = counts.lists;
    swap_lists();
    if (is_worth_setting_aside(counts.islands.unsettled_bodies)) set_aside_sleeping_pairs();
}

template <class Real>
void ContactStore<Real>::put_back_disturbed() {
    const MergeView<Real> merge = prepare_to_merge();
    const WorldColumns<Real>& c = world_.columns;
    put_back_disturbed_clusters(world_.device, PutBackView<Real>{merge, c.bodies.placement, c.active, c.active_joints,
                                                                 c.last_island, put_back_});
    swap_lists();
    ListCounts back{};
    world_.device.copy(&back, put_back_, 1);
    active_ = {active_.bodies, active_.pairs + back.pairs, active_.manifolds + back.manifolds};
    sleeping_counts_.pairs -= back.pairs;
    sleeping_counts_.manifolds -= back.manifolds;
    sleepers_tried_ = std::max(sleepers_tried_ - back.bodies, 0);
}

template <class Real>
ContactStore<Real>::WholeList::WholeList(ContactStore& store) : store_(store), is_merged_(store.any_set_aside()) {
    if (!is_merged_) return;
    MergeView<Real> view = store_.prepare_to_merge();
    view.merged.counts = store_.whole_counts_;
    merge_sleeping_pairs(store_.world_.device, view);
    swap_in_or_out();
}

template <class Real>
ContactStore<Real>::WholeList::~WholeList() {
    if (is_merged_) swap_in_or_out();
}

template <class Real>
void ContactStore<Real>::WholeList::swap_in_or_out() noexcept {
    store_.swap_lists();
    std::swap(store_.world_.columns.old_list.counts, store_.whole_counts_);
}

template <class Real>
void ContactStore<Real>::replaced_by(const ListCounts& counts) {
    if (std::exchange(any_marked_, false)) {
        const SetAsideBodies<Access::Write>& set_aside = world_.columns.set_aside;
        world_.device.backend().fill(set_aside.any, 0, sizeof(int));
        world_.device.backend().fill(set_aside.mark, 0, world_.storage.capacities().bodies * sizeof(int));
    }
    active_ = counts;
    sleeping_counts_ = {};
    calm_steps_ = kCalmSteps;
    needless_visits_ = sleepers_tried_ = 0;
}

// The counts on the device belong to whichever list is the old one, and are not swapped.
template <class Real>
PairList<Real> ContactStore<Real>::spare_list() const {
    return {world_.columns.pairs, world_.columns.manifolds, world_.columns.old_list.counts};
}

template <class Real>
void ContactStore<Real>::swap_lists() {
    WorldColumns<Real>& c = world_.columns;
    std::swap(c.pairs, c.old_list.pairs);
    std::swap(c.manifolds, c.old_list.manifolds);
    ++swaps_;
}

template <class Real>
bool ContactStore<Real>::is_worth_setting_aside(int awake) {
    calm_steps_ = std::min(calm_steps_ + 1, kCalmSteps);
    // Those that fell asleep in this very step are not yet still, and could not be marked.
    const int sleepers = world_.settings.leaves[kDynamicTree] - std::max(awake, std::exchange(last_awake_, awake));
    const int gain = sleepers - sleepers_tried_;
    sleepers_tried_ = std::min(sleepers_tried_, sleepers);
    if (gain < std::max(least_sleepers_, awake / 4)) return false;
    needless_visits_ += gain;
    if (calm_steps_ < kCalmSteps || needless_visits_ < sleepers_tried_ + world_.settings.bodies / kSlotsPerVisit)
        return false;
    sleepers_tried_ = sleepers;
    needless_visits_ = calm_steps_ = 0;
    // The step has been committed, so nothing may have to grow.
    const Capacities& capacities = world_.storage.capacities();
    return counts().pairs <= capacities.pairs && counts().manifolds <= capacities.manifolds;
}

template <class Real>
void ContactStore<Real>::set_aside_sleeping_pairs() {
    const ListCounts all = counts();
    if (!reserve_sleeping_list(all)) return;
    if (any_set_aside()) {
        merge_sleeping_pairs(world_.device, prepare_to_merge());
        swap_lists();
    }

    const WorldColumns<Real>& c = world_.columns;
    world_.device.backend().fill(c.set_aside.any, 1, sizeof(int));
    any_marked_ = true;
    // No step is running, so the last two members borrow scratch columns: an int for each pair, and one for each
    // manifold.
    const SetAsideView<Real> view{StageViews<Real>{c, world_.storage.capacities()}.step_inputs(),
                                  read_only(c.joints),
                                  read_only(c.islands),
                                  read_only(c.old_list),
                                  spare_list(),
                                  sleeping_,
                                  c.set_aside,
                                  c.active_joints,
                                  c.broad_phase.kept_before,
                                  c.problem.graph.item_of};
    cairn::set_aside_sleeping_pairs(world_.device, view);
    swap_lists();
    world_.device.copy(&sleeping_counts_, sleeping_.counts, 1);
    active_ = {all.bodies, all.pairs - sleeping_counts_.pairs, all.manifolds - sleeping_counts_.manifolds};
}

template <class Real>
bool ContactStore<Real>::reserve_sleeping_list(const ListCounts& counts) {
    try {
        sleeping_single_.reserve(1);
        sleeping_bodies_.reserve(counts.bodies, kSleepingListSpare);
        sleeping_members_.reserve(most_cluster_members(counts.bodies, counts.pairs, world_.settings.joints),
                                  kSleepingListSpare);
        sleeping_words_.reserve(words_for(counts.pairs), kSleepingListSpare);
        sleeping_pairs_.reserve(counts.pairs, kSleepingListSpare);
        sleeping_manifolds_.reserve(counts.manifolds, kSleepingListSpare);
        return true;
    } catch (const Error& error) {
        if (error.kind() != Error::Kind::OutOfMemory) throw;
        return false;
    }
}

// Makes room for every pair in the spare list.
template <class Real>
MergeView<Real> ContactStore<Real>::prepare_to_merge() {
    world_.storage.reserve_lists({counts().pairs, counts().manifolds, 0}, true);
    const WorldColumns<Real>& c = world_.columns;
    return {world_.storage.capacities(), read_only(c.old_list), c.set_aside, sleeping_, spare_list()};
}

template class ContactStore<float>;
template class ContactStore<double>;

}  // namespace cairn
