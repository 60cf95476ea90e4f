// A world's whole state, with the scene that names its parts and gives its time step.
#pragma once

#include "records/run_info.hpp"

namespace cairn::tool {

struct SnapshotFile {
    RunInfo info;
    std::string state;  ///< The bytes of World::save.
};

/// Decides by the file's first bytes, not by its name. A file of just the bytes of World::save is a snapshot too, and
/// is read with an empty scene.
[[nodiscard]] bool is_snapshot(const std::filesystem::path& path);
[[nodiscard]] SnapshotFile read_snapshot_file(const std::filesystem::path& path);
void write_snapshot_file(std::ostream& out, const RunInfo& info, const World& world);

}  // namespace cairn::tool
