// The coloured SOR-LCP sweep: λ′ = clamp(λ + rhs − Adcfm·λ − Ad·J·v), then v += M⁻¹Jᵀ(λ′ − λ), row by row.
#pragma once

#include <array>

#include "lcp/contact_step.hpp"
#include "lcp/strided_reduction.hpp"
#include "lcp/tree_reduction.hpp"

namespace cairn {

/// What sweeps need to know of substeps. With zeros, and `soft` set, they solve the rows just as they were assembled.
template <class Real>
struct SweepSetting {
    bool soft;
    bool ends_step;
    int only;  // unless 0, a BlockFlag that a block needs to take part
    Real inverse_substep;
    Real elapsed;  // the time that bodies' `travel` covers
    Real max_push;
    Softness<Real> contact, ground, joint;
};

/// What a sweep may meet. Code for contacts alone needs fewer registers, and spends them on loading rows early.
enum class Blocks { Contacts, Any };

/// Solves one block.
template <class Real, Blocks kBlocks = Blocks::Any>
class SorLcp {
public:
    struct Prepared {
        Block block;
        Mobility<Real> mobility;
        std::conditional_t<kBlocks == Blocks::Contacts, ContactStep<Real>, bool> contact;
    };

    CAIRN_KERNEL SorLcp(const Problem<Real>& problem, const SweepSetting<Real>& setting)
        : problem_(problem), rows_(problem.rows), setting_(setting) {}

    CAIRN_KERNEL void prepare(int i, Prepared& prepared) const {
        const Block block = prepared.block = problem_.graph.blocks[i];
        prepared.mobility = problem_.mobility[i];
        if constexpr (kBlocks == Blocks::Contacts) {
            load_contact(block, prepared.mobility, prepared.contact);
        } else {
#ifdef __CUDA_ARCH__
            for (int k = 0; k < lesser<int>(block.rows, 8); ++k) rows_.prefetch(block.row(k));
#endif
        }
    }

    CAIRN_KERNEL void operator()(int i, Prepared& prepared) const {
        const Block& block = prepared.block;
        if (setting_.only != 0 && !block.has(setting_.only)) return;
        PackedTwist<Real>* velocity = problem_.bodies.velocity;
        BodyPair<Real> pair{unpack(gather(velocity, block.a)), unpack(gather(velocity, block.b)), prepared.mobility};
        if constexpr (kBlocks == Blocks::Contacts) {
            solve_contact(i, block, prepared.contact, pair);
        } else if (block.has(kContact)) {
            ContactStep<Real> contact;
            load_contact(block, prepared.mobility, contact);
            solve_contact(i, block, contact, pair);
        } else {
            solve_bounded(block, pair);
        }
        if (block.a != kFixed && !block.has(kSplitA))
            velocity[block.a] = pack(problem_.bodies.unlocked(block.a, pair.a));
        if (block.b != kFixed && !block.has(kSplitB))
            velocity[block.b] = pack(problem_.bodies.unlocked(block.b, pair.b));
        if (block.has(kSplitA | kSplitB | (setting_.soft ? 0 : kResummed))) WriteSlots<Real>{problem_}(i);
    }

    /// The bounds of row k of a block that is not a contact.
    CAIRN_KERNEL RowBounds<Real> bounds_of(const Block& block, int k) const {
        return k < block.leading ? RowBounds<Real>{-kInfinity<Real>, kInfinity<Real>, -1} : rows_.bounds[block.row(k)];
    }

    CAIRN_KERNEL Real project(const Block& block, const RowBounds<Real>& bounds, Real lambda) const {
        const Real scale = bounds.friction_index < 0 ? Real(1) : abs(rows_.lambda[block.row(bounds.friction_index)]);
        return clamp(lambda, bounds.lower * scale, bounds.upper * scale);
    }

private:
    // Rows are loaded this many at a time, so that their latencies overlap.
    static constexpr int kRowsAtOnce = 4;

    CAIRN_KERNEL Aim<Real> aim_with(const Softness<Real>& softness, Real max_push) const {
        return {setting_.soft, setting_.inverse_substep, max_push, softness};
    }

    // A contact keeps its Jacobian through the step, and follows its gap by how far its bodies have travelled.
    CAIRN_KERNEL void load_contact(const Block& block, const Mobility<Real>& mobility,
                                   ContactStep<Real>& contact) const {
        const Twist<Real> travel_a = unpack(gather(problem_.bodies.travel, block.a));
        const Twist<Real> travel_b = unpack(gather(problem_.bodies.travel, block.b));
        const Softness<Real> softness =
            select(block.a == kFixed || block.b == kFixed, setting_.ground, setting_.contact);
        const Aim<Real> aim = aim_with(softness.for_contact(block), setting_.max_push);
        contact.load(rows_, block, mobility, [&](Row<Real>& row) {
            row.gap = fma(row.ad, row.speed(travel_a, travel_b), fma(-setting_.elapsed, row.rhs, row.gap));
            // A gap that is still open is the next step's to close. Braking for it now would spoil a bounce, and
            // deflect what was going to miss.
            if (setting_.ends_step && row.lambda == 0 && row.gap > 0) row.gap = kHuge<Real>;
            aim(row, true);
        });
    }

    CAIRN_KERNEL void solve_contact(int i, const Block& block, ContactStep<Real>& contact, BodyPair<Real>& pair) const {
        if (contact.solve(rows_, block, pair) > 0 && !block.has(kPressed))
            problem_.graph.blocks[i].flags = block.flags | kPressed;
    }

    CAIRN_KERNEL void solve_bounded(const Block& block, BodyPair<Real>& pair) const {
        const Aim<Real> aim = aim_with(setting_.joint, kHuge<Real>);
        for (int first = 0; first < block.rows; first += kRowsAtOnce) {
            std::array<Row<Real>, kRowsAtOnce> rows;
            std::array<RowBounds<Real>, kRowsAtOnce> bounds;
            CAIRN_UNROLL
            for (int k = 0; k < kRowsAtOnce; ++k) {
                const int loaded = lesser(first + k, block.rows - 1);
                rows[k] = rows_.load(block.row(loaded), block.has(kWide));
                bounds[k] = bounds_of(block, loaded);
            }
            CAIRN_UNROLL
            for (int k = 0; k < kRowsAtOnce; ++k) {
                if (first + k >= block.rows || (bounds[k].is_spring && !setting_.soft)) continue;
                if (!bounds[k].is_spring) aim(rows[k], bounds[k].lower == 0);
                pair.push(rows[k], project(block, bounds[k], unclamped(rows[k], rows[k].speed(pair.a, pair.b))));
                rows_.lambda[block.row(first + k)] = rows[k].lambda;
            }
        }
    }

    const Problem<Real>& problem_;
    const Rows<Real>& rows_;
    const SweepSetting<Real>& setting_;
};

/// One sweep over a group, colour by colour. Hubs for which included(hub) holds are summed after the split colours.
template <Blocks kBlocks = Blocks::Any, class Real, class Included>
CAIRN_KERNEL void sweep(Team& team, const Problem<Real>& problem, const Group& group, const SweepSetting<Real>& setting,
                        const Included& included) {
    const Bits64 early = group.has_hubs ? (Bits64{1} << kHubDegree) - 1 : 0;
    for (bool hubs_next = group.has_hubs;; hubs_next = false) {
        team.waves(group.colours & (hubs_next ? early : ~early), group.waves.data(),
                   SorLcp<Real, kBlocks>(problem, setting));
        if (!hubs_next) return;
        ReduceHubs<Real>{problem, true}(team, included);
    }
}

}  // namespace cairn
