#include "stages/solve/take_substeps.hpp"

namespace cairn {

template void take_substeps<ConstraintSet::Contacts>(Device&, const SubstepView<float>&);
template void apply_restitution<ConstraintSet::Contacts>(Device&, const RestitutionView<float>&);

}  // namespace cairn
