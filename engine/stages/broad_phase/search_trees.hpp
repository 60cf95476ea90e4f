#pragma once

#include "stages/broad_phase/make_pairs.hpp"

namespace cairn {

/// Calls found(overlap) for each leaf that a searcher's box overlaps, until that returns false. On CUDA, eight threads
/// call this for each searcher.
template <class Real, class Found>
CAIRN_KERNEL void search_trees(const BroadPhaseView<Real>& view, int searcher, const Found& found) {
    const int entry = view.scratch.searchers[searcher];
    const bool is_fixed = entry < 0;
    const int body = is_fixed ? ~entry : entry;
    const bool moved = view.box_moved[body];
    const Bounds own = view.box_of(body);
    const EightLaneGroups groups(searcher, view.counts->searchers);
    for (int kind = 0; kind < kTreeKinds; ++kind) {
        Bounds box = (kind == kFixedTree ? !is_fixed : moved) ? own : Bounds::empty();
        view.trees.tree(kind).for_each_overlap(groups, box, [&](int leaf) {
            // Threads that search together must stay in step, so one that gives up goes on with an empty box.
            if (!found(Overlap{body, unsigned(leaf), unsigned(kind), is_fixed})) box = Bounds::empty();
        });
    }
}

/// Lists the overlaps. Making the pairs of one takes a long chain of loads, so that is left to a thread of its own in
/// the next launch.
template <class Real>
struct ListOverlaps {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 10 : 8;
    static constexpr int kThreadsPerItem = kBranches;

    BroadPhaseView<Real> view;

    CAIRN_KERNEL void operator()(int searcher) const {
        Buffer buffer;
        search_trees(view, searcher, [&](const Overlap& overlap) {
            buffer.items[buffer.count++] = overlap;
            return buffer.count < Buffer::kSize || flush(buffer);
        });
        flush(buffer);
    }

private:
    // Overlaps are appended several at a time, since every searcher takes its places from one counter.
    struct Buffer {
        static constexpr int kSize = 12;
        std::array<Overlap, kSize> items;
        int count = 0;
    };

    // False once the list has overflowed.
    CAIRN_KERNEL bool flush(Buffer& buffer) const {
        const bool has_room = load_cached(view.counts->overlaps) <= view.overlap_capacity();
        append(view.counts->overlaps, has_room ? buffer.count : 0, buffer,
               [list = view.scratch.overlaps, capacity = view.overlap_capacity(), counts = view.counts](
                   int first, const Buffer& given) {
                   if (given.count > 0 && first + given.count > capacity)
                       return atomic_store(counts->unlisted, counts->searchers);
                   for (int k = 0; k < given.count; ++k) list[first + k] = given.items[k];
               });
        buffer.count = 0;
        return has_room;
    }
};

/// If the overlaps did not fit their list, each body searches again and makes its pairs itself. Most may be filtered
/// out, so to make room for them all could take any amount of memory.
template <class Real>
struct SearchAndMakePairs {
    static constexpr int kThreadsPerItem = kBranches;

    BroadPhaseView<Real> view;

    CAIRN_KERNEL void operator()(int searcher) const {
        // Past this many, the step will be refused.
        const int most = greater(view.capacities.pairs, most_pairs(view.settings->bodies));
        search_trees(view, searcher, [&](const Overlap& overlap) {
            MakePairs<Real, true>::make(view, overlap);
            return atomic_load(view.counts->found) <= most;
        });
    }
};

}  // namespace cairn
