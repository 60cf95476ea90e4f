#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

const char* cairn_version() {
    return CAIRN_VERSION;
}

int32_t cairn_simulation_version() {
    return kSimulationVersion;
}

cairn_result cairn_rotation_about(cairn_vec3 axis, double angle, cairn_quat* rotation) {
    return give("rotation", rotation, [&] { return rotation_about(read<Vec3>("axis", axis), angle); });
}

cairn_result cairn_slerp(cairn_quat from, cairn_quat to, double share, cairn_quat* rotation) {
    return give("rotation", rotation, [&] { return slerp(read<Quat>("from", from), read<Quat>("to", to), share); });
}
