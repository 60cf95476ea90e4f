// The coloured SOR-LCP sweep: λ′ = clamp(λ + rhs − Adcfm·λ − Ad·J·v), then v += M⁻¹Jᵀ(λ′ − λ), row by row.
#pragma once

#include "lcp/contact_step.hpp"
#include "lcp/row_by_row.hpp"
#include "lcp/sweep_setting.hpp"
#include "lcp/tree_reduction.hpp"

namespace cairn {

/// Solves a block. A step holds its rows, and does all that it can before the block waits for its bodies, or after it
/// has handed them on. `Site` is a ScalarBlock or a SimdBlock.
template <class Real>
struct SorLcp {
    const Problem<Real>& problem;
    const SweepSetting<Real>& setting;

    /// For a block of wide rows.
    CAIRN_KERNEL void operator()(int i, Relay relay = {}) const {
        const Block block = problem.graph.blocks[i];
        solve_row_by_row({problem, i, block, relay, problem.graph.turns[i]}, problem.mobility[i]);
    }

    CAIRN_KERNEL void solve_row_by_row(const ScalarBlock<Real>& site, const Mobility<Real>& mobility) const {
        RowByRowStep<Real> step{site, setting.template joint_aim<Real>()};
        solve(site, mobility, step);
    }

    template <bool kOftenSummed = true, class Site, class T>
    CAIRN_KERNEL void solve_contact(const Site& site, const Mobility<T>& mobility) const {
        ContactStep<Site, kOftenSummed> step(site);
        const std::array<Spatial<T>, 2> travel = site.take_travel(setting.lap);
        const Aim<T> aim = setting.template contact_aim<T>(site.block, site.has_fixed_body());
        // A contact keeps its Jacobian through the step, and follows its gap by how far its bodies have travelled.
        step.for_each_normal([&](Row<T>& row) {
            row.gap = fma(row.ad, row.speed(travel[0], travel[1]), fma(T(-setting.elapsed), row.rhs, row.gap));
        });
        if (setting.ends_step) step.leave_open_gaps();
        step.for_each_normal([&](Row<T>& row) { aim(row, true); });
        step.couple(mobility);
        solve(site, mobility, step);
    }

    template <class Site, class T, class Step>
    CAIRN_KERNEL void solve(const Site& site, const Mobility<T>& mobility, Step& step) const {
        const bool is_summed = site.block.has(kSplitA | kSplitB | (setting.soft ? 0 : kResummed));
        const auto slots = is_summed ? site.slots() : decltype(site.slots()){};
        BodyPair<T> pair = site.take_velocities(mobility, setting.lap);
        step.solve(pair);
        site.give_velocities(pair, setting.lap);
        step.store();
        if (is_summed) site.fill_slots(slots, step.impulse(), mobility);
    }
};

/// Starts one sweep of solve(block, relay) over a group, colour by colour. Hubs for which included(hub) holds are
/// summed after the split colours.
template <class Real, class Solve, class Included>
CAIRN_KERNEL void start_sweep(Team& team, const Problem<Real>& problem, const Group& group, const Solve& solve,
                              const Included& included) {
    const Bits64 early = group.has_hubs ? (Bits64{1} << kHubDegree) - 1 : 0;
    for (bool hubs_next = group.has_hubs;; hubs_next = false) {
        team.start_waves(group.colours & (hubs_next ? early : ~early), group.waves.data(), solve);
        if (!hubs_next) return;
        team.wait();
        ReduceHubs<Real>{problem, true}(team, included);
    }
}

}  // namespace cairn
