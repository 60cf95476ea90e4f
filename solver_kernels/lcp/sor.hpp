// The coloured SOR-LCP sweep: λ′ = clamp(λ + rhs − Adcfm·λ − Ad·J·v), then v += M⁻¹Jᵀ(λ′ − λ), row by row.
#pragma once

#include "lcp/contact_step.hpp"
#include "lcp/joint_step.hpp"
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

/// What a sweep may meet. Code for contacts alone needs fewer registers.
enum class Blocks { Contacts, Any };

/// Solves one block.
template <class Real, Blocks kBlocks = Blocks::Any>
class SorLcp {
public:
    struct Prepared {
        Block block;
        Mobility<Real> mobility;
        union {
            ContactStep<Real> contact;
            std::conditional_t<kBlocks == Blocks::Any, JointStep<Real>, bool> joint;
        };
    };

    CAIRN_KERNEL SorLcp(const Problem<Real>& problem, const SweepSetting<Real>& setting)
        : problem_(problem), rows_(problem.rows), setting_(setting) {}

    CAIRN_KERNEL void prepare(int i, Prepared& prepared) const {
        const Block block = prepared.block = problem_.graph.blocks[i];
        prepared.mobility = problem_.mobility[i];
        if (is_contact(block)) {
            load_contact(block, prepared.mobility, prepared.contact);
        } else if constexpr (kBlocks == Blocks::Any) {
            if (JointStep<Real>::holds(block))
                prepared.joint.load(rows_, block, [&](Row<Real>& row, int k) { return aim_joint(block, row, k); });
        }
    }

    CAIRN_KERNEL void operator()(int i, Prepared& prepared) const {
        const Block& block = prepared.block;
        if (setting_.only != 0 && !block.has(setting_.only)) return;
        PackedTwist<Real>* velocity = problem_.bodies.velocity;
        BodyPair<Real> pair{unpack(gather(velocity, block.a)), unpack(gather(velocity, block.b)), prepared.mobility};
        const bool fills_slots = block.has(kSplitA | kSplitB | (setting_.soft ? 0 : kResummed));
        BlockImpulse<Real> impulse;
        if (is_contact(block)) {
            if (prepared.contact.solve(rows_, block, pair) > 0 && !block.has(kPressed))
                problem_.graph.blocks[i].flags = block.flags | kPressed;
            if (fills_slots) impulse = prepared.contact.impulse(rows_, block);
        } else if constexpr (kBlocks == Blocks::Any) {
            if (JointStep<Real>::holds(block)) {
                prepared.joint.solve(rows_, block, pair);
                if (fills_slots) impulse = prepared.joint.impulse(block);
            } else {
                impulse = solve_row_by_row(block, pair);
            }
        }
        if (block.a != kFixed && !block.has(kSplitA))
            velocity[block.a] = pack(problem_.bodies.unlocked(block.a, pair.a));
        if (block.b != kFixed && !block.has(kSplitB))
            velocity[block.b] = pack(problem_.bodies.unlocked(block.b, pair.b));
        if (fills_slots) impulse.write_slots(problem_, i, prepared.mobility);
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
    CAIRN_KERNEL static bool is_contact(const Block& block) {
        return kBlocks == Blocks::Contacts || block.has(kContact);
    }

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

    // Returns the row's bounds. A relaxing sweep holds a real spring's impulse where it is.
    CAIRN_KERNEL RowBounds<Real> aim_joint(const Block& block, Row<Real>& row, int k) const {
        const RowBounds<Real> bounds = bounds_of(block, k);
        if (bounds.is_spring) return setting_.soft ? bounds : RowBounds<Real>{row.lambda, row.lambda, -1};
        aim_with(setting_.joint, kHuge<Real>)(row, bounds.lower == 0);
        return bounds;
    }

    CAIRN_KERNEL BlockImpulse<Real> solve_row_by_row(const Block& block, BodyPair<Real>& pair) const {
        BlockImpulse<Real> impulse;
        for (int k = 0; k < block.rows; ++k) {
            if (k + 1 < block.rows) rows_.prefetch(block.row(k + 1));
            Row<Real> row = rows_.load(block.row(k), block.has(kWide));
            const RowBounds<Real> bounds = aim_joint(block, row, k);
            pair.push(row, project(block, bounds, unclamped(row, row.speed(pair.a, pair.b))));
            rows_.lambda[block.row(k)] = row.lambda;
            impulse.add(row);
        }
        return impulse;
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
