#include "world/storage.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "geometry/tree.hpp"

namespace cairn {
namespace {

// A first guess at the lists, for each dynamic body. A heap needs more, and grows a few times as it settles.
constexpr double kPairsPerBody = 6;
constexpr double kManifoldsPerBody = 3;
constexpr double kRowsPerBody = 12;
constexpr double kRowsPerJoint = 6;
// A list that overflows gets this share more than it asked for.
constexpr double kListSpare = 0.3;

// A table starts at just the size asked for, which suits a world that is built once, and then grows by halves.
bool reserve_items(Table& table, std::size_t count) {
    return table.reserve(count, table.capacity() > 0 ? 0.5 : 0);
}

}  // namespace

template <class Real>
Storage<Real>::Storage(Device& device, bool tight) : device_(device), tight_(tight) {
    singles_.bind(Lifetime::Kept, view.setting, view.counts, view.uses_shelf);
    singles_.bind(Lifetime::State, view.old_counts);
    worlds_.bind(Lifetime::Kept, view.gravity);
    problem_.groups.bind(Lifetime::Step, view.islands.plans);
    for (int kind = 0; kind < kTreeKinds; ++kind) {
        BodyTree& tree = view.broad_phase.trees[kind];
        singles_.bind(Lifetime::Kept, tree.moves);
        nodes_[kind].bind(Lifetime::Kept, tree.nodes);
        leaves_[kind].bind(Lifetime::Kept, tree.bodies);
    }
    bind_bodies();
    bind_lists();
    singles_.reserve(0);
    view.problem.graph.counts = &view.counts->graph;
}

template <class Real>
void Storage<Real>::bind_bodies() {
    Bodies<Real>& b = view.bodies;
    bodies_.bind(Lifetime::State, b.placement, b.velocity, b.load, b.inverse_mass, b.surface_velocity, b.traits,
                 b.identity, b.rest, b.box, b.locked_travel);
    bodies_.bind(Lifetime::Step, b.new_box, b.activity, b.gravity, b.sweep, b.outside, b.unconstrained, b.clear_travel);
    BroadPhase& broad = view.broad_phase;
    bodies_.bind(Lifetime::Step, broad.sort_space.first, broad.sort_space.second, broad.searchers, broad.found_before);
    Islands& i = view.islands;
    bodies_.bind(Lifetime::Step, i.parent, i.island_of, i.rank, i.islands, i.awake);
    bodies_.bind(Lifetime::Kept, i.last_island, i.shelved);

    Joints<Real>& j = view.joints;
    joints_.bind(Lifetime::State, j.header, j.anchors, j.world_anchor, j.axes, j.forces, j.memory);
    joint_blocks_.bind(Lifetime::Step, j.blocks.header, j.blocks.anchors, j.blocks.axes, j.blocks.apart,
                       j.blocks.progress);
    drives_.bind(Lifetime::State, j.drives, j.drive_forces);
    wide_joints_.bind(Lifetime::State, j.equations, j.gearing);
    breakable_.bind(Lifetime::State, j.strength);
    breakable_.bind(Lifetime::Step, j.summed, view.reports.broken);
    joined_.bind(Lifetime::Kept, j.joined.slots);
}

template <class Real>
void Storage<Real>::bind_lists() {
    const auto bind = [&](Pairs<Real>& pairs, Manifolds<Real>& manifolds, Lifetime lifetime) {
        pairs_.bind(lifetime, pairs.keys, pairs.axis, pairs.manifold);
        manifolds_.bind(lifetime, manifolds.header, manifolds.points, manifolds.forces);
    };
    bind(view.pairs, view.manifolds, Lifetime::Step);
    bind(view.old_pairs, view.old_manifolds, Lifetime::List);
    firsts_.bind(Lifetime::Kept, view.pairs.first_of);
    firsts_.bind(Lifetime::State, view.old_pairs.first_of);
    pairs_.bind(Lifetime::Step, view.broad_phase.found, view.broad_phase.kept_before, view.narrow_phase.treatment);
    overlaps_.bind(Lifetime::Step, view.broad_phase.overlaps);
    manifolds_.bind(Lifetime::Step, view.narrow_phase.near);
    constraints_.bind(Lifetime::Step, view.islands.links);
    changes_.bind(Lifetime::Step, view.reports.changes);
    hits_.bind(Lifetime::Step, view.reports.hits);
}

// Other tables follow the capacities of these. If one cannot, these go back, or every later call would fail as well.
template <class Real>
template <class Grow>
bool Storage<Real>::all_or_none(const Grow& grow) {
    const std::array<Table*, 8> leaders{&bodies_, &joints_,    &leaves_[0],   &leaves_[1],
                                        &pairs_,  &manifolds_, &constraints_, &problem_.rows};
    std::array<int, 8> capacities{};
    std::ranges::transform(leaders, capacities.begin(), &Table::capacity);
    try {
        return grow();
    } catch (...) {
        for (std::size_t i = 0; i < leaders.size(); ++i) leaders[i]->revert_to(capacities[i]);
        throw;
    }
}

template <class Real>
bool Storage<Real>::reserve(const StepSetting<Real>& setting, const ListCounts& lists) {
    return all_or_none([&] { return reserve_tables(setting, lists); });
}

template <class Real>
bool Storage<Real>::reserve_tables(const StepSetting<Real>& setting, const ListCounts& lists) {
    features_ = setting.features;
    bool grew = reserve_items(worlds_, setting.worlds);
    grew |= reserve_items(bodies_, setting.bodies);
    grew |= reserve_items(joints_, setting.joints);
    grew |= firsts_.reserve(bodies_.capacity());
    grew |= drives_.reserve(if_used(kDrives, joints_.capacity()));
    grew |= wide_joints_.reserve(if_used(kWideRows, joints_.capacity()));
    grew |= breakable_.reserve(if_used(kBreakable, joints_.capacity()));
    grew |= joined_.reserve(std::bit_ceil(2U * joints_.capacity()));
    grew |= problem_.bodies.reserve(bodies_.capacity());
    grew |= problem_.groups.reserve(bodies_.capacity() / kLeastGroupBodies + 2 * kTiers);
    for (int kind = 0; kind < kTreeKinds; ++kind) {
        grew |= reserve_items(leaves_[kind], setting.leaves[kind]);
        grew |= nodes_[kind].reserve(Tree::node_count(leaves_[kind].capacity()));
    }
    view.joints.joined.mask = joined_.capacity() - 1;
    view.room.bodies = bodies_.capacity();
    view.room.joints = joints_.capacity();
    view.room.groups = problem_.groups.capacity();
    view.problem.bodies.locks = (features_ & kLockedTravel) != 0 ? view.bodies.locked_travel : nullptr;

    const auto guess = [&](double for_each_body, double for_each_joint) {
        return tight_ ? 0
                      : std::size_t(for_each_body * leaves_[kDynamicTree].capacity() +
                                    for_each_joint * joints_.capacity());
    };
    return reserve_lists(std::max<std::size_t>(guess(kPairsPerBody, 0), lists.pairs),
                         std::max<std::size_t>(guess(kManifoldsPerBody, 0), lists.manifolds),
                         guess(kRowsPerBody, kRowsPerJoint), 0) ||
           grew;
}

template <class Real>
void Storage<Real>::grow(const Room& needed) {
    all_or_none([&] { return reserve_lists(needed.pairs, needed.manifolds, needed.rows, tight_ ? 0 : kListSpare); });
}

template <class Real>
bool Storage<Real>::reserve(const ListCounts& lists) {
    return all_or_none([&] { return reserve_lists(lists.pairs, lists.manifolds, 0, 0); });
}

template <class Real>
bool Storage<Real>::reserve_lists(std::size_t pairs, std::size_t manifolds, std::size_t rows, double spare) {
    bool grew = pairs_.reserve(pairs, spare);
    grew |= overlaps_.reserve(2 * std::size_t(pairs_.capacity()));
    grew |= manifolds_.reserve(manifolds, spare);
    grew |= problem_.rows.reserve(rows, spare);
    grew |= problem_.bounds.reserve(if_used(kWideRows, problem_.rows.capacity()));
    grew |= problem_.wide_rows.reserve(if_used(kWideRows, problem_.rows.capacity()));
    grew |= changes_.reserve(if_used(kTouchReports, 2 * std::size_t(manifolds_.capacity())));
    grew |= hits_.reserve(if_used(kTouchReports, manifolds_.capacity()));
    grew |= constraints_.reserve(std::size_t(joints_.capacity()) + manifolds_.capacity());
    grew |= problem_.reserve_constraints(constraints_.capacity());
    grew |= joint_blocks_.reserve(joints_.capacity() > 0 ? constraints_.capacity() : 0);
    view.room.pairs = pairs_.capacity();
    view.room.overlaps = overlaps_.capacity();
    view.room.manifolds = manifolds_.capacity();
    view.room.rows = problem_.rows.capacity();
    return grew;
}

template <class Real>
void Storage<Real>::swap_lists() {
    std::swap(view.pairs, view.old_pairs);
    std::swap(view.manifolds, view.old_manifolds);
}

template <class Real>
void Storage<Real>::visit_state(const StateHeader& header,
                                const std::function<void(std::byte*, std::size_t)>& visit) const {
    singles_.visit_state(1, visit);
    bodies_.visit_state(header.bodies, visit);
    firsts_.visit_state(header.lists.bodies + 1, visit);
    joints_.visit_state(header.joints, visit);
    if ((header.features & kDrives) != 0) drives_.visit_state(header.joints, visit);
    if ((header.features & kWideRows) != 0) wide_joints_.visit_state(header.joints, visit);
    if ((header.features & kBreakable) != 0) breakable_.visit_state(header.joints, visit);
    pairs_.visit_state(header.lists.pairs, visit);
    manifolds_.visit_state(header.lists.manifolds, visit);
}

template <class Real>
void Storage<Real>::forget_features_but(int features) {
    if ((features & kDrives) != 0) return;
    drives_.visit_state(drives_.capacity(),
                        [&](std::byte* memory, std::size_t bytes) { device_.backend().fill(memory, 0, bytes); });
}

template class Storage<float>;
template class Storage<double>;

}  // namespace cairn
