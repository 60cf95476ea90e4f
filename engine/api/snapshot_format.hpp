// A snapshot as bytes: "CAIRNSNP", a version, the records, the device's arrays, and an XXH3 checksum of all that.
#pragma once

#include "api/records.hpp"
#include "world/storage.hpp"

namespace cairn {

/// Calls fill(state) with room for the device's arrays.
[[nodiscard]] std::vector<std::byte> write_snapshot(Precision precision, const Records& records,
                                                    const StateHeader& header, std::size_t state_bytes,
                                                    const std::function<void(std::byte*)>& fill);

struct ReadSnapshot {
    Precision precision{};
    Records records;
    StateHeader header{};
    std::span<const std::byte> state;
};

[[nodiscard]] ReadSnapshot read_snapshot(std::span<const std::byte> bytes);

}  // namespace cairn
