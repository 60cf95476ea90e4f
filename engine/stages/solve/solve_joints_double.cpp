#include "stages/solve/take_substeps.hpp"

namespace cairn {

template void take_substeps<ConstraintSet::ContactsAndJoints>(Device&, const SubstepView<double>&);
template void apply_restitution<ConstraintSet::ContactsAndJoints>(Device&, const RestitutionView<double>&);

}  // namespace cairn
