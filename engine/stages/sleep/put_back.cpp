#include "stages/sleep/set_aside.hpp"

#include "compute/launch.hpp"

namespace cairn {
namespace {

/// Merges the chosen pairs of the sleeping list with the awake list. Their manifolds follow that list's.
template <class Real>
struct MergeChosen {
    const MergeView<Real>& view;
    ListCounts awake = *view.awake.counts;

    [[nodiscard]] CAIRN_KERNEL bool is_set_aside(int pair) const {
        const PairKey key = view.sleeping.pairs.keys[pair];
        return view.set_aside.mark[key.a] != 0 && view.set_aside.mark[key.b] != 0;
    }

    /// Returns the count of the chosen pairs' manifolds.
    CAIRN_KERNEL int operator()(Team& team) const {
        const SleepingList<Real>& sleeping = view.sleeping;
        sleeping.chosen.relist(team, sleeping.counts->pairs);
        const int chosen = sleeping.chosen.listed();
        const int manifolds = team.scan(
            chosen, [&](int i) { return int(sleeping.pairs.manifold[sleeping.chosen.list[i]] != kNoManifold); },
            [&](int i, int before) { sleeping.manifolds_before[i] = before; });
        team.for_each(greater(greater(awake.pairs, chosen), 1), [&](int i) {
            if (i < awake.pairs) place_awake(i);
            if (i < chosen) place_chosen(i);
            if (i == 0) *view.merged.counts = {awake.bodies, awake.pairs + chosen, awake.manifolds + manifolds};
        });
        return manifolds;
    }

private:
    CAIRN_KERNEL static bool precedes(const PairKey& p, const PairKey& q) {
        return p.a != q.a ? p.a < q.a : p.precedes(q);
    }

    // A pair's place is its place in its own list, plus the count of the other list's pairs that precede it.
    CAIRN_KERNEL void place_awake(int i) const {
        const SleepingList<Real>& sleeping = view.sleeping;
        const PairKey key = view.awake.pairs.keys[i];
        const int before = first_failing({0, sleeping.chosen.listed()}, [&](int j) {
            return precedes(sleeping.pairs.keys[sleeping.chosen.list[j]], key);
        });
        copy_pair(view.awake, i, view.merged, i + before, view.awake.pairs.manifold[i]);
    }

    CAIRN_KERNEL void place_chosen(int i) const {
        const ConstPairList<Real> sleeping = read_only(static_cast<const PairList<Real>&>(view.sleeping));
        const int pair = view.sleeping.chosen.list[i];
        const PairKey key = sleeping.pairs.keys[pair];
        const int before =
            first_failing({0, awake.pairs}, [&](int j) { return precedes(view.awake.pairs.keys[j], key); });
        copy_pair(sleeping, pair, view.merged, i + before, awake.manifolds + view.sleeping.manifolds_before[i]);
    }
};

template <class Real>
struct MergeAll {
    MergeView<Real> view;

    CAIRN_KERNEL void operator()(Team& team) const {
        const MergeChosen<Real> merge{view};
        const int pairs = view.sleeping.counts->pairs;
        team.for_each(words_for(pairs), [&](int word) {
            view.sleeping.chosen.assign(word, pairs, [&](int pair) { return merge.is_set_aside(pair); });
        });
        merge(team);
    }
};

template <class Real>
struct PutBack {
    PutBackView<Real> view;

    CAIRN_KERNEL void operator()(Team& team) const {
        const MergeChosen<Real> merge{view};
        const IndexSet<Access::Write>& chosen = view.sleeping.chosen;
        team.for_each(words_for(view.sleeping.counts->pairs), [&](int word) {
            chosen.bits[word] = 0;
            if (word == 0) *view.put_back = {};
        });
        for_each_member(team, list_clusters(team), [&](int, ClusterMember member) {
            if (member.kind == ClusterMember::kBody && view.set_aside.holds(member.index))
                view.set_aside.disturbed.insert(view.set_aside.cluster_of(member.index));
        });
        const int members = list_clusters(team);
        for_each_member(team, members, [&](int, ClusterMember member) {
            if (member.kind == ClusterMember::kPair && merge.is_set_aside(member.index)) chosen.insert(member.index);
            if (member.kind == ClusterMember::kJoint) view.active_joints.insert(member.index);
        });
        const int manifolds = merge(team);
        for_each_member(team, members, [&](int cluster, ClusterMember member) {
            if (member.kind == ClusterMember::kBody) unmark(member.index, cluster);
        });
        const BodySet<Access::Write>& disturbed = view.set_aside.disturbed;
        team.start(0, greater(greater(chosen.listed(), disturbed.listed()), 1), [&](int i) {
            if (i < chosen.listed()) let_go_of(chosen.list[i]);
            if (i < disturbed.listed()) disturbed.erase(disturbed.list[i]);
            if (i == 0) view.put_back->pairs = chosen.listed();
            if (i == 0) view.put_back->manifolds = manifolds;
        });
    }

private:
    // Returns the count of all their members.
    CAIRN_KERNEL int list_clusters(Team& team) const {
        const BodySet<Access::Write>& disturbed = view.set_aside.disturbed;
        disturbed.relist(team, view.sleeping.counts->bodies);
        return team.scan(
            disturbed.listed(), [&](int i) { return view.sleeping.members_of[disturbed.list[i]].size(); },
            [&](int i, int before) { view.sleeping.members_before[i] = before; });
    }

    // Calls visit(cluster, member) for the members of the listed clusters.
    template <class Visit>
    CAIRN_KERNEL void for_each_member(Team& team, int members, const Visit& visit) const {
        const BodySet<Access::Write>& disturbed = view.set_aside.disturbed;
        const int* const before = view.sleeping.members_before;
        team.for_each(members, [&](int i) {
            const int place = first_failing({0, disturbed.listed()}, [&](int j) { return before[j] <= i; }) - 1;
            const int cluster = disturbed.list[place];
            visit(cluster, view.sleeping.members[view.sleeping.members_of[cluster].begin + i - before[place]]);
        });
    }

    CAIRN_KERNEL void unmark(int body, int cluster) const {
        if (atomic_load(view.set_aside.mark[body]) != cluster + 1) return;
        atomic_store(view.set_aside.mark[body], 0);
        view.active.insert(body);
        view.last_island[body] = cluster;
        accumulate(view.put_back->bodies, int(view.placement[body].is_dynamic()));
    }

    // Its body a may belong to a cluster that stays aside, and a step needs that body active. The manifold that is left
    // behind is emptied, so readings pass over it.
    CAIRN_KERNEL void let_go_of(int pair) const {
        view.active.insert(view.sleeping.pairs.keys[pair].a);
        const int manifold = view.sleeping.pairs.manifold[pair];
        if (manifold != kNoManifold) view.sleeping.manifolds.header[manifold] = {};
    }
};

}  // namespace

template <class Real>
void merge_sleeping_pairs(Device& device, const MergeView<Real>& view) {
    run(device, view.capacities.pairs, MergeAll<Real>{view});
}

template <class Real>
void put_back_disturbed_clusters(Device& device, const PutBackView<Real>& view) {
    run(device, view.capacities.pairs, PutBack<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(merge_sleeping_pairs, MergeView);
CAIRN_INSTANTIATE_STAGE(put_back_disturbed_clusters, PutBackView);

}  // namespace cairn
