#include "stages/sleep/set_aside.hpp"

#include "compute/launch.hpp"

namespace cairn {
namespace {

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
        const Role role = view.bodies.placement[body].role;
        if (is_marked(body) || !view.motion.is(body, kStill) || role == Role::Sensor || role == Role::Absent) return;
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

}  // namespace

template <class Real>
void set_aside_sleeping_pairs(Device& device, const SetAsideView<Real>& view) {
    run(device, std::max(view.capacities.pairs, view.capacities.bodies), SetAside<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(set_aside_sleeping_pairs, SetAsideView);

}  // namespace cairn
