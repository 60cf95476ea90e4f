#include "batch/ranks.hpp"

#include <algorithm>
#include <cairn/number_parsing.hpp>
#include <cstdlib>
#include <sstream>

namespace cairn::tool {
namespace {

int count_from(const char* variable, int least) {
    const char* text = std::getenv(variable);
    return std::max(parse_integer<int>(text != nullptr ? text : "").value_or(least), least);
}

}  // namespace

Launch launch_of_process() {
    return {.ranks = count_from("OMPI_COMM_WORLD_SIZE", 1),
            .local_rank = count_from("OMPI_COMM_WORLD_LOCAL_RANK", 0),
            .local_ranks = count_from("OMPI_COMM_WORLD_LOCAL_SIZE", 1)};
}

std::string gpu_of_rank(int local_rank, int gpus, const std::optional<std::string>& visible) {
    const int place = local_rank % gpus;
    if (!visible) return std::to_string(place);
    std::istringstream list(*visible);
    std::string name;
    for (int i = 0; i <= place; ++i) std::getline(list, name, ',');
    return name;
}

}  // namespace cairn::tool
