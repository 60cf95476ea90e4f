#include "stages/sleep/set_aside.hpp"

#include "compute/launch.hpp"

namespace cairn {
namespace {

/// Copies the ith pair of one list to a place in another, and its manifold too if it has one.
template <class Real>
CAIRN_KERNEL void copy_pair(const ConstPairList<Real>& from, int i, const PairList<Real>& to, int pair, int manifold) {
    const int old = from.pairs.manifold[i];
    to.pairs.keys[pair] = from.pairs.keys[i];
    to.pairs.axis[pair] = from.pairs.axis[i];
    to.pairs.manifold[pair] = old == kNoManifold ? kNoManifold : manifold;
    if (old == kNoManifold) return;
    to.manifolds.header[manifold] = from.manifolds.header[old];
    to.manifolds.header[manifold].pair = pair;
    to.manifolds.points[manifold] = from.manifolds.points[old];
    to.manifolds.forces[manifold] = from.manifolds.forces[old];
    to.manifolds.means[manifold] = from.manifolds.means[old];
}

template <class Real>
struct SetAside {
    SetAsideView<Real> view;

    CAIRN_KERNEL void operator()(Team& team) const {
        const ListCounts all = *view.all.counts;
        const int joints = view.settings->joints;
        team.for_each(greater(all.bodies, words_for(view.capacities.bodies)), [&](int i) {
            if (i < all.bodies) mark_if_resting(i);
            if (i < words_for(view.capacities.bodies)) view.set_aside.disturbed.bits[i] = 0;
        });
        const int pairs = team.scan(
            all.pairs + 1, [&](int i) { return int(i < all.pairs && is_sleeping(i)); },
            [&](int i, int before) { view.pairs_before[i] = before; });
        const int manifolds = team.scan(
            all.manifolds, [&](int i) { return int(is_sleeping(view.all.manifolds.header[i].pair)); },
            [&](int i, int before) { view.manifolds_before[i] = before; });
        team.for_each(greater(greater(all.pairs, all.bodies), words_for(joints)), [&](int i) {
            if (i < all.bodies) view.sleeping.members_of[i] = {};
            if (i < all.pairs) move_pair(i);
            if (i < words_for(joints)) view.awake_joints.assign(i, joints, [&](int j) { return !is_joint_still(j); });
        });
        list_members(team, {all.bodies, pairs, manifolds});
        team.once([&] {
            *view.sleeping.counts = {all.bodies, pairs, manifolds};
            *view.awake.counts = {all.bodies, all.pairs - pairs, all.manifolds - manifolds};
        });
    }

private:
    [[nodiscard]] CAIRN_KERNEL bool is_dynamic(int body) const { return view.bodies.placement[body].is_dynamic(); }
    [[nodiscard]] CAIRN_KERNEL bool is_marked(int body) const { return view.set_aside.mark[body] != 0; }

    CAIRN_KERNEL void mark_if_resting(int body) const {
        if (is_marked(body) || !view.motion.is(body, kStill) || view.bodies.placement[body].role != Role::Solid) return;
        if (is_dynamic(body) && (view.islands.of_body(body).flags & kAwake) != 0) return;
        view.set_aside.mark[body] = (is_dynamic(body) ? view.islands.root_of[body] : body) + 1;
    }

    [[nodiscard]] CAIRN_KERNEL bool is_sleeping(int pair) const {
        const PairKey key = view.all.pairs.keys[pair];
        return is_marked(key.a) && is_marked(key.b);
    }

    [[nodiscard]] CAIRN_KERNEL Sides sides_of(int joint) const {
        return bodies_of(view.joints, joint, view.joints.header[joint]);
    }

    [[nodiscard]] CAIRN_KERNEL bool is_joint_still(int joint) const {
        bool is_still = true;
        for (const int body : sides_of(joint)) is_still &= body == kFixed || is_marked(body);
        return is_still;
    }

    CAIRN_KERNEL void move_pair(int i) const {
        const int manifold = view.all.pairs.manifold[i];
        const int pairs = view.pairs_before[i];
        const int manifolds = manifold == kNoManifold ? 0 : view.manifolds_before[manifold];
        if (view.pairs_before[i + 1] > pairs) return copy_pair<Real>(view.all, i, view.sleeping, pairs, manifolds);
        copy_pair(view.all, i, view.awake, i - pairs, manifold - manifolds);
    }

    // A counting sort by cluster.
    CAIRN_KERNEL void list_members(Team& team, const ListCounts& counts) const {
        Range* const runs = view.sleeping.members_of;
        for_each_member(team, counts, [&](int cluster, ClusterMember) { accumulate(runs[cluster].begin, 1); });
        team.scan(
            counts.bodies, [&](int cluster) { return runs[cluster].begin; },
            [&](int cluster, int before) {
                runs[cluster] = {before, before};
            });
        for_each_member(team, counts, [&](int cluster, ClusterMember member) {
            append(runs[cluster].end, 1, [all = view.sleeping.members, member](int place) { all[place] = member; });
        });
    }

    // Calls visit(cluster, member). A member may come more than once.
    template <class Visit>
    CAIRN_KERNEL void for_each_member(Team& team, const ListCounts& counts, const Visit& visit) const {
        const int joints = view.settings->joints;
        const auto add = [&](int owner, ClusterMember::Kind kind, int index) {
            visit(view.set_aside.cluster_of(owner), ClusterMember{kind, unsigned(index)});
        };
        const auto add_pair = [&](int pair) {
            const PairKey key = view.sleeping.pairs.keys[pair];
            add(key.a, ClusterMember::kPair, pair);
            is_dynamic(key.b) ? add(key.b, ClusterMember::kPair, pair) : add(key.b, ClusterMember::kBody, key.a);
        };
        const auto add_joint = [&](int joint) {
            const Sides sides = sides_of(joint);
            int held = kFixed;
            for (const int body : sides) held = body != kFixed && is_dynamic(body) ? body : held;
            for (const int body : sides) {
                if (body == kFixed) continue;
                add(body, ClusterMember::kJoint, joint);
                if (!is_dynamic(body) && held != kFixed) add(body, ClusterMember::kBody, held);
            }
        };
        team.for_each(greater(greater(counts.bodies, counts.pairs), joints), [&](int i) {
            if (i < counts.bodies && is_marked(i)) add(i, ClusterMember::kBody, i);
            if (i < counts.pairs) add_pair(i);
            if (i < joints && !view.awake_joints.holds(i)) add_joint(i);
        });
    }
};

/// Binary search: how many of the first `count` indices pass a test, if those come first.
template <class Test>
CAIRN_KERNEL int count_leading(int count, const Test& passes) {
    Range run{0, count};
    while (run.begin < run.end) {
        const int middle = run.begin + run.size() / 2;
        passes(middle) ? run.begin = middle + 1 : run.end = middle;
    }
    return run.begin;
}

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
        const int before = count_leading(sleeping.chosen.listed(), [&](int j) {
            return precedes(sleeping.pairs.keys[sleeping.chosen.list[j]], key);
        });
        copy_pair(view.awake, i, view.merged, i + before, view.awake.pairs.manifold[i]);
    }

    CAIRN_KERNEL void place_chosen(int i) const {
        const ConstPairList<Real> sleeping = read_only(static_cast<const PairList<Real>&>(view.sleeping));
        const int pair = view.sleeping.chosen.list[i];
        const PairKey key = sleeping.pairs.keys[pair];
        const int before = count_leading(awake.pairs, [&](int j) { return precedes(view.awake.pairs.keys[j], key); });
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
            const int place = count_leading(disturbed.listed(), [&](int j) { return before[j] <= i; }) - 1;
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
void set_aside_sleeping_pairs(Device& device, const SetAsideView<Real>& view) {
    run(device, std::max(view.capacities.pairs, view.capacities.bodies), SetAside<Real>{view});
}

template <class Real>
void merge_sleeping_pairs(Device& device, const MergeView<Real>& view) {
    run(device, view.capacities.pairs, MergeAll<Real>{view});
}

template <class Real>
void put_back_disturbed_clusters(Device& device, const PutBackView<Real>& view) {
    run(device, view.capacities.pairs, PutBack<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(set_aside_sleeping_pairs, SetAsideView);
CAIRN_INSTANTIATE_STAGE(merge_sleeping_pairs, MergeView);
CAIRN_INSTANTIATE_STAGE(put_back_disturbed_clusters, PutBackView);

}  // namespace cairn
