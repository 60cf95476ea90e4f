#include "api/snapshot_format.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <map>

#include "api/body_def.hpp"
#include "api/snapshot_slots.hpp"
#include "api/snapshot_version_1.hpp"
#include "api/snapshot_version_2.hpp"
#include "api/snapshot_version_3.hpp"
#include "api/transfer.hpp"
#include "checks/checks.hpp"

namespace cairn {
namespace {

constexpr std::array<char, 8> kMagic{'C', 'A', 'I', 'R', 'N', 'S', 'N', 'P'};
constexpr std::uint32_t kVersion = 4;
// A few bytes can claim any count of free slots, so a reader needs a limit for shapes too.
constexpr int kMostShapes = 4 * kMaxBodies;

/// A geometry is stored where it is first used, and after that by its number.
class ShapeTransfer {
public:
    explicit ShapeTransfer(Archive& archive) : archive_(archive) {}

    void operator()(ShapeRecord& shape) {
        archive_.record({"Shape", "material users removed"}, shape.material, shape.users, shape.removed);
        archive_.reads() ? read(shape) : write(shape);
    }

private:
    void write(const ShapeRecord& shape) {
        const Geometry& geometry = shape.data->geometry();
        const auto [entry, is_new] = numbers_.try_emplace(&geometry, std::uint32_t(numbers_.size()));
        std::optional<Transform<double>> frame;
        if (shape.data->is_reframed) frame = shape.data->cooked.frame;
        archive_(entry->second, frame);
        if (is_new) archive_(const_cast<Geometry&>(geometry));
    }

    void read(ShapeRecord& shape) {
        std::uint32_t number = 0;
        std::optional<Transform<double>> frame;
        archive_(number, frame);
        Archive::require(number <= read_.size());
        if (number == read_.size()) {
            Geometry geometry;
            archive_(geometry);
            read_.push_back(ShapeData::of(geometry));
        }
        Archive::require(!frame || read_[number]->cooked.is_solid());
        shape.data = frame ? read_[number]->with_frame(*frame) : read_[number];
    }

    Archive& archive_;
    std::map<const Geometry*, std::uint32_t> numbers_;
    std::vector<std::shared_ptr<const ShapeData>> read_;
};

void transfer_all(Archive& archive, Records& records, StateHeader& header, std::uint32_t version) {
    const auto transfer_kind = [&](auto& slots, int most, auto&& pass) {
        version > 3 ? transfer_slots(archive, slots, most, pass) : version_3::read_slots(archive, slots, version, pass);
        if (archive.reads()) check_slots(slots);
    };
    archive(header, records.tag, records.settings);
    transfer_kind(records.shapes, kMostShapes, ShapeTransfer(archive));
    transfer_kind(records.bodies, kMaxBodies, archive);
    transfer_kind(records.joints, kMaxJoints, archive);
}

/// Which rows of each column a snapshot holds.
class ColumnRows {
public:
    explicit ColumnRows(const Records& records)
        : bodies_(records.bodies.size(), records.bodies.free), joints_(records.joints.size(), records.joints.free) {}

    /// Null if it holds them all.
    [[nodiscard]] const StoredRows* of(const SavedColumn& column) const {
        const StoredRows* const rows = column.name.starts_with("body.")    ? &bodies_
                                       : column.name.starts_with("joint.") ? &joints_
                                                                           : nullptr;
        return rows != nullptr && column.rows == rows->slots() && rows->count() < column.rows ? rows : nullptr;
    }

    [[nodiscard]] std::size_t bytes_of(const SavedColumn& column) const {
        return of(column) != nullptr ? of(column)->count() * column.item_bytes : column.bytes();
    }

private:
    StoredRows bodies_, joints_;
};

/// Checks each shape's count of users, and each tree's count of leaves, against the bodies.
void check_bodies(const Records& records, const StateHeader& header, Saved saved) {
    std::vector<int> users(records.shapes.size());
    std::array<int, kTreeKinds> leaves{};
    for (const BodyId handle : records.handles<BodyId>()) {
        const BodyRecord& body = records.bodies[int(handle.index)];
        Archive::require(records.holds(body.def.shape) && records.shapes.has(body.collider) && body.world >= 0 &&
                         body.world < header.worlds);
        ++users[body.def.shape.index];
        ++users[body.collider];
        if (body.def.enabled) ++leaves[tree_of(body.def)];
    }
    // In a batch of copies, the original's bodies are users too.
    for (int shape = 0; shape < records.shapes.size(); ++shape) {
        const int others = records.shapes[shape].users - users[shape];
        Archive::require(others == 0 || (others > 0 && saved == Saved::Batch));
    }
    Archive::require(leaves == header.leaves);
}

/// Checks that each body lists the joints that name it, and no others.
void check_joints(const Records& records) {
    std::vector<std::pair<int, int>> named, listed;
    for (const JointId handle : records.handles<JointId>()) {
        const JointRecord& joint = records.joints[int(handle.index)];
        Archive::require(joint.header.a != joint.header.b);
        for (const int other : joint.geared) Archive::require(other == kFixed || records.joints.has(other));
        for (const int body : {joint.header.a, joint.header.b}) {
            if (body != kFixed) named.emplace_back(body, int(handle.index));
        }
    }
    for (int body = 0; body < records.bodies.size(); ++body) {
        for (const int joint : records.bodies[body].joints) listed.emplace_back(body, joint);
    }
    std::ranges::sort(named);
    std::ranges::sort(listed);
    Archive::require(named == listed);
}

struct Opened {
    Archive archive;
    std::uint32_t version = 0;
    Precision precision{};
};

Opened open(std::span<const std::byte> bytes) {
    std::array<char, 8> magic{};
    std::uint64_t sum = 0;
    if (bytes.size() < sizeof magic + sizeof kVersion + sizeof sum) check::refuse("snapshot", "is too short to be one");
    Opened opened{Archive(bytes.first(bytes.size() - sizeof sum))};
    opened.archive(magic, opened.version);
    if (magic == kBatchMagic) check::refuse("snapshot", "these bytes are a whole batch's; give them to Batch::restore");
    if (magic != kMagic) check::refuse("snapshot", "these bytes are not a Cairn snapshot");
    Archive(bytes.last(sizeof sum))(sum);
    if (sum != checksum(bytes.first(bytes.size() - sizeof sum)))
        check::refuse("snapshot", "has been cut short or altered: its checksum is wrong");
    if (opened.version < 1 || opened.version > kVersion) {
        check::refuse("snapshot", "is of version " + std::to_string(opened.version) + ", and this Cairn reads up to " +
                                      std::to_string(kVersion) + "; upgrade it");
    }
    opened.archive(opened.precision);
    return opened;
}

// In the directory's order, after it.
void write_columns(const Device& device, const Records& records, std::span<const SavedColumn> columns,
                   std::vector<std::byte>& bytes) {
    const ColumnRows rows(records);
    std::size_t place = bytes.size();
    std::size_t end = place;
    for (const SavedColumn& column : columns) end += rows.bytes_of(column);
    bytes.reserve(end + sizeof(std::uint64_t));
    bytes.resize(end);
    for (const SavedColumn& column : columns) {
        const StoredRows* const some = rows.of(column);
        std::byte* const to = bytes.data() + std::exchange(place, place + rows.bytes_of(column));
        some != nullptr ? some->pack(device, column, to) : device.start_copy(to, column.data, column.bytes());
    }
    device.backend().finish();
}

/// The directory, and then the columns. Before version 4 they had all their rows.
void read_columns(Archive& archive, std::uint32_t version, ReadSnapshot& read) {
    const ColumnRows rows(read.records);
    archive(read.state.columns);
    for (SavedColumn& column : read.state.columns) {
        const StoredRows* const some = version > 3 ? rows.of(column) : nullptr;
        const std::size_t count = some != nullptr ? some->count() : column.rows;
        Archive::require(column.item_bytes > 0 && count <= archive.rest().size() / column.item_bytes);
        const std::span<const std::byte> stored = archive.take(count * column.item_bytes);
        column.data = some != nullptr ? read.migrated.emplace_back(some->unpack(stored, column.item_bytes)).data()
                                      : stored.data();
    }
    Archive::require(archive.is_at_end());
}

}  // namespace

std::uint64_t checksum(std::span<const std::byte> bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::size_t bytes_of(std::span<const SavedColumn> columns) {
    std::size_t total = 0;
    for (const SavedColumn& column : columns) total += column.bytes();
    return total;
}

void copy_columns(const Device& device, std::span<SavedColumn> columns, std::byte* to) {
    for (SavedColumn& column : columns) {
        device.start_copy(to, column.data, column.bytes());
        column.data = std::exchange(to, to + column.bytes());
    }
}

std::vector<std::byte> write_snapshot(const Device& device, Precision precision, Records records, SavedState state) {
    std::vector<std::byte> bytes;
    Archive archive(bytes);
    std::array<char, 8> magic = kMagic;
    std::uint32_t version = kVersion;
    archive(magic, version, precision);
    transfer_all(archive, records, state.header, version);
    archive(state.columns);
    write_columns(device, records, state.columns, bytes);
    std::uint64_t sum = checksum(bytes);
    archive(sum);
    return bytes;
}

ReadSnapshot read_snapshot(std::span<const std::byte> bytes, Saved saved) {
    auto [archive, version, precision] = open(bytes);
    ReadSnapshot read;
    read.precision = precision;
    if (version == 1) version_1::give_layouts(archive);
    transfer_all(archive, read.records, read.state.header, version);

    const StateHeader& h = read.state.header;
    Archive::require((h.worlds == 1 || (h.worlds > 1 && saved == Saved::Batch)) &&
                     h.bodies == read.records.bodies.size() && h.joints == read.records.joints.size() &&
                     std::min({h.lists.bodies, h.lists.pairs, h.lists.manifolds}) >= 0 && h.lists.bodies <= h.bodies);
    check_bodies(read.records, h, saved);
    check_joints(read.records);
    version == 1 ? version_1::read_columns(archive.rest(), read) : read_columns(archive, version, read);
    if (version <= 2) version_2::renumber_height_field_triangles(read);
    return read;
}

Precision precision_of(std::span<const std::byte> snapshot) {
    return open(snapshot).precision;
}

}  // namespace cairn
