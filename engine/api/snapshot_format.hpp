// A snapshot as bytes. docs/snapshot-format.md has the layout, and the rules by which it may change.
#pragma once

#include <deque>

#include "api/records.hpp"
#include "world/simulation.hpp"

namespace cairn {

/// Starts to copy each column to `to`, end to end, and points it at its copy. `to` may be any memory.
void copy_columns(const Device& device, std::span<SavedColumn> columns, std::byte* to);

[[nodiscard]] std::size_t bytes_of(std::span<const SavedColumn> columns);

/// The state's columns may be in the device's memory.
[[nodiscard]] std::vector<std::byte> write_snapshot(const Device& device, Precision precision, Records records,
                                                    SavedState state);

struct ReadSnapshot {
    Precision precision{};
    Records records;
    SavedState state;  // its columns point into the bytes that were read, or into `migrated`
    std::deque<std::vector<std::byte>> migrated;
};

/// What a snapshot is of. That of a batch lies within the bytes of Batch::save.
enum class Saved { World, Batch };

/// Reads this version, and every earlier one.
[[nodiscard]] ReadSnapshot read_snapshot(std::span<const std::byte> bytes, Saved saved = Saved::World);

/// The first bytes of Batch::save.
inline constexpr std::array<char, 8> kBatchMagic{'C', 'A', 'I', 'R', 'N', 'B', 'A', 'T'};

[[nodiscard]] std::uint64_t checksum(std::span<const std::byte> bytes);

}  // namespace cairn
