#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>
#include <vector>

/// An altered snapshot with its checksum put right, so that the reader must look further.
inline std::vector<std::byte> sealed(std::vector<std::byte> bytes) {
    if (bytes.size() < sizeof(XXH64_hash_t)) return bytes;
    const std::size_t size = bytes.size() - sizeof(XXH64_hash_t);
    const XXH64_hash_t sum = XXH3_64bits(bytes.data(), size);
    std::memcpy(bytes.data() + size, &sum, sizeof sum);
    return bytes;
}
