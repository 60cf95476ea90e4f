#include "dynamics/take_substeps.hpp"
#include "world/stages.hpp"

namespace cairn {

template <class Real>
void solve_contacts(Device& device, const StepView<Real>& view) {
    run_on_groups<TakeSubsteps<Real, Blocks::Contacts>>(device, view);
}

CAIRN_INSTANTIATE_STAGE(solve_contacts);

}  // namespace cairn
