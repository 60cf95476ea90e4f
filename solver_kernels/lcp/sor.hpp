// The coloured SOR-LCP sweep: λ′ = clamp(λ + rhs − Adcfm·λ − Ad·J·v), then v += M⁻¹Jᵀ(λ′ − λ), row by row.
#pragma once

#include "lcp/contact_step.hpp"
#include "lcp/row_by_row.hpp"
#include "lcp/sweep_settings.hpp"
#include "lcp/tree_reduction.hpp"

namespace cairn {

/// Solves one block. `BlockAccess` is a ScalarBlock or a SimdBlock.
///
/// A `Step` holds the block's rows. Other blocks wait while this one has the velocities, so a step does all that it can
/// outside that time: its constructor loads or makes the rows, solve(pair) changes the velocities, store() writes λ,
/// and impulse() returns Jᵀλ.
template <class Real>
struct SorLcp {
    const Problem<Real>& problem;
    const SweepSettings<Real>& settings;

    /// For a block of wide rows.
    CAIRN_KERNEL void operator()(int i, Relay relay = {}) const {
        const Block block = problem.graph.blocks[i];
        const ScalarBlock<Real> access{problem, i, block, relay, problem.graph.tickets[i]};
        RowByRowStep<Real> step{access};
        solve(access, problem.mobility[i], step);
    }

    template <bool kKeepsRows = true, class BlockAccess, class T>
    CAIRN_KERNEL void solve_contact(const BlockAccess& access, const Mobility<T>& mobility) const {
        ContactStep<BlockAccess, kKeepsRows> step(access);
        const std::array<Spatial<T>, 2> moved = access.take_delta_poses(settings.tickets);
        // A contact keeps its Jacobian through the step, so its gap is C₀ + J·Δx − rhs·t, where `rhs` is the speed at
        // which a fixed body closes the gap. The gap and `rhs` are stored multiplied by Ad.
        step.for_each_normal([&](Row<T>& row) {
            row.gap = fma(row.ad, row.speed(moved[0], moved[1]), fma(T(-settings.elapsed), row.rhs, row.gap));
        });
        solve_contact(access, mobility, step);
    }

    /// For a contact whose gaps are up to date.
    template <class BlockAccess, class T, class Step>
    CAIRN_KERNEL void solve_contact(const BlockAccess& access, const Mobility<T>& mobility, Step& step) const {
        const SoftBias<T> bias = settings.template contact_bias<T>(access.block, access.has_fixed_body());
        if (settings.leaves_open_gaps) step.leave_open_gaps();
        step.for_each_normal([&](Row<T>& row) { bias(row); });
        step.couple(mobility);
        const Vector3<T> so_far = settings.sums_impulses ? access.impulse_sum() : Vector3<T>{};
        solve(access, mobility, step);
        if (settings.sums_impulses) access.set_impulse_sum(so_far + step.linear_impulse());
    }

    template <class BlockAccess, class T, class Step>
    CAIRN_KERNEL void solve(const BlockAccess& access, const Mobility<T>& mobility, Step& step) const {
        const bool is_summed = access.block.has(kSplitA | kSplitB);
        const auto partials = is_summed ? access.partials() : decltype(access.partials()){};
        BodyPair<T> pair = access.take_velocities(mobility, settings.tickets);
        step.solve(pair);
        access.give_velocities(pair, settings.tickets);
        step.store();
        if (is_summed) access.write_partials(partials, step.impulse(), mobility);
    }
};

/// Starts one sweep of solve(block, relay) over a group, colour by colour. Hubs for which included(hub) holds are
/// summed after the split colours.
template <class Real, class Solve, class Included = EveryHub>
CAIRN_KERNEL void start_sweep(Team& team, const Problem<Real>& problem, const Group& group, const Solve& solve,
                              const Included& included = {}) {
    const Bits64 early = group.has_hubs() ? (Bits64{1} << kHubDegree) - 1 : 0;
    for (bool hubs_next = group.has_hubs();; hubs_next = false) {
        team.start_waves(group.colours & (hubs_next ? early : ~early), group.waves.data(), solve);
        if (!hubs_next) return;
        team.wait();
        ReduceHubs<Real>{problem, group, true}(team, included);
    }
}

}  // namespace cairn
