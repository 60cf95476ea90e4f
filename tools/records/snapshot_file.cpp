#include "records/snapshot_file.hpp"

#include <cairn/error.hpp>
#include <cairn/input_file.hpp>

namespace cairn::tool {
namespace {

constexpr FileKind kSnapshot{"CAIRNSAV", "snapshot", 1};
constexpr std::string_view kWorldSaveMagic = "CAIRNSNP";

SnapshotFile read_world_save(const std::filesystem::path& path) {
    SnapshotFile snapshot{.info = {.scene = {.name = path.stem().string(), .file = path.string()}},
                          .state = file_contents(path)};
    try {
        snapshot.info.precision = precision_of(std::as_bytes(std::span(snapshot.state)));
    } catch (const Error& error) {
        refuse_file(path.string(), error.what());
    }
    return snapshot;
}

}  // namespace

bool is_snapshot(const std::filesystem::path& path) {
    return file_starts_with(path, kSnapshot.magic) || file_starts_with(path, kWorldSaveMagic);
}

SnapshotFile read_snapshot_file(const std::filesystem::path& path) {
    if (file_starts_with(path, kWorldSaveMagic)) return read_world_save(path);
    BlockReader file(path, kSnapshot);
    return {read_run_info(file, path), file.read(RunInfo::kBlocks)};
}

void write_snapshot_file(std::ostream& out, const RunInfo& info, const World& world) {
    BlockWriter file(out, kSnapshot);
    write_run_info(file, info);
    const std::vector<std::byte> state = world.save();
    file.add({reinterpret_cast<const char*>(state.data()), state.size()});
    file.finish();
}

}  // namespace cairn::tool
