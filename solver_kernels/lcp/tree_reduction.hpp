#pragma once

#include "compute/team.hpp"
#include "lcp/problem.hpp"

namespace cairn {

/// Sums runs of values in place, leaving each run's sum in its first value. The tree's shape depends only on the
/// run's length, so the sum has the same bits on every device. run_of(i) is the run that value i is in. The last pass
/// calls summed(i) with the first value of each run.
template <class T>
struct ReduceTree {
    static constexpr int kFanIn = 64;

    T* values;
    Range items;
    int longest_run;

    template <class RunOf, class Summed>
    CAIRN_KERNEL void operator()(Team& team, const RunOf& run_of, const Summed& summed) const {
        for (long long stride = 1; stride == 1 || stride < longest_run; stride *= kFanIn) {
            team.for_each(items.begin, items.end, [&](int i) {
                const Range run = run_of(i);
                if (i >= run.end || ((i - run.begin) & (stride * kFanIn - 1)) != 0) return;
                values[i] = sum_of(i, lesser<long long>(i + stride * kFanIn, run.end), stride);
                if (stride * kFanIn >= longest_run) summed(i);
            });
        }
    }

private:
    [[nodiscard]] CAIRN_KERNEL T sum_of(int first, long long end, long long stride) const {
        constexpr int kAtOnce = 8;  // loads that are issued together, so that their latencies overlap
        T sum = values[first];
        for (long long next = first + stride; next < end; next += kAtOnce * stride) {
            std::array<T, kAtOnce> terms;
            CAIRN_UNROLL
            for (int k = 0; k < kAtOnce; ++k) terms[k] = next + k * stride < end ? values[next + k * stride] : T{};
            CAIRN_UNROLL
            for (const T& term : terms) sum = sum + term;
        }
        return sum;
    }
};

struct EveryHub {
    CAIRN_KERNEL bool operator()(int /*hub*/) const { return true; }
};

/// Sums the split partials of each hub of a group for which included(hub) holds.
template <class Real>
struct ReduceHubs {
    const Problem<Real>& problem;
    const Group& group;
    /// If set, the change in a hub's sum is added to its velocity. That is the same as to average its shares'
    /// velocities.
    bool after_sweep;

    template <class Included = EveryHub>
    CAIRN_KERNEL void operator()(Team& team, const Included& included = {}) const {
        const Graph& graph = problem.graph;
        const SolverBodies<Real>& bodies = problem.bodies;
        const Range sides = group.split_sides;
        PackedSpatial<Real>* partials = problem.partials + graph.counts->first_split_partial;
        const auto run_of = [&](int i) {
            return included(graph.hub_of[i]) ? graph.split_partials[graph.hub_of[i]] : Range{-1, -1};
        };
        ReduceTree<PackedSpatial<Real>>{partials, sides, graph.counts->largest_hub}(team, run_of, [&](int i) {
            const int hub = graph.hub_of[i];
            if (after_sweep) {
                PackedSpatial<Real>& velocity = bodies.velocity[hub];
                const Spatial<Real> gained = unpack(velocity) + (unpack(partials[i]) - unpack(bodies.split_sum[hub]));
                // Each w holds the relay's ticket, which must stay.
                velocity = {pack(gained.linear, velocity.linear.w), pack(gained.angular, velocity.angular.w)};
            }
            bodies.split_sum[hub] = partials[i];
        });
    }
};

}  // namespace cairn
