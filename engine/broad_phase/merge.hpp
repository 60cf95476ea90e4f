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
        const int kept = team.scan(
            old_count + 1, [&](int i) { return int(i < old_count && is_kept(view.old_pairs.keys[i])); },
            [&](int i, int before) { phase.kept_before[i] = before; });
        if (!view.fits(team, &Room::pairs, static_cast<long long>(kept) + unsigned(found))) return;

        team.scan(
            bodies + 1, [&](int body) { return body < bodies ? phase.found_before[body] : 0; },
            [&](int body, int before) { phase.found_before[body] = before; });
        team.for_each(found, [&](int i) {
            const PairKey key = view.pairs.keys[i];
            phase.found[phase.found_before[key.a] + view.pairs.manifold[i]] = key;
        });
        team.for_each(greater(greater(old_count, found), bodies + 1), [&](int i) {
            if (i < old_count) pass_on(i);
            if (i < found) place_found(phase.found[i]);
            if (i <= bodies) view.pairs.first_of[i] = phase.kept_before[first_old(i)] + phase.found_before[i];
            if (i == 0) view.counts->lists.pairs = kept + found;
        });
    }

private:
    [[nodiscard]] CAIRN_KERNEL bool is_kept(const PairKey& key) const {
        return !view.bodies.is(key.a, kBoxMoved) && !view.bodies.is(key.b, kBoxMoved);
    }

    [[nodiscard]] CAIRN_KERNEL int first_old(int body) const {
        return view.old_pairs.first_of[lesser(body, view.old_counts->bodies)];
    }

    [[nodiscard]] CAIRN_KERNEL bool is_replaced(const PairKey& key) const {
        return view.bodies.is(key.a, kReplaced) || view.bodies.is(key.b, kReplaced);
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
        for (int k = first; k < end; ++k) i += phase.found[k].precedes(key);
        view.pairs.keys[i] = key;
        view.pairs.axis[i] = was_there ? view.old_pairs.axis[old] : Vector3<Real>{};
        view.pairs.manifold[i] = was_there ? view.old_pairs.manifold[old] : kNoManifold;
    }
};

}  // namespace cairn
