#pragma once

#include "lcp/graph.hpp"
#include "lcp/rows.hpp"

namespace cairn {

/// Everything that the solver's kernels work on.
template <class Real>
struct Problem {
    Graph graph;
    SolverBodies<Real> bodies;
    Rows<Real> rows;
    Mobility<Real>* mobility;    // for each block
    PackedSpatial<Real>* slots;  // for each side of each block

    /// Into how many shares a block's side splits its body's mass.
    CAIRN_KERNEL Real shares(int body, bool split) const {
        return split ? Real(graph.split_slots[body].end - graph.split_slots[body].begin) : Real(1);
    }

    CAIRN_KERNEL Mobility<Real> mobility_of(const Block& block, Real inverse_mass_a, Real inverse_mass_b) const {
        const Real of_a = shares(block.a, block.has(kSplitA));
        const Real of_b = shares(block.b, block.has(kSplitB));
        return {inverse_mass_a * of_a, inverse_mass_b * of_b, of_a, of_b};
    }

    CAIRN_KERNEL Mobility<Real> mobility_of(const Block& block) const {
        return mobility_of(block, gather(bodies.mass, block.a).inverse.w, gather(bodies.mass, block.b).inverse.w);
    }
};

/// The memory behind a Problem.
template <class Real>
class ProblemTables {
public:
    ProblemTables(Device& device, Problem<Real>& problem)
        : bodies(device),
          groups(device),
          rows(device),
          bounds(device),
          wide_rows(device),
          constraints_(device),
          bundles_(device),
          sides_(device) {
        problem.graph.bind(bodies, constraints_, bundles_, sides_, groups);
        SolverBodies<Real>& b = problem.bodies;
        bodies.bind(Lifetime::Step, b.mass, b.velocity, b.travel, b.split_sum);
        Rows<Real>& r = problem.rows;
        rows.bind(Lifetime::Step, r.linear, r.angular_a, r.angular_b, r.gap, r.lambda);
        wide_rows.bind(Lifetime::Step, r.linear_b);
        bounds.bind(Lifetime::Step, r.bounds);
        constraints_.bind(Lifetime::Step, problem.mobility);
        sides_.bind(Lifetime::Step, problem.slots);
    }

    bool reserve_constraints(std::size_t count) {
        bool grew = constraints_.reserve(count);
        grew |= bundles_.reserve((count + kBundle - 1) / kBundle);
        return sides_.reserve(2 * count) || grew;
    }

    Table bodies, groups, rows, bounds, wide_rows;

private:
    Table constraints_, bundles_, sides_;
};

}  // namespace cairn
