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

/// Solves a run of blocks of one colour on the CPU, several at once where they are alike.
template <class Real>
void solve_in_lanes(const Problem<Real>& problem, const SweepSetting<Real>& setting, Range blocks);

/// Solves a block. All that does not depend on its bodies' velocities is done before it waits for them.
template <class Real, Blocks kBlocks = Blocks::Any>
class SorLcp {
public:
    CAIRN_KERNEL SorLcp(const Problem<Real>& problem, const SweepSetting<Real>& setting)
        : problem_(problem), setting_(setting) {}

    CAIRN_KERNEL void operator()(int i, Relay relay) const {
        const Block block = problem_.graph.blocks[i];
        const BlockSite<Real> site{problem_, i, block, relay, problem_.graph.turns[i]};
        const Mobility<Real> mobility = problem_.mobility[i];
        if (!includes(block)) return;
        if (is_contact(block)) return load_and_solve<ContactStep<Real>>(site, mobility);
        if (JointStep<Real>::holds(block)) return load_and_solve<JointStep<Real>>(site, mobility);
        const auto aim = [&](Row<Real>& row, int k) { return aim_joint(site, row, k); };
        RowByRowStep<Real, decltype(aim)> step{aim};
        solve(site, mobility, step);
    }

    template <class Step, class Site, class T>
    CAIRN_KERNEL void load_and_solve(const Site& site, const Mobility<T>& mobility) const {
        Step step;
        load(site, mobility, step);
        solve(site, mobility, step);
    }

    void in_lanes(Range blocks) const { solve_in_lanes(problem_, setting_, blocks); }

    [[nodiscard]] CAIRN_KERNEL bool includes(const Block& block) const {
        return setting_.only == 0 || block.has(setting_.only);
    }

private:
    // A contact keeps its Jacobian through the step, and follows its gap by how far its bodies have travelled.
    template <class Site, class T>
    CAIRN_KERNEL void load(const Site& site, const Mobility<T>& mobility, ContactStep<T>& contact) const {
        const Twist<T> travel_a = site.of_a(problem_.bodies.travel);
        const Twist<T> travel_b = site.of_b(problem_.bodies.travel);
        const auto on_ground = site.has_fixed_body();
        const Softness<T> softness{select(on_ground, T(setting_.ground.rate), T(setting_.contact.rate)),
                                   select(on_ground, T(setting_.ground.compliance), T(setting_.contact.compliance))};
        const Aim<T> aim = aim_with(softness.for_contact(site.block), setting_.max_push);
        contact.load(site, mobility, [&](Row<T>& row) {
            row.gap = fma(row.ad, row.speed(travel_a, travel_b), fma(T(-setting_.elapsed), row.rhs, row.gap));
            // A gap that is still open is the next step's to close. Braking for it now would spoil a bounce, and
            // deflect what was going to miss.
            if (setting_.ends_step) row.gap = select(row.lambda == T(0) && row.gap > T(0), T(kHuge<Real>), row.gap);
            aim(row, true);
        });
    }

    template <class Site, class T>
    CAIRN_KERNEL void load(const Site& site, const Mobility<T>& /*mobility*/, JointStep<T>& joint) const {
        joint.load(site, [&](Row<T>& row, int k) { return aim_joint(site, row, k); });
    }

    template <class Site, class T, class Step>
    CAIRN_KERNEL void solve(const Site& site, const Mobility<T>& mobility, Step& step) const {
        BodyPair<T> pair = site.take_velocities(mobility);
        step.solve(site, pair);
        site.give_velocities(pair);
        if (site.block.has(kSplitA | kSplitB | (setting_.soft ? 0 : kResummed)))
            site.fill_slots(step.impulse(site), mobility);
    }

    CAIRN_KERNEL static bool is_contact(const Block& block) {
        return kBlocks == Blocks::Contacts || block.has(kContact);
    }

    template <class T>
    [[nodiscard]] CAIRN_KERNEL Aim<T> aim_with(const Softness<T>& softness, Real max_push) const {
        return {setting_.soft, T(setting_.inverse_substep), T(max_push), softness};
    }

    // Returns the row's bounds. A real spring is solved as it was assembled, and a relaxing sweep leaves it alone.
    template <class Site, class T>
    CAIRN_KERNEL Bounded<T> aim_joint(const Site& site, Row<T>& row, int k) const {
        const Aim<T> aim = aim_with(Softness<T>{T(setting_.joint.rate), T(setting_.joint.compliance)}, kHuge<Real>);
        if (k < site.block.leading) {
            aim(row, false);
            return {T(-kInfinity<Real>), T(kInfinity<Real>), false};
        }
        const Bounded<T> bounds = site.bounds(k);
        Row<T> aimed = row;
        aim(aimed, bounds.lower == T(0));
        row.rhs = select(bounds.is_spring, row.rhs, aimed.rhs);
        row.ad = select(bounds.is_spring, row.ad, aimed.ad);
        row.adcfm = select(bounds.is_spring, row.adcfm, aimed.adcfm);
        const auto held = bounds.is_spring && !setting_.soft;
        return {select(held, row.lambda, bounds.lower), select(held, row.lambda, bounds.upper), bounds.is_spring};
    }

    const Problem<Real>& problem_;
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
