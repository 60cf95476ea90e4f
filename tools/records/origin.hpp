#pragma once

#include <cairn/scene.hpp>
#include <cairn/version.hpp>

#include "records/block_file.hpp"

namespace cairn::tool {

/// What a snapshot or a recording was made from. It fills the first blocks of either.
struct Origin {
    static constexpr std::size_t kBlocks = 2;

    Scene scene;  ///< As it was before the first step.
    Precision precision = Precision::Float;
    int simulation_version = kSimulationVersion;
    std::int64_t step = 0;  ///< How many had been taken at the snapshot, or at the recording's first frame.
    int steps_left = 0;     ///< Of the run that was under way then.
};

void write_origin(BlockWriter& file, const Origin& origin);
[[nodiscard]] Origin read_origin(BlockReader& file, const std::filesystem::path& path);

}  // namespace cairn::tool
