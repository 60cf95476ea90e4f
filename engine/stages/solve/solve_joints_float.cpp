#include "stages/solve/take_substeps.hpp"

namespace cairn {

template void take_substeps<ConstraintSet::ContactsAndJoints>(Device&, const SubstepView<float>&);
template void apply_restitution<ConstraintSet::ContactsAndJoints>(Device&, const RestitutionView<float>&);

}  // namespace cairn
