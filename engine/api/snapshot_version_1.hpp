// The migration from version 1 of the snapshot format, which named nothing. This says what its bytes were.
#pragma once

#include "api/archive.hpp"
#include "api/snapshot_format.hpp"

namespace cairn::version_1 {

/// Tells an archive the members of each record.
void give_layouts(Archive& archive);

/// Names the columns in the bytes that follow the records, and brings them to their present form.
void read_columns(std::span<const std::byte> bytes, ReadSnapshot& snapshot);

}  // namespace cairn::version_1
