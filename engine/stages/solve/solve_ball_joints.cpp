#include "stages/solve/take_substeps.hpp"

namespace cairn {

template void take_substeps<ConstraintSet::ContactsAndBallJoints>(Device&, const SubstepView<float>&);
template void take_substeps<ConstraintSet::ContactsAndBallJoints>(Device&, const SubstepView<double>&);

}  // namespace cairn
