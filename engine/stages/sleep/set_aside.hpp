// Moves the pairs and the joints of still bodies out of the lists that a step works through, and back. All of this runs
// between steps. It reads the last step's list and writes the spare one, which the caller then swaps in.
#pragma once

#include "state/sleeping_pairs.hpp"
#include "state/views.hpp"

namespace cairn {

/// Something that comes back with a cluster.
struct ClusterMember {
    enum Kind : unsigned { kBody, kPair, kJoint };

    unsigned kind : 2;
    unsigned index : 30;  // a pair's is in the sleeping list
};

/// What was last set aside. Putting a cluster back only unmarks its bodies, so the list keeps the pairs that have left.
template <class Real>
struct SleepingList : PairList<Real> {
    /// For each cluster, its run in `members`. A fixed body's has the dynamic bodies that it may be holding up.
    Range* members_of;
    ClusterMember* members;

    // Scratch.
    IndexSet<Access::Write> chosen;  // the pairs to merge
    int* members_before;             // for each disturbed cluster
    int* manifolds_before;           // for each chosen pair
};

/// The most members that the clusters of a world can have.
inline std::size_t most_cluster_members(std::size_t bodies, std::size_t pairs, std::size_t joints) {
    return bodies + 2 * (pairs + kMaxSides * joints);
}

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
struct SetAsideView : StepInputs<Real> {
    ConstJoints<Real> joints;
    ConstIslands islands;  // of the step that has just ended
    ConstPairList<Real> all;

    // Written.
    PairList<Real> awake;
    SleepingList<Real> sleeping;
    SetAsideBodies<Access::Write> set_aside;
    JointSet<Access::Write> awake_joints;  // the same set as `active_joints`

    // Scratch: how many of the pairs, and of the manifolds, before each one are sleeping.
    int* pairs_before;
    int* manifolds_before;
};

/// Marks the bodies that are still, splits a list in two by those marks, and lists each cluster's members.
template <class Real>
void set_aside_sleeping_pairs(Device& device, const SetAsideView<Real>& view);

template <class Real>
struct MergeView {
    Capacities capacities;
    ConstPairList<Real> awake;
    SetAsideBodies<Access::Write> set_aside;
    SleepingList<Real> sleeping;

    // Written.
    PairList<Real> merged;
};

/// Merges a list with all the pairs that are still set aside. They stay so.
template <class Real>
void merge_sleeping_pairs(Device& device, const MergeView<Real>& view);

template <class Real>
struct PutBackView : MergeView<Real> {
    const Placement<Real>* placement;

    // Written.
    BodySet<Access::Write> active;
    JointSet<Access::Write> active_joints;
    int* last_island;      // for each body that comes back, since the last step saw nothing to join it to its island
    ListCounts* put_back;  // a single value: the dynamic bodies, the pairs and the manifolds
};

/// Unmarks the bodies of the disturbed clusters, merges their pairs into a list, and makes them and their joints
/// active. A fixed body brings back the islands that it may be holding up.
template <class Real>
void put_back_disturbed_clusters(Device& device, const PutBackView<Real>& view);

}  // namespace cairn
