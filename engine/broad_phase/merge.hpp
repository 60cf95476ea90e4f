#pragma once

#include "world/step_view.hpp"

namespace cairn {

/// Makes this step's list of pairs: those of the last step in which no box has moved, and those just found. Every
/// pair's place comes from counting the pairs before it, and it carries on its axis and its last manifold.
template <class Real>
struct MergePairs {
    StepView<Real> view;

    CAIRN_KERNEL void operator()(Team& team) const {
        const BroadPhase& phase = view.broad_phase;
        const int bodies = view.setting->bodies;
        const int old_count = view.old_counts->pairs;
        const int found = view.counts->found;
        // One scan counts what was found for each body, and then what is kept.
        const int listed = unsigned(found) > unsigned(view.room.pairs) ? view.room.pairs : found;
        const int first_pair = bodies + 1;
        const auto count_at = [&](int i) {
            if (i < first_pair) return i < bodies ? phase.found_before[i] : 0;
            return int(i - first_pair < old_count && is_kept(view.old_pairs.keys[i - first_pair]));
        };
        const int total = team.scan(first_pair + old_count + 1, count_at, [&](int i, int before) {
            if (i < first_pair) phase.found_before[i] = before;
            if (i >= first_pair) phase.kept_before[i - first_pair] = before - listed;
        });
        const int kept = total - listed;
        if (!view.fits(team, &Room::pairs, static_cast<long long>(kept) + unsigned(found))) return;

        team.for_each(found, [&](int i) {
            const PairKey key = view.pairs.keys[i];
            phase.found[phase.found_before[key.a] + view.pairs.manifold[i]] = key;
        });
        team.start(0, greater(greater(old_count, found), bodies + 1), [&](int i) {
            if (i < old_count) pass_on(i);
            if (i < found) place_found(phase.found[i]);
            if (i <= bodies) view.pairs.first_of[i] = phase.kept_before[first_old(i)] + phase.found_before[i];
            if (i == 0) view.counts->lists.pairs = kept + found;
        });
    }

private:
    [[nodiscard]] CAIRN_KERNEL bool is_kept(const PairKey& key) const {
        return ((view.bodies.activity[key.a] | view.bodies.activity[key.b]) & kBoxMoved) == 0;
    }

    [[nodiscard]] CAIRN_KERNEL int first_old(int body) const {
        return view.old_pairs.first_of[lesser(body, view.old_counts->bodies)];
    }

    [[nodiscard]] CAIRN_KERNEL bool is_replaced(const PairKey& key) const {
        return ((view.bodies.activity[key.a] | view.bodies.activity[key.b]) & kReplaced) != 0;
    }

    CAIRN_KERNEL void pass_on(int old) const {
        const PairKey key = view.old_pairs.keys[old];
        if (is_kept(key)) return place(key, old, true);
        if (!is_replaced(key) || view.old_pairs.manifold[old] == kNoManifold) return;
        if (view.old_manifolds.header[view.old_pairs.manifold[old]].tag.rule == ColourRule::None) return;
        // What leant on a body that has been taken away must not sleep on.
        atomic_store(view.bodies.rest[key.a].still_time, 0.0F);
        atomic_store(view.bodies.rest[key.b].still_time, 0.0F);
    }

    CAIRN_KERNEL void place_found(const PairKey& key) const {
        const int end = first_old(key.a + 1);
        const int old = view.old_pairs.place_of(key, {first_old(key.a), end});
        place(key, old, old < end && !key.precedes(view.old_pairs.keys[old]) && !is_replaced(key));
    }

    // `old` is where the key is in the last step's list, or where it would have been.
    CAIRN_KERNEL void place(const PairKey& key, int old, bool was_there) const {
        const BroadPhase& phase = view.broad_phase;
        const int first = phase.found_before[key.a];
        const int end = phase.found_before[key.a + 1];
        int i = phase.kept_before[old] + first;
        const Vector3<Real> axis = was_there ? view.old_pairs.axis[old] : Vector3<Real>{};
        const int manifold = was_there ? view.old_pairs.manifold[old] : kNoManifold;
        load_together();
        for (int k = first; k < end; ++k) i += phase.found[k].precedes(key);
        view.pairs.keys[i] = key;
        view.pairs.axis[i] = axis;
        view.pairs.manifold[i] = manifold;
    }
};

}  // namespace cairn
