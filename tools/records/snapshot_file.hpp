// A world's whole state, with the scene that names its parts and gives its time step.
#pragma once

#include "records/origin.hpp"

namespace cairn::tool {

struct SnapshotFile {
    Origin origin;
    std::string state;  ///< The bytes of World::save.
};

/// It goes by the contents. The bare bytes of World::save count too, and come with an empty scene.
[[nodiscard]] bool is_snapshot(const std::filesystem::path& path);
[[nodiscard]] SnapshotFile read_snapshot_file(const std::filesystem::path& path);
void write_snapshot_file(std::ostream& out, const Origin& origin, const World& world);

}  // namespace cairn::tool
