#include "api/snapshot_format.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <map>

#include "api/body_def.hpp"
#include "api/transfer.hpp"

namespace cairn {
namespace {

constexpr std::array<char, 8> kMagic{'C', 'A', 'I', 'R', 'N', 'S', 'N', 'P'};
constexpr std::uint32_t kVersion = 1;

std::uint64_t checksum(std::span<const std::byte> bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

/// A geometry is stored where it is first used, and after that by its number.
class ShapeTransfer {
public:
    explicit ShapeTransfer(Archive& archive) : archive_(archive) {}

    void operator()(ShapeRecord& shape) {
        archive_(shape.material, shape.users, shape.removed);
        archive_.reads() ? read(shape) : write(shape);
    }

private:
    void write(const ShapeRecord& shape) {
        const auto [entry, is_new] = numbers_.try_emplace(shape.data->source.get(), std::uint32_t(numbers_.size()));
        std::optional<Transform<double>> frame;
        if (shape.data->is_reframed) frame = shape.data->cooked.frame;
        archive_(entry->second, frame);
        if (is_new) archive_(const_cast<Geometry&>(*shape.data->source));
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

template <class Record, class Pass>
void transfer_slots(Archive& archive, Slots<Record>& slots, Pass&& pass) {
    const std::size_t count = archive.length(slots.size());
    for (int slot = 0; std::size_t(slot) < count; ++slot) {
        std::uint32_t generation = archive.reads() ? 0 : slots.generations[slot];
        Record record = archive.reads() ? Record{} : slots[slot];
        archive(generation);
        if (generation % 2 == 1) pass(record);
        if (!archive.reads()) continue;
        slots.generations.edit(slot) = generation;
        slots.edit(slot) = std::move(record);
    }
    for (CowArray<int>* list : {&slots.free, &slots.retired}) {
        const std::size_t length = archive.length(list->size());
        for (int place = 0; std::size_t(place) < length; ++place) {
            int slot = archive.reads() ? 0 : (*list)[place];
            archive(slot);
            Archive::require(slot >= 0 && slot < slots.size() && !slots.is_live(slot));
            if (archive.reads()) list->push_back(slot);
        }
    }
}

void transfer_all(Archive& archive, Records& records, StateHeader& header) {
    archive(header, records.tag, records.settings);
    transfer_slots(archive, records.shapes, ShapeTransfer(archive));
    transfer_slots(archive, records.bodies, archive);
    transfer_slots(archive, records.joints, archive);
}

/// Each shape counts its users, and each tree its bodies.
void check_bodies(const Records& records, const StateHeader& header) {
    std::vector<int> users(records.shapes.size());
    std::array<int, kTreeKinds> leaves{};
    for (const BodyId handle : records.handles<BodyId>()) {
        const BodyRecord& body = records.bodies[int(handle.index)];
        Archive::require(records.holds(body.def.shape) && records.shapes.has(body.collider) && body.world == 0);
        ++users[body.def.shape.index];
        ++users[body.collider];
        ++leaves[tree_of(body.def)];
    }
    for (int shape = 0; shape < records.shapes.size(); ++shape)
        Archive::require(records.shapes[shape].users == users[shape]);
    Archive::require(leaves == header.leaves);
}

/// Each body lists the joints that name it, and no others.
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
    Precision precision{};
};

Opened open(std::span<const std::byte> bytes) {
    std::array<char, 8> magic{};
    std::uint32_t version = 0;
    std::uint64_t sum = 0;
    if (bytes.size() < sizeof magic + sizeof version + sizeof sum) check::refuse("snapshot", "is too short to be one");
    Opened opened{Archive(bytes.first(bytes.size() - sizeof sum))};
    opened.archive(magic, version);
    if (magic != kMagic) check::refuse("snapshot", "these bytes are not a Cairn snapshot");
    Archive(bytes.last(sizeof sum))(sum);
    if (sum != checksum(bytes.first(bytes.size() - sizeof sum)))
        check::refuse("snapshot", "has been cut short or altered: its checksum is wrong");
    if (version != kVersion) {
        check::refuse("snapshot", "is of version " + std::to_string(version) + ", and this Cairn reads up to " +
                                      std::to_string(kVersion) + "; upgrade it");
    }
    opened.archive(opened.precision);
    Archive::require(opened.precision == Precision::Float || opened.precision == Precision::Double);
    return opened;
}

}  // namespace

std::vector<std::byte> write_snapshot(Precision precision, const Records& records, const StateHeader& header,
                                      std::size_t state_bytes, const std::function<void(std::byte*)>& fill) {
    std::vector<std::byte> bytes;
    Archive archive(bytes);
    std::array<char, 8> magic = kMagic;
    std::uint32_t version = kVersion;
    Records own_records = records;
    StateHeader own_header = header;
    archive(magic, version, precision);
    transfer_all(archive, own_records, own_header);
    bytes.reserve(bytes.size() + state_bytes + sizeof(std::uint64_t));
    bytes.resize(bytes.size() + state_bytes);
    fill(bytes.data() + bytes.size() - state_bytes);
    std::uint64_t sum = checksum(bytes);
    archive(sum);
    return bytes;
}

ReadSnapshot read_snapshot(std::span<const std::byte> bytes) {
    Opened opened = open(bytes);
    ReadSnapshot read;
    read.precision = opened.precision;
    transfer_all(opened.archive, read.records, read.header);
    const StateHeader& h = read.header;
    Archive::require(h.worlds == 1 && h.bodies == read.records.bodies.size() &&
                     h.joints == read.records.joints.size() &&
                     std::min({h.lists.bodies, h.lists.pairs, h.lists.manifolds}) >= 0 && h.lists.bodies <= h.bodies);
    check_bodies(read.records, h);
    check_joints(read.records);
    read.state = opened.archive.rest();
    return read;
}

Precision precision_of(std::span<const std::byte> snapshot) {
    return open(snapshot).precision;
}

}  // namespace cairn
