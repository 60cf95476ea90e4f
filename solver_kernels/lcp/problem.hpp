#pragma once

#include "compute/table.hpp"
#include "lcp/graph.hpp"
#include "lcp/rows.hpp"

namespace cairn {

/// Everything that the solver's kernels work on.
template <class Real>
struct Problem {
    Graph graph;
    SolverBodies<Real> bodies;
    Rows<Real> rows;
    Mobility<Real>* mobility;       // for each block
    Vector4<Real>* impulse_sums;    // for each block of contact: ContactStep::linear_impulse, summed over substeps
    PackedSpatial<Real>* partials;  // for each side of each block

    /// Into how many shares a block's side splits its body's mass.
    CAIRN_KERNEL Real shares(int body, bool split) const {
        return split ? Real(graph.split_partials[body].end - graph.split_partials[body].begin) : Real(1);
    }

    CAIRN_KERNEL Mobility<Real> mobility_of(const Block& block, Real inverse_mass_a, Real inverse_mass_b) const {
        const Real of_a = shares(block.a, block.has(kSplitA));
        const Real of_b = shares(block.b, block.has(kSplitB));
        return {inverse_mass_a * of_a, inverse_mass_b * of_b, of_a, of_b};
    }

    CAIRN_KERNEL Mobility<Real> mobility_of(const Block& block) const {
        return mobility_of(block, gather(bodies.mass, block.a).inverse.mass, gather(bodies.mass, block.b).inverse.mass);
    }
};

/// How many of each thing a Problem has room for.
struct ProblemSizes {
    std::size_t bodies, constraints, groups, rows;
    std::size_t wide_rows;  // the same as `rows`, or 0 if no block is wide
};

/// The memory behind a Problem.
template <class Real>
class ProblemTables {
public:
    ProblemTables(Device& device, Problem<Real>& problem) : device_(device) {
        Graph& g = problem.graph;
        SolverBodies<Real>& b = problem.bodies;
        Rows<Real>& r = problem.rows;
        bodies_.bind(Lifetime::Step, g.group_of, g.degree, g.colours_held, g.bids[0], g.bids[1], g.partial_runs,
                     g.split_partials, b.mass, b.velocity, b.delta_pose, b.split_sum);
        constraints_.bind(Lifetime::Step, g.constraints, g.tags, g.blocks, g.tickets, g.partials_of, g.item_of,
                          problem.mobility, problem.impulse_sums);
        bundles_.bind(Lifetime::Step, g.bundle_rows);
        sides_.bind(Lifetime::Step, g.hub_of, g.sort_space[0], g.sort_space[1], problem.partials);
        groups_.bind(Lifetime::Step, g.groups);
        rows_.bind(Lifetime::Step, r.linear, r.angular_a, r.angular_b, r.gap, r.lambda);
        wide_rows_.bind(Lifetime::Step, r.linear_b, r.bounds);
    }

    /// Says whether any array moved. One that did has lost its contents.
    bool reserve(const ProblemSizes& sizes) {
        bool moved = bodies_.reserve(sizes.bodies);
        moved |= constraints_.reserve(sizes.constraints);
        moved |= bundles_.reserve((sizes.constraints + kBundle - 1) / kBundle);
        moved |= sides_.reserve(2 * sizes.constraints);
        moved |= groups_.reserve(sizes.groups);
        moved |= rows_.reserve(sizes.rows);
        return wide_rows_.reserve(sizes.wide_rows) || moved;
    }

private:
    Device& device_;
    Table bodies_{device_}, constraints_{device_}, bundles_{device_}, sides_{device_}, groups_{device_};
    Table rows_{device_}, wide_rows_{device_};
};

}  // namespace cairn
