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
    PairKey key;
    Real slop;
    const ConstPairList<Real>& list = view.contacts;

    /// For any manifold. A merged piece whose patch was not solved gets kNoManifold.
    CAIRN_KERNEL BearingPoints operator()(int manifold) const {
        const ManifoldHeader header = list.manifolds.header[manifold];
        if (header.patch == PatchRole::None) return {manifold, (1U << header.count) - 1};
        const int holder = header.holds_patch() ? manifold : holder_of(manifold);
        if (holder == kNoManifold) return {holder, 0};
        unsigned points = 0;
        for (int k = 0; k < list.manifolds.header[holder].count; ++k)
            points |= unsigned(owner_of(holder, k) == manifold) << k;
        return {holder, points};
    }

private:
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
        const int end = list.first_of(key.a + 1);
        for (int pair = list.pairs.place_of({key.a, key.b, 0, 0}, {list.first_of(key.a), end});
             pair < end && list.pairs.keys[pair].b == key.b; ++pair) {
            if (list.pairs.manifold[pair] != kNoManifold) visit(list.pairs.manifold[pair]);
        }
    }

    [[nodiscard]] CAIRN_OUTLINED int holder_of(int merged) const {
        const Vector3<Real> normal = piece_of(merged).normal();
        int holder = kNoManifold;
        Real least = kHuge<Real>;
        for_each_manifold([&](int other) {
            if (!list.manifolds.header[other].holds_patch()) return;
            const Real bend = length_squared(piece_of(other).normal() - normal);
            if (bend < least) holder = other;
            least = lesser(least, bend);
        });
        return holder != kNoManifold && list.manifolds.header[holder].is_constraint() ? holder : kNoManifold;
    }

    [[nodiscard]] CAIRN_OUTLINED int owner_of(int holder, int point) const {
        const PatchPiece<Real> patch = piece_of(holder);
        int owner = holder;
        Real least = square(2 * slop);
        for_each_manifold([&](int other) {
            if (list.manifolds.header[other].patch != PatchRole::Merged) return;
            const std::array<ContactPoint<Real>, kMaxPoints> own = piece_of(other).points_in(patch);
            for (int k = 0; k < list.manifolds.header[other].count; ++k) {
                const Real distance = length_squared(own[k].position - patch.points.points[point].position);
                const bool loses_tie = distance == least && number_of(other) > number_of(owner);
                if (distance > least || loses_tie || holder_of(other) != holder) continue;
                owner = other;
                least = distance;
            }
        });
        return owner;
    }
};

}  // namespace cairn
