#include "compute/launch.hpp"
#include "world/stages.hpp"

namespace cairn {
namespace {

struct HandOverCounts {
    unsigned char* from;
    unsigned char* to;

    CAIRN_KERNEL void operator()(int byte) const {
        to[byte] = from[byte];
        from[byte] = 0;
    }
};

}  // namespace

void hand_over_counts(Device& device, StepCounts* counts, StepCounts* on_host) {
    for_each(device, sizeof(StepCounts),
             HandOverCounts{reinterpret_cast<unsigned char*>(counts), reinterpret_cast<unsigned char*>(on_host)});
}

}  // namespace cairn
