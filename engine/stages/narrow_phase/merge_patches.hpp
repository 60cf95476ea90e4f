// Two bodies have a manifold for each pair of their parts that touch: for each triangle under a crate, or each leg of a
// table. Solved one by one, those would make the crate a hub, and would set a stack of tables swaying. A roller's load
// would pass from piece to piece, each time from a cold start, with small jolts that add up to a veer.
//
// So pieces are merged into patches. One piece holds a patch's four points and all its forces. The others keep their
// own points, so that they need not be found again while the bodies are at rest.
//
// A patch has its holder's normal. A point that bore a load along a wrong normal would drag on a sliding body. So where
// a mesh bends, a piece joins only if the holder has all its points that may bear.
#pragma once

#include "stages/contacts/patch_piece.hpp"
#include "stages/narrow_phase/choose_action.hpp"

namespace cairn {

/// The patches between two bodies, whose pairs lie together in a run.
template <class Real>
struct Patches {
    const NarrowPhaseView<Real>& view;
    Range run;
    PairKey key = view.pair_keys[run.begin];

    CAIRN_KERNEL void operator()() const {
        int left = 0;
        for_each_piece([&](int pair) {
            header_of(pair).patch = PatchRole::None;
            left += int(is_free(pair));
        });
        Priority last{-kHuge<Real>, -1};
        for (int tries = 0; tries < kMostTries && left > 1; ++tries) {
            last = next_holder(last);
            if (last.pair < 0) break;
            left -= grow_patch(last.pair);
        }
        inherit_forces();
        for_each_piece([&](int pair) { follow_to_mid_step(pair); });
    }

private:
    // Radians between the normals of a patch's pieces, and between normals that count as the same, as they do in
    // clipping.
    static constexpr Real kMostBend = Real(0.05), kFlat = Real(0.0045);
    // In slops. A point may bear if its gap can close to this within the step.
    static constexpr Real kBearingGap = Real(0.125);
    // In slops. As a body moves, one normal for all its points may make this much error in their gaps.
    static constexpr Real kMostGapError = Real(0.25);
    // Radians in a step.
    static constexpr Real kSlowTurn = Real(0.005);
    // Each try at a patch goes through the whole run, so their count is bounded.
    static constexpr int kMostTries = 16;

    // The points that may bear come before those that span more, but are too high.
    struct ByHeight {
        Real bearing_gap;

        CAIRN_KERNEL Real operator()(Real gap) const { return gap > bearing_gap ? Real(1e-4) * bearing_gap / gap : 1; }
    };

    CAIRN_KERNEL static Real bearing_gap(const PatchPiece<Real>& piece, const MovingPair<Real>& moving) {
        return fma(moving.closing_speed(rotate(moving.b().rotation, piece.normal())), moving.duration,
                   kBearingGap * moving.slop());
    }

    template <class Visit>
    CAIRN_KERNEL void for_each_piece(const Visit& visit) const {
        for (int pair = run.begin; pair < run.end; ++pair) {
            if (view.pair_manifold[pair] != kNoManifold && header_of(pair).count > 0) visit(pair);
        }
    }

    [[nodiscard]] CAIRN_KERNEL ManifoldHeader& header_of(int pair) const {
        return view.manifolds.header[view.pair_manifold[pair]];
    }

    [[nodiscard]] CAIRN_KERNEL PatchPiece<Real> piece_of(int pair) const {
        return PatchPiece<Real>::of(view.shapes, view.bodies, view.pair_keys[pair], read_only(view.manifolds),
                                    view.pair_manifold[pair], view.pair_axis[pair]);
    }

    [[nodiscard]] CAIRN_KERNEL bool is_free(int pair) const {
        return header_of(pair).patch == PatchRole::None && header_of(pair).jam == Jam::None;
    }

    // Pieces that already bear a load hold patches first, and so keep their colours. The rest follow from the lowest
    // up.
    struct Priority {
        Real height;
        int pair;

        CAIRN_KERNEL bool operator<(const Priority& other) const {
            return height < other.height || (height == other.height && pair < other.pair);
        }
    };

    [[nodiscard]] CAIRN_KERNEL Priority next_holder(Priority last) const {
        Priority best{kInfinity<Real>, -1};
        for_each_piece([&](int pair) {
            if (!is_free(pair)) return;
            const PatchPiece<Real> piece = piece_of(pair);
            const Priority own{
                piece.gap() - (piece.header.was_pressed() ? kHeadStart * piece.part_a.shape->margin() : 0), pair};
            if (last < own && own < best) best = own;
        });
        return best;
    }

    [[nodiscard]] CAIRN_KERNEL bool fits(const PatchPiece<Real>& piece, const PatchPiece<Real>& holder,
                                         const MovingPair<Real>& moving) const {
        const Vector3<Real> bend = piece.normal() - holder.normal();
        if (length_squared(bend) > square(kMostBend)) return false;
        const bool is_flat = length_squared(bend) < square(kFlat);
        const Real impact = piece.points.time_of_impact();
        const Real other_impact = holder.points.time_of_impact();
        if (!piece.has_shapes_of(holder))
            return is_flat && impact + other_impact == 0 && are_rigid(piece, holder, moving);
        if (moving.shape_a().collider.kind == ShapeKind::Sphere || (impact > 0) != (other_impact > 0)) return false;

        const Real of_spin = fma(length(moving.path_a.velocity.angular.xyz()),
                                 view.shapes[moving.a().shape].collider.outer_radius, moving.path_b.speed.of_spin);
        const Real along = dot(moving.velocity, rotate(moving.b().rotation, bend));
        const Real error = fma(fma(length(bend), of_spin, abs(along)), moving.duration,
                               abs(impact - other_impact) * moving.spin_speed);
        return (is_flat && error <= kMostGapError * moving.slop()) || is_covered(piece, holder, moving);
    }

    // Whether pieces of different parts can act as one.
    [[nodiscard]] CAIRN_KERNEL static bool are_rigid(const PatchPiece<Real>& piece, const PatchPiece<Real>& holder,
                                                     const MovingPair<Real>& moving) {
        const Vector3<Real> spin = moving.path_a.velocity.angular.xyz() - moving.path_b.velocity.angular.xyz();
        const bool turns_slowly = length(spin) * moving.duration < kSlowTurn;
        return piece.is_fixed(turns_slowly) && holder.is_fixed(turns_slowly) &&
               PairMaterial<Real>(*piece.part_a.shape, *piece.part_b.shape) ==
                   PairMaterial<Real>(moving.shape_a(), moving.shape_b());
    }

    // Whether the holder has each of a piece's points that may bear. A roller's points are alike, but its normals
    // matter.
    [[nodiscard]] CAIRN_KERNEL static bool is_covered(const PatchPiece<Real>& piece, const PatchPiece<Real>& holder,
                                                      const MovingPair<Real>& moving) {
        const Real highest = bearing_gap(piece, moving);
        if (!piece.is_fixed(length(moving.path_a.velocity.angular.xyz()) * moving.duration < kSlowTurn))
            return piece.gap() > highest;
        for (int k = 0; k < piece.header.count; ++k) {
            const ContactPoint<Real> point = piece.points.points[k];
            bool is_held = point.gap > highest;
            for (int j = 0; j < holder.header.count; ++j)
                is_held |= length_squared(holder.points.points[j].position - point.position) < square(moving.slop());
            if (!is_held) return false;
        }
        return true;
    }

    // Makes a patch of the pieces that fit a pair's, with no forces yet, and returns how many it has.
    CAIRN_OUTLINED int grow_patch(int first) const {
        const MovingPair<Real> moving{view, view.pair_keys[first]};
        const PatchPiece<Real> holder = piece_of(first);
        const auto for_each_member = [&](const auto& visit) {
            for_each_piece([&](int pair) {
                if (!is_free(pair)) return;
                const PatchPiece<Real> piece = piece_of(pair);
                if (pair == first || fits(piece, holder, moving)) visit(pair, piece);
            });
        };
        int members = 0;
        for_each_member([&](int, const PatchPiece<Real>&) { ++members; });
        if (members == 1) return 1;

        geometry::CandidateArray<Real> points;
        geometry::Candidates<Real, ByHeight> candidates{
            points, holder.axis, kHuge<Real>, moving.slop(), {bearing_gap(holder, moving)}};
        bool on_face = false;
        PatchRole role = PatchRole::Holder;
        for_each_member([&](int pair, const PatchPiece<Real>& piece) {
            const std::array<ContactPoint<Real>, kMaxPoints> own = piece.points_in(holder);
            for (int k = 0; k < piece.header.count; ++k) candidates.offer(own[k].position, own[k].gap);
            if (!piece.has_shapes_of(holder)) role = PatchRole::HolderOfParts;
            on_face |= piece.header.on_face_of_b != 0;
            header_of(pair).patch = PatchRole::Merged;
            header_of(pair).load = {};
            view.manifolds.forces[view.pair_manifold[pair]] = {};
        });
        candidates.reduce();
        header_of(first).patch = role;
        header_of(first).count = std::uint8_t(candidates.count);
        header_of(first).on_face_of_b = on_face;
        for (int k = 0; k < kMaxPoints; ++k)
            view.manifolds.points[view.pair_manifold[first]].points[k] =
                k < candidates.count ? points[k] : ContactPoint<Real>{};
        return members;
    }

    // A piece that goes on by itself has its last forces already. Those of the last step's other manifolds go straight
    // to their heirs, since by way of the pieces they would end at the wrong points.
    CAIRN_KERNEL void inherit_forces() const {
        if (((view.motion.flags[key.a] | view.motion.flags[key.b]) & kReplaced) != 0) return;
        const ConstPairs<Real>& old = view.old.pairs;
        const int end = view.old.first_of(key.a + 1);
        int pair = run.begin;
        for (int i = old.place_of({key.a, key.b, 0, 0}, {view.old.first_of(key.a), end});
             i < end && old.keys[i].b == key.b; ++i) {
            if (old.manifold[i] == kNoManifold) continue;
            const ManifoldHeader before = view.old.manifolds.header[old.manifold[i]];
            if (!before.was_pressed() || before.jam != Jam::None) continue;
            while (pair < run.end && view.pair_keys[pair].precedes(old.keys[i])) ++pair;
            const bool goes_on = pair < run.end && !old.keys[i].precedes(view.pair_keys[pair]) &&
                                 view.pair_manifold[pair] != kNoManifold && header_of(pair).count > 0 &&
                                 header_of(pair).patch == PatchRole::None;
            if (!goes_on) bequeath(i);
        }
    }

    // The heir is the patch, or the piece of the same part, whose normal is most like the old manifold's.
    CAIRN_OUTLINED void bequeath(int old_pair) const {
        const int old = view.old.pairs.manifold[old_pair];
        const PatchPiece<Real> before = PatchPiece<Real>::of(view.shapes, view.bodies, view.old.pairs.keys[old_pair],
                                                             view.old.manifolds, old, view.old.pairs.axis[old_pair]);
        int best = -1;
        Real least = square(kMostBend);
        for_each_piece([&](int pair) {
            if (header_of(pair).patch == PatchRole::Merged) return;
            const PatchPiece<Real> piece = piece_of(pair);
            const Real bend = length_squared(piece.normal() - before.normal());
            const bool is_kin = piece.header.holds_patch() || piece.has_shapes_of(before);
            if (!is_kin || piece.points.time_of_impact() > 0 || bend >= least) return;
            best = pair;
            least = bend;
        });
        if (best < 0) return;
        const PatchPiece<Real> heir = piece_of(best);
        const PieceFrame<Real> frame = heir.frame_in(before);
        std::array<ContactPoint<Real>, kMaxPoints> points = heir.points.points;
        for (ContactPoint<Real>& point : points) point.position = frame(point.position);
        carry_forces(view.old.manifolds, old, before.header.count, points, heir.header.count,
                     view.manifolds.forces[view.pair_manifold[best]]);
        header_of(best).load = {heir.header.load.force + before.header.load.force,
                                greater(heir.header.load.acceleration, before.header.load.acceleration)};
    }

    // Pieces fit together only if all are found in the poses of the start. So a patch gets those of the middle of the
    // step here, and so does a roller's line, which may run off its triangle by then.
    CAIRN_KERNEL void follow_to_mid_step(int pair) const {
        ManifoldHeader& header = header_of(pair);
        if (!header.was_pressed()) return;
        const MovingPair<Real> moving{view, view.pair_keys[pair]};
        if (header.patch == PatchRole::None && header.on_face_of_b && rolls_on_mesh(moving))
            header.patch = PatchRole::Holder;
        ManifoldPoints<Real>& points = view.manifolds.points[view.pair_manifold[pair]];
        if (!header.holds_patch() || points.time != 0 || !takes_mid_step(moving, header)) return;
        const Real middle = moving.duration / 2;
        points =
            followed(moving.shape_a().collider, points, header.patch, view.pair_axis[pair], moving.at(middle).a_in_b);
        points.time = -middle;
    }
};

/// Makes the patches of each run in which some pair has kMerge. The first such pair does the work.
template <class Real>
struct MergePatches {
    NarrowPhaseView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const int first = view.scratch.pieces[i];
        const PairKey key = view.pair_keys[first];
        const auto is_in_run = [&](int pair) {
            return view.pair_keys[pair].a == key.a && view.pair_keys[pair].b == key.b;
        };
        Range run{first, first + 1};
        while (run.begin > 0 && is_in_run(run.begin - 1)) {
            if (view.scratch.action[--run.begin] == kMerge) return;
        }
        while (run.end < view.list_counts->pairs && is_in_run(run.end)) ++run.end;
        Patches<Real>{view, run}();
    }
};

}  // namespace cairn
