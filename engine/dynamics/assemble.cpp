#include "compute/launch.hpp"
#include "contacts/contact_rows.hpp"
#include "joints/joint_rows.hpp"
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
        Zero<PackedTwist<Real>>{solver.travel}(body);
    }
};

template <class Real>
struct AssembleBlock {
    StepView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const Graph& graph = view.problem.graph;
        const Block block = graph.blocks[i];
        const auto substep = Substep<Real>::of_group(view, graph.group_of[block.a == kFixed ? block.b : block.a]);
        if (block.has(kContact)) return AssembleContact<Real>(view, i, substep)();
        assemble_joint(view, i, substep);
        WriteSlots<Real, false>{view.problem}(i);
    }
};

}  // namespace

template <class Real>
void assemble_rows(Device& device, const StepView<Real>& view) {
    for_each(device, {&view.counts->islands.awake_bodies, view.room.bodies}, LoadBody<Real>{view});
    for_each(device, {&view.counts->graph.blocks, view.room.joints + view.room.manifolds}, AssembleBlock<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(assemble_rows);

}  // namespace cairn
