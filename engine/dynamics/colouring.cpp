#include "lcp/colouring.hpp"

#include "compute/launch.hpp"
#include "lcp/layout.hpp"
#include "world/stages.hpp"

namespace cairn {
namespace {

template <class Real>
struct ColourAndLayOut {
    StepView<Real> view;

    CAIRN_KERNEL void operator()(Team& team) const {
        if (view.counts->overflowed) return;
        Colouring(view.problem.graph)(team);
        const int rows = LayOutBlocks(view.problem.graph)(team);
        // Later launches take their sizes from these counts.
        if (view.fits(team, &Room::rows, rows))
            return team.start(0, 1, [&](int) { view.counts->lists.bodies = view.setting->bodies; });
        team.start(0, 1, [&](int) {
            view.counts->graph.blocks = view.counts->graph.groups = 0;
            view.counts->islands.jobs = {};
        });
    }
};

}  // namespace

template <class Real>
void colour_constraints(Device& device, const StepView<Real>& view) {
    run(device, std::max(view.room.joints + view.room.manifolds, view.room.bodies), ColourAndLayOut<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(colour_constraints);

}  // namespace cairn
