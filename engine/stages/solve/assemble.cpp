#include "compute/launch.hpp"
#include "lcp/zero.hpp"
#include "stages/solve/assemble_block.hpp"

namespace cairn {
namespace {

template <class Real>
struct PrepareBody {
    PrepareBodiesView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const int body = view.islands.awake[i];
        const BodyMass<Real> mass = view.bodies.mass(body);
        view.solver.mass[body] = mass;
        view.solver.velocity[body] =
            view.islands.is_held(body) ? PackedSpatial<Real>{} : pack(mass.whiten(unpack(view.motion.velocity[body])));
        Zero<PackedSpatial<Real>>{view.solver.delta_pose}(body);

        Spatial<Real> acceleration{view.motion.gravity[body].acceleration, {}};
        if (view.settings->uses(kBodyInputs | kLoads)) {
            Spatial<Real> force = view.uses(kBodyInputs) ? view.bodies.input[body].value() : Spatial<Real>{};
            if (view.uses(kLoads)) force = force + view.loads[body].force;
            if (length_squared(force.linear) + length_squared(force.angular) > 0)
                acceleration = {add_scaled(acceleration.linear, force.linear, mass.inverse.mass),
                                mass.whitening() * force.angular};
        }
        const BodyCoefficients<Real> coefficients = view.bodies.coefficients[body];
        view.external_acceleration[body] = {acceleration.linear, coefficients.linear_damping, acceleration.angular,
                                            coefficients.angular_damping};
    }
};

template <class Real>
struct AssembleBlock {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 8 ? 2 : 4;

    SolveView<Real> view;

    CAIRN_KERNEL void operator()(int i) const { assemble_block(view, i); }
    void in_lanes(Range blocks) const { assemble_in_lanes(view, blocks); }
};

}  // namespace

template <class Real>
void prepare_bodies(Device& device, const PrepareBodiesView<Real>& view) {
    for_each(device, {&view.islands.counts->solved_bodies, view.capacities.bodies}, PrepareBody<Real>{view});
}

template <class Real>
void assemble_rows(Device& device, const SolveView<Real>& view) {
    for_each(device, {&view.problem.graph.counts->blocks, view.capacities.manifolds}, AssembleBlock<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(prepare_bodies, PrepareBodiesView);
CAIRN_INSTANTIATE_STAGE(assemble_rows, SolveView);

}  // namespace cairn
