#include "stages/solve/refresh.hpp"

namespace cairn {

template struct RefreshContacts<float>;
template struct RefreshContacts<double>;

}  // namespace cairn
