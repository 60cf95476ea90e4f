// A patch is solved as one contact, but each of its pieces is reported, with the forces of the patch's points that lie
// on that piece. Those that lie on no merged piece are the holder's.
#pragma once

#include "reports/state_view.hpp"
#include "stages/contacts/patch_piece.hpp"

namespace cairn {

/// The points that bear for one pair of parts.
struct BearingPoints {
    int manifold;     // that has them
    unsigned points;  // a bit for each
};

template <class Real>
struct PatchShares {
    const StateView<Real>& view;
    int holder;  // a manifold
    const ConstPairList<Real>& list = view.contacts;

    /// Calls report(manifold, BearingPoints) for each piece.
    template <class Report>
    CAIRN_KERNEL void operator()(const Report& report) const {
        const PatchPiece<Real> patch = piece_of(holder);
        std::array<int, kMaxPoints> owners{holder, holder, holder, holder};
        std::array<Real, kMaxPoints> distances;
        for (Real& distance : distances) distance = square(2 * patch.slop());
        for_each_member([&](int member) {
            const std::array<ContactPoint<Real>, kMaxPoints> own = piece_of(member).points_in(patch);
            for (int k = 0; k < patch.header.count; ++k) {
                for (int j = 0; j < list.manifolds.header[member].count; ++j) {
                    const Real distance = length_squared(own[j].position - patch.points.points[k].position);
                    if (distance > distances[k] ||
                        (distance == distances[k] && number_of(member) > number_of(owners[k])))
                        continue;
                    owners[k] = member;
                    distances[k] = distance;
                }
            }
        });
        const auto report_share = [&](int piece) {
            unsigned points = 0;
            for (int k = 0; k < patch.header.count; ++k) points |= unsigned(owners[k] == piece) << k;
            report(piece, BearingPoints{holder, points});
        };
        report_share(holder);
        for_each_member(report_share);
    }

private:
    static constexpr int kMostRivals = 32;

    [[nodiscard]] CAIRN_KERNEL PatchPiece<Real> piece_of(int manifold) const {
        const int pair = list.manifolds.header[manifold].pair;
        return PatchPiece<Real>::of(view.shapes, view.bodies, list.pairs.keys[pair], list.manifolds, manifold,
                                    list.pairs.axis[pair]);
    }

    [[nodiscard]] CAIRN_KERNEL int number_of(int manifold) const {
        return view.shapes.number_of(piece_of(manifold).part_b);
    }

    template <class Visit>
    CAIRN_KERNEL void for_each_manifold(const Visit& visit) const {
        const PairKey key = list.pairs.keys[list.manifolds.header[holder].pair];
        const int end = list.first_of(key.a + 1);
        for (int pair = list.pairs.place_of({key.a, key.b, 0, 0}, {list.first_of(key.a), end});
             pair < end && list.pairs.keys[pair].b == key.b; ++pair) {
            if (list.pairs.manifold[pair] != kNoManifold) visit(list.pairs.manifold[pair]);
        }
    }

    // A merged piece counts as a member of the patch of its materials whose normal is most like its own.
    template <class Visit>
    CAIRN_KERNEL void for_each_member(const Visit& visit) const {
        std::array<int, kMostRivals> rivals;
        int count = 0;
        for_each_manifold([&](int other) {
            if (list.manifolds.header[other].holds_patch() && count < kMostRivals) rivals[count++] = other;
        });
        for_each_manifold([&](int other) {
            if (list.manifolds.header[other].patch != PatchRole::Merged) return;
            const PatchPiece<Real> piece = piece_of(other);
            int best = kNoManifold;
            Real least = kHuge<Real>;
            for (int k = 0; k < count; ++k) {
                const PatchPiece<Real> rival = piece_of(rivals[k]);
                const Real bend = length_squared(rival.normal() - piece.normal());
                const bool is_better = bend < least || (bend == least && number_of(rivals[k]) < number_of(best));
                if (!is_better || !(rival.material() == piece.material())) continue;
                best = rivals[k];
                least = bend;
            }
            if (best == holder) visit(other);
        });
    }
};

}  // namespace cairn
