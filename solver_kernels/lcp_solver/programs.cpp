#include "lcp_solver/programs.hpp"

#include "compute/launch.hpp"
#include "lcp/adcfm_b.hpp"
#include "lcp/colouring.hpp"
#include "lcp/integrate.hpp"
#include "lcp/inv_mjt.hpp"
#include "lcp/layout.hpp"
#include "lcp/sor.hpp"

namespace cairn {
namespace {

struct LayOut {
    Graph graph;

    CAIRN_KERNEL void operator()(Team& team) const {
        team.for_each(graph.counts->bodies, [&](int body) {
            clear_body(graph, body);
            Zero<int>{graph.group_of}(body);
        });
        team.for_each(graph.counts->constraints, [&](int i) {
            count_degrees(graph.degree, *graph.counts, graph.constraints[i]);
            Zero<ColourTag>{graph.tags}(i);
        });
        Colouring{graph}(team);
        LayOutBlocks{graph}(team);
    }
};

// Sweeps a given number of times, or until a tolerance is met. In the second case, sweeps are accelerated by nonlinear
// conjugate gradients, which take each sweep's change of λ for the gradient (Silcowitz-Hansen, Niebe and Erleben 2010).
template <class Real>
struct Solve : GivenProblem<Real> {
    using GivenProblem<Real>::problem;

    CAIRN_KERNEL void operator()(Team& team) const {
        const SweepSettings<Real> settings{true, false, false, false, 0, 0, 0, 0, {}, {}};
        team.for_each(problem.graph.counts->blocks, [&](int i) { assemble(i); });
        sum_velocities(team);
        int taken = 0;
        for (Real last_change = 0; taken < this->sweeps;) {
            start_sweep(team, problem, problem.graph.groups[0], SorLcp<Real>{problem, settings});
            team.wait();
            if (++taken == this->sweeps || this->tolerance == 0) continue;
            const Squares<Real> sums = measure(team);
            // Half the tolerance leaves room for the rounding that the sweeps have left in the velocities.
            if (sums.residual <= square(this->tolerance / 2)) break;
            accelerate(team, sums.change < last_change ? sums.change / last_change : Real(0));
            last_change = sums.change;
            sum_velocities(team);
        }
        sum_velocities(team);
        const Real residual = sqrt(measure(team).residual);
        for_each_row(team, [&](int row, int source) { this->lambda[source] = problem.rows.lambda[row]; });
        team.for_each(problem.graph.counts->bodies, [&](int body) {
            problem.bodies.velocity[body] =
                pack(problem.bodies.mass[body].unwhiten(unpack(problem.bodies.velocity[body])));
            if (body == 0) *this->outcome = {residual, taken};
        });
    }

private:
    // Calls kernel(where a row is stored, where it was given) for each row of block i.
    template <class Kernel>
    CAIRN_KERNEL void for_rows_of(int i, const Kernel& kernel) const {
        const Block block = problem.graph.blocks[i];
        const int first = this->first_given[problem.graph.item_of[i]];
        for (int k = 0; k < block.rows; ++k) kernel(int(block.row(k)), first + k);
    }

    template <class Kernel>
    CAIRN_KERNEL void for_each_row(Team& team, const Kernel& kernel) const {
        team.for_each(problem.graph.counts->blocks, [&](int i) { for_rows_of(i, kernel); });
    }

    CAIRN_KERNEL void assemble(int i) const {
        const Block block = problem.graph.blocks[i];
        const ComputeInvMJT<Real> whiten{gather(problem.bodies.mass, block.a), gather(problem.bodies.mass, block.b)};
        problem.mobility[i] = problem.mobility_of(block);
        for_rows_of(i, [&](int index, int source) {
            const GivenRow<Real>& from = this->given[source];
            Row<Real> row{from.a, from.b, from.rhs, 0, from.lambda, 0, 0};
            whiten(row);
            ComputeAdcfmB<Real>{problem.mobility[i], this->relaxation}(row, from.cfm, 0);
            // The λ of a row of zeros does not change its w = −rhs, so only a bound can meet it. A sweep adds the
            // scaled rhs to λ and clamps, so this takes λ to the bound on that side, if there is one.
            if (row.ad == 0 && from.rhs > 0 && from.bounds.upper <= kHuge<Real>) row.rhs = 2 * kHuge<Real>;
            if (row.ad == 0 && from.rhs < 0 && from.bounds.lower >= -kHuge<Real>) row.rhs = -2 * kHuge<Real>;
            problem.rows.store(index, row, true);
            problem.rows.bounds[index] = from.bounds;
            this->lambda[source] = from.lambda;
            Zero<Real>{this->direction}(source);
        });
    }

    CAIRN_KERNEL void sum_velocities(Team& team) const {
        team.for_each(problem.graph.counts->blocks, WritePartials<Real>{problem});
        const Group& group = problem.graph.groups[0];
        if (group.has_hubs()) ReduceHubs<Real>{problem, group, false}(team);
        team.for_each(problem.graph.counts->bodies,
                      [&](int body) { problem.bodies.velocity[body] = pack(ReduceStrided<Real>{problem}(body)); });
    }

    // The part of −w that λ has room to remove: clamp(−w, (lower − λ) / Ad, (upper − λ) / Ad). In exact arithmetic that
    // is the next sweep's change of λ over Ad, but a large λ would round that change away. A w that is NaN stays so.
    CAIRN_KERNEL Real residual_of(const Block& block, int k, const Row<Real>& row, Real w) const {
        const Real ad = row.ad > 0 ? row.ad : Real(1);
        const Real least = (project(problem.rows, block, k, -kInfinity<Real>) - row.lambda) / ad;
        const Real most = (project(problem.rows, block, k, kInfinity<Real>) - row.lambda) / ad;
        if (-w < least) return least;
        return -w > most ? most : -w;
    }

    CAIRN_KERNEL Squares<Real> measure(Team& team) const {
        const int blocks = problem.graph.counts->blocks;
        team.for_each(blocks, [&](int i) {
            const Block block = problem.graph.blocks[i];
            const Spatial<Real> a = unpack(gather(problem.bodies.velocity, block.a));
            const Spatial<Real> b = unpack(gather(problem.bodies.velocity, block.b));
            Squares<Real> sums{};
            for_rows_of(i, [&](int index, int source) {
                const Row<Real> row = problem.rows.load(index, true);
                const int k = (index - block.first_row) / kBundle;
                const GivenRow<Real>& from = this->given[source];
                const Real w = fma(from.cfm, row.lambda, row.speed(a, b) - from.rhs);
                const Real change = row.ad > 0 ? square(row.lambda - this->lambda[source]) / row.ad : Real(0);
                sums = sums + Squares<Real>{square(residual_of(block, k, row, w)), change};
            });
            this->squares[i] = sums;
        });
        ReduceTree<Squares<Real>>{this->squares, {0, blocks}, blocks}(
            team,
            [&](int) {
                return Range{0, blocks};
            },
            [](int) {});
        return this->squares[0];
    }

    CAIRN_KERNEL void accelerate(Team& team, Real momentum) const {
        for_each_row(team, [&](int row, int source) {
            Real& now = problem.rows.lambda[row];
            const Real carried = momentum * this->direction[source];
            this->direction[source] = carried + (now - this->lambda[source]);
            now += carried;
            this->lambda[source] = now;
        });
    }
};

template <class Real>
struct MoveBody {
    MovingBody<Real>* bodies;
    Real time_step;

    CAIRN_KERNEL void operator()(int i) const {
        MovingBody<Real>& body = bodies[i];
        BodyMass<Real>& mass = body.mass;
        const Integrate<Real> integrate{time_step};
        const Spatial<Real> acceleration{body.force.linear * mass.inverse.mass, mass.whitening() * body.force.angular};
        const Spatial<Real> velocity = integrate.velocity(mass.whiten(body.velocity + body.change), acceleration, 0, 0);
        body.position += vector_cast<double>(integrate.delta_pose({}, velocity).linear);
        const Vector3<Real> spin = integrate.rotate_freely(mass, velocity.angular);
        body.velocity = mass.unwhiten({velocity.linear, spin});
    }
};

}  // namespace

void lay_out(Device& device, const Graph& graph, int size) {
    run(device, size, LayOut{graph});
}

template <class Real>
void solve_given(Device& device, const GivenProblem<Real>& given, int size) {
    run(device, size, Solve<Real>{given});
}

template <class Real>
void integrate_bodies(Device& device, MovingBody<Real>* bodies, int count, Real time_step) {
    for_each(device, count, MoveBody<Real>{bodies, time_step});
}

template void solve_given(Device&, const GivenProblem<float>&, int);
template void solve_given(Device&, const GivenProblem<double>&, int);
template void integrate_bodies(Device&, MovingBody<float>*, int, float);
template void integrate_bodies(Device&, MovingBody<double>*, int, double);

}  // namespace cairn
