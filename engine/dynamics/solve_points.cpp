#include "dynamics/take_substeps.hpp"
#include "world/stages.hpp"

namespace cairn {

template <class Real>
void solve_points(Device& device, const StepView<Real>& view) {
    run_on_groups<TakeSubsteps<Real, Blocks::ContactsAndPoints>>(device, view);
}

CAIRN_INSTANTIATE_STAGE(solve_points);

}  // namespace cairn
