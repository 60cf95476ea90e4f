#pragma once

#include <cairn/scene.hpp>
#include <cairn/version.hpp>

#include "records/block_file.hpp"

namespace cairn::tool {

/// A run's scene and settings, and how far it has got. It is stored in the first blocks of a snapshot or a recording.
struct RunInfo {
    static constexpr std::size_t kBlocks = 2;

    Scene scene;  ///< As it was before the first step.
    Precision precision = Precision::Float;
    int simulation_version = kSimulationVersion;
    std::int64_t step = 0;  ///< Steps taken so far. In a recording, by its first frame.
    int steps_left = 0;     ///< Steps that the run still had to take at that point.
};

void write_run_info(BlockWriter& file, const RunInfo& info);
[[nodiscard]] RunInfo read_run_info(BlockReader& file, const std::filesystem::path& path);

}  // namespace cairn::tool
