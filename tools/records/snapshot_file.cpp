#include "records/snapshot_file.hpp"

#include <cairn/error.hpp>
#include <cairn/input_file.hpp>

namespace cairn::tool {
namespace {

constexpr FileKind kSnapshot{"CAIRNSAV", "snapshot", 1};
constexpr std::string_view kBareMagic = "CAIRNSNP";

SnapshotFile read_bare(const std::filesystem::path& path) {
    SnapshotFile snapshot{.origin = {.scene = {.name = path.stem().string(), .file = path.string()}},
                          .state = file_contents(path)};
    try {
        snapshot.origin.precision = precision_of(std::as_bytes(std::span(snapshot.state)));
    } catch (const Error& error) {
        refuse_file(path.string(), error.what());
    }
    return snapshot;
}

}  // namespace

bool is_snapshot(const std::filesystem::path& path) {
    return file_starts_with(path, kSnapshot.magic) || file_starts_with(path, kBareMagic);
}

SnapshotFile read_snapshot_file(const std::filesystem::path& path) {
    if (file_starts_with(path, kBareMagic)) return read_bare(path);
    BlockReader file(path, kSnapshot);
    return {read_origin(file, path), file.read(Origin::kBlocks)};
}

void write_snapshot_file(std::ostream& out, const Origin& origin, const World& world) {
    BlockWriter file(out, kSnapshot);
    write_origin(file, origin);
    const std::vector<std::byte> state = world.save();
    file.add({reinterpret_cast<const char*>(state.data()), state.size()});
    file.finish();
}

}  // namespace cairn::tool
