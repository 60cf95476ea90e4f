// The broad phase keeps its pairs from step to step. Each body has a padded box, and only those that get a new one
// search the trees. What they find is merged with the last step's pairs in which neither box has moved.
#pragma once

#include "geometry/order_leaves.hpp"
#include "state/views.hpp"

namespace cairn {

/// The box of a body that is searching overlaps that of a leaf. Their parts may make any number of pairs.
struct alignas(8) Overlap {
    int searcher;
    unsigned leaf : 30;
    unsigned tree : 1;      // a TreeKind
    unsigned by_fixed : 1;  // the searcher is a fixed body, which looks for idle ones
};

/// The room in their list. Each of two bodies finds the other, and compounds often overlap with no pairs.
CAIRN_KERNEL int most_overlaps(int pairs, int bodies) {
    return int(lesser(greater(2LL * pairs, 24LL * bodies), 1LL << 30));
}

struct BroadPhaseCounts {
    std::array<int, kTreeKinds> moved_boxes;
    std::array<BoxSurvey, kTreeKinds> surveys;
    int searchers, overlaps, found;
    int unlisted;  // all the searchers, if the overlaps did not fit their list
};

/// What no other stage uses.
struct BroadPhaseScratch {
    // For each body.
    SortSpace<Bits64> sort_space;
    int* searchers;     // the bodies that search in this step; a fixed one is complemented
    int* found_count;   // how many pairs were found with it as a
    int* found_before;  // and how many with an earlier a

    Overlap* overlaps;  // see most_overlaps

    // For each pair.
    PairKey* found;    // in order of a
    int* kept_before;  // how many of the last step's pairs before it are kept
};

template <class Real>
struct BroadPhaseView : StepInputs<Real> {
    JoinedPairs<Access::Read> joined;
    ConstPairList<Real> old;  // the last step's

    // Written, for each body.
    std::uint8_t* box_moved;
    Bounds* new_box;             // if its box moved
    std::uint8_t* lost_contact;  // it had a contact in which one of the bodies is now kReplaced
    std::uint8_t*
        near_wall;  // its box overlaps another, and one of the two is a dynamic compound that is a wall to the other

    // Written.
    BodySet<Access::Write> activated;  // the same set as `active`
    BodyTrees<Access::Write> trees;
    Pairs<Real> pairs;        // each with the manifold that it had in the last step
    ListCounts* list_counts;  // of bodies and pairs
    BroadPhaseCounts* counts;
    BroadPhaseScratch scratch;
    Retry* retry;

    [[nodiscard]] CAIRN_KERNEL Bounds box_of(int body) const {
        return box_moved[body] ? new_box[body] : this->bodies.box[body];
    }

    [[nodiscard]] CAIRN_KERNEL int overlap_capacity() const {
        return most_overlaps(this->capacities.pairs, this->capacities.bodies);
    }
};

/// Lists the pairs of parts whose boxes overlap.
template <class Real>
void find_pairs(Device& device, const BroadPhaseView<Real>& view);

}  // namespace cairn
