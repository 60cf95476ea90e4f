// What a launcher such as mpirun tells a process through its environment.
#pragma once

#include <optional>
#include <string>

namespace cairn::tool {

struct Launch {
    int ranks = 1;
    int local_rank = 0, local_ranks = 1;  ///< Among those on this machine.
};

/// From the variables that Open MPI sets.
[[nodiscard]] Launch launch_of_process();

/// The CUDA_VISIBLE_DEVICES that leaves a rank one GPU, of the `gpus` that it sees through `visible`. Ranks beyond that
/// count start again from the first.
[[nodiscard]] std::string gpu_of_rank(int local_rank, int gpus, const std::optional<std::string>& visible);

}  // namespace cairn::tool
