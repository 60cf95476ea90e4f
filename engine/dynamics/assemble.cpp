#include "compute/launch.hpp"
#include "dynamics/assemble_block.hpp"
#include "lcp/zero.hpp"
#include "world/stages.hpp"

namespace cairn {
namespace {

template <class Real>
struct LoadBody {
    StepView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const SolverBodies<Real>& solver = view.problem.bodies;
        const int body = view.islands.awake[i];
        const BodyMass<Real> mass = view.bodies.mass(body);
        solver.mass[body] = mass;
        solver.velocity[body] = pack(mass.whiten(unpack(view.bodies.velocity[body])));
        Spatial<Real> acceleration{view.gravity_on(body).xyz(), {}};
        if (view.uses(kLoads)) {
            const Spatial<Real> load = unpack(view.bodies.load[body]);
            if (length_squared(load.linear) + length_squared(load.angular) > 0)
                acceleration = {add_scaled(acceleration.linear, load.linear, mass.inverse.w),
                                mass.whitening() * load.angular};
        }
        const Traits<Real> traits = view.bodies.traits[body];
        view.bodies.outside[body] = {pack(acceleration.linear, traits.linear_damping),
                                     pack(acceleration.angular, traits.angular_damping)};
        Zero<PackedSpatial<Real>>{solver.travel}(body);
    }
};

template <class Real, Blocks kBlocks>
struct AssembleBlock {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 8 ? 2 : kBlocks == Blocks::Contacts ? 4 : 3;

    StepView<Real> view;

    CAIRN_KERNEL void operator()(int i) const { assemble_block<kBlocks>(view, i); }
    void in_lanes(Range blocks) const { assemble_in_lanes(view, blocks); }
};

}  // namespace

template <class Real>
void load_bodies(Device& device, const StepView<Real>& view) {
    for_each(device, {&view.counts->islands.awake_bodies, view.room.bodies}, LoadBody<Real>{view});
}

template <class Real>
void assemble_rows(Device& device, const StepView<Real>& view) {
    const Count blocks{&view.counts->graph.blocks, view.room.joints + view.room.manifolds};
    if (view.has_joints()) return for_each(device, blocks, AssembleBlock<Real, Blocks::Any>{view});
    for_each(device, blocks, AssembleBlock<Real, Blocks::Contacts>{view});
}

CAIRN_INSTANTIATE_STAGE(load_bodies);
CAIRN_INSTANTIATE_STAGE(assemble_rows);

}  // namespace cairn
