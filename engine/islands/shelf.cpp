#include "islands/shelf.hpp"

#include "compute/launch.hpp"

namespace cairn {
namespace {

template <class Real>
struct List {
    Pairs<Real> pairs;
    Manifolds<Real> manifolds;

    CAIRN_KERNEL void copy(int from, const List& to, int pair, int manifold) const {
        const int old = pairs.manifold[from];
        to.pairs.keys[pair] = pairs.keys[from];
        to.pairs.axis[pair] = pairs.axis[from];
        to.pairs.manifold[pair] = old == kNoManifold ? kNoManifold : manifold;
        if (old == kNoManifold) return;
        to.manifolds.header[manifold] = manifolds.header[old];
        to.manifolds.header[manifold].pair = pair;
        to.manifolds.points[manifold] = manifolds.points[old];
        to.manifolds.forces[manifold] = manifolds.forces[old];
    }

    [[nodiscard]] CAIRN_KERNEL int first_of(int body, int bodies) const { return pairs.first_of[lesser(body, bodies)]; }
};

template <class Real>
struct Shelve {
    StepView<Real> view;
    Shelf<Real> shelf;

    CAIRN_KERNEL void operator()(Team& team) const {
        const ListCounts all = *view.old_counts;
        const List<Real> old{view.old_pairs, view.old_manifolds};
        int* pairs_before = view.broad_phase.kept_before;
        team.for_each(all.bodies, [&](int body) { mark_if_asleep(body); });
        const int pairs = team.scan(
            all.pairs + 1, [&](int i) { return int(i < all.pairs && goes(i)); },
            [&](int i, int before) { pairs_before[i] = before; });
        // Each manifold's place among those that go, or among those that stay.
        NearPair* places = view.narrow_phase.near;
        const int manifolds = team.scan(
            all.manifolds, [&](int i) { return int(goes(old.manifolds.header[i].pair)); },
            [&](int i, int before) {
                places[i] = {before, i - before};
            });
        team.for_each(greater(all.pairs, all.bodies + 1), [&](int i) {
            if (i <= all.bodies) {
                shelf.pairs.first_of[i] = pairs_before[old.pairs.first_of[i]];
                view.pairs.first_of[i] = old.pairs.first_of[i] - shelf.pairs.first_of[i];
            }
            if (i >= all.pairs) return;
            const NearPair place = old.pairs.manifold[i] == kNoManifold ? NearPair{} : places[old.pairs.manifold[i]];
            if (pairs_before[i + 1] == pairs_before[i])
                return old.copy(i, {view.pairs, view.manifolds}, i - pairs_before[i], place.old_manifold);
            old.copy(i, {shelf.pairs, shelf.manifolds}, pairs_before[i], place.pair);
        });
        team.once([&] {
            *shelf.counts = {all.bodies, pairs, manifolds};
            *view.old_counts = {all.bodies, all.pairs - pairs, all.manifolds - manifolds};
        });
    }

private:
    // An island that only a kinematic body holds up could lose its support unseen.
    CAIRN_KERNEL void mark_if_asleep(int body) const {
        const Placement<Real>& place = view.bodies.placement[body];
        if (!view.bodies.is(body, kStill) || place.role != Role::Solid || place.motion == Motion::Kinematic) return;
        int& mark = view.islands.shelved[body];
        if (mark != 0) return;
        const int island = view.islands.last_island[body];
        const int flags = view.islands.islands[island].flags;
        const bool rests = (flags & kAwake) == 0 && ((flags & kRooted) != 0 || view.gravity_on(body).w == 0);
        if (rests || !place.is_dynamic()) mark = island + 1;
    }

    [[nodiscard]] CAIRN_KERNEL bool goes(int pair) const {
        const PairKey key = view.old_pairs.keys[pair];
        return view.islands.shelved[key.a] != 0 && view.islands.shelved[key.b] != 0;
    }
};

template <class Real>
struct Unshelve {
    StepView<Real> view;
    Shelf<Real> shelf;

    CAIRN_KERNEL void operator()(Team& team) const {
        const ListCounts live = *view.old_counts;
        const ListCounts shelved = *shelf.counts;
        const List<Real> old{view.old_pairs, view.old_manifolds};
        const List<Real> back{shelf.pairs, shelf.manifolds};
        team.for_each(greater(greater(live.pairs, shelved.pairs), live.bodies + 1), [&](int i) {
            if (i <= live.bodies)
                view.pairs.first_of[i] = old.first_of(i, live.bodies) + back.first_of(i, shelved.bodies);
            // The last step saw no pairs to join these into islands.
            if (i < live.bodies && view.islands.shelved[i] != 0)
                view.islands.last_island[i] = view.islands.shelved[i] - 1;
            if (i < live.pairs) merge(old, i, back, shelved.bodies, 0);
            if (i < shelved.pairs) merge(back, i, old, live.bodies, live.manifolds);
        });
        team.once([&] {
            *view.old_counts = {live.bodies, live.pairs + shelved.pairs, live.manifolds + shelved.manifolds};
        });
    }

private:
    CAIRN_KERNEL void merge(const List<Real>& own, int i, const List<Real>& other, int bodies,
                            int first_manifold) const {
        const PairKey key = own.pairs.keys[i];
        const int before =
            other.pairs.place_of(key, {other.first_of(key.a, bodies), other.first_of(key.a + 1, bodies)});
        own.copy(i, {view.pairs, view.manifolds}, i + before, first_manifold + own.pairs.manifold[i]);
    }
};

}  // namespace

template <class Real>
void shelve(Device& device, const StepView<Real>& view, const Shelf<Real>& shelf) {
    run(device, view.room.pairs, Shelve<Real>{view, shelf});
}

template <class Real>
void unshelve(Device& device, const StepView<Real>& view, const Shelf<Real>& shelf) {
    run(device, view.room.pairs, Unshelve<Real>{view, shelf});
}

template void shelve(Device&, const StepView<float>&, const Shelf<float>&);
template void shelve(Device&, const StepView<double>&, const Shelf<double>&);
template void unshelve(Device&, const StepView<float>&, const Shelf<float>&);
template void unshelve(Device&, const StepView<double>&, const Shelf<double>&);

}  // namespace cairn
