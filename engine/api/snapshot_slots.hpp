// Slots in a snapshot. Those that are not in use take next to no room: what is left of them is stored as runs, and the
// columns leave their rows out.
#pragma once

#include "api/archive.hpp"
#include "api/slots.hpp"
#include "compute/device.hpp"
#include "compute/range.hpp"
#include "world/storage.hpp"

namespace cairn {

/// Writes or reads a list of at most `most` numbers, as runs in which each differs from the last by the same amount.
template <class Number>
void transfer_as_runs(Archive& archive, CowArray<Number>& numbers, int most) {
    const auto at = [&](int i) -> std::uint32_t { return i < 0 ? 0 : numbers[i]; };
    std::uint32_t count = numbers.size();
    archive.compact(count);
    Archive::require(count <= std::uint32_t(most));
    for (int first = 0; first < int(count);) {
        std::uint32_t length = 1;
        std::int32_t stride = 0;
        if (!archive.reads()) {
            stride = std::int32_t(at(first) - at(first - 1));
            for (int i = first + 1; i < int(count) && std::int32_t(at(i) - at(i - 1)) == stride; ++i) ++length;
        }
        archive.compact(length);
        archive.compact(stride);
        Archive::require(length > 0 && length <= count - first);
        for (const int end = first + int(length); first < end; ++first) {
            if (archive.reads()) numbers.push_back(Number(at(first - 1) + std::uint32_t(stride)));
        }
    }
}

/// pass(record) writes or reads one record. There may be up to `most` slots.
template <class Record, class Pass>
void transfer_slots(Archive& archive, Slots<Record>& slots, int most, Pass& pass) {
    // Slots that have been dropped from the end keep their generations, so that their handles stay stale.
    transfer_as_runs(archive, slots.generations, most);
    std::uint32_t count = slots.size();
    archive.compact(count);
    Archive::require(count <= std::uint32_t(slots.generations.size()));
    transfer_as_runs(archive, slots.free, int(count));
    transfer_as_runs(archive, slots.retired, int(count));
    if (archive.reads()) slots.records = CowArray<Record>(int(count));
    for (int slot = 0; slot < int(count); ++slot) {
        if (!slots.is_live(slot)) continue;
        Record record = slots[slot];
        pass(record);
        if (archive.reads()) slots.edit(slot) = std::move(record);
    }
}

/// Checks that the free and the retired slots are just those that are not in use.
template <class Record>
void check_slots(const Slots<Record>& slots) {
    std::vector<bool> is_listed(slots.size());
    for (const CowArray<int>* list : {&slots.free, &slots.retired}) {
        for (int place = 0; place < list->size(); ++place) {
            const int slot = (*list)[place];
            Archive::require(slot >= 0 && slot < slots.size() && !is_listed[slot]);
            is_listed[slot] = true;
        }
    }
    for (int slot = 0; slot < slots.generations.size(); ++slot)
        Archive::require(slots.is_live(slot) == (slot < slots.size() && !is_listed[slot]));
}

/// The rows that a snapshot stores of a column. If it has one for each slot, those of free slots are left out, but for
/// the lowest, which stands for them all. A retired slot keeps its row, since the last step's pairs may name it.
class StoredRows {
public:
    StoredRows(int slots, const CowArray<int>& free);

    [[nodiscard]] std::size_t slots() const { return slots_; }
    [[nodiscard]] std::size_t count() const { return count_; }

    /// Starts to copy the stored rows of a column in the device's memory to `to`, end to end.
    void pack(const Device& device, const SavedColumn& column, std::byte* to) const;
    /// The whole column, from its stored rows.
    [[nodiscard]] std::vector<std::byte> unpack(std::span<const std::byte> stored, std::size_t item_bytes) const;

private:
    std::size_t slots_, count_ = 0;
    std::vector<Range> runs_;
    int lowest_free_;  // every row before it is stored
};

}  // namespace cairn
