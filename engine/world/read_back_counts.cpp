#include "compute/launch.hpp"
#include "world/stepper.hpp"

namespace cairn {
namespace {

struct ReadBackCounts {
    unsigned char* from;
    unsigned char* to;

    CAIRN_KERNEL void operator()(int byte) const {
        to[byte] = from[byte];
        from[byte] = 0;
    }
};

}  // namespace

void read_back_counts(Device& device, StepCounts* counts, StepCounts* on_host) {
    for_each(device, sizeof(StepCounts),
             ReadBackCounts{reinterpret_cast<unsigned char*>(counts), reinterpret_cast<unsigned char*>(on_host)});
}

}  // namespace cairn
