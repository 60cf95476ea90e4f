// Rollback. Going on from a snapshot gives the same bits.
#ifndef CAIRN_C_SNAPSHOTS_H
#define CAIRN_C_SNAPSHOTS_H

#include <cairn/c/world.h>

/// A world's whole state, kept in the memory of its device. Saving into it again reuses that memory.
typedef struct cairn_snapshot cairn_snapshot;

CAIRN_API cairn_result cairn_snapshot_create(cairn_snapshot** snapshot);
CAIRN_API void cairn_snapshot_destroy(cairn_snapshot* snapshot);
CAIRN_API cairn_result cairn_snapshot_empty(const cairn_snapshot* snapshot, bool* empty);
CAIRN_API cairn_result cairn_snapshot_memory_bytes(const cairn_snapshot* snapshot, size_t* bytes);

CAIRN_API cairn_result cairn_world_save(const cairn_world* world, cairn_snapshot* snapshot);
/// Of a snapshot that this world saved.
CAIRN_API cairn_result cairn_world_restore(cairn_world* world, const cairn_snapshot* snapshot);

/// The state as bytes, with a version and a checksum. Give them to cairn_free.
CAIRN_API cairn_result cairn_world_save_bytes(const cairn_world* world, const uint8_t** bytes, size_t* count);
/// Into any world of the same precision, on any device.
CAIRN_API cairn_result cairn_world_restore_bytes(cairn_world* world, const uint8_t* bytes, size_t count);
CAIRN_API cairn_result cairn_precision_of(const uint8_t* bytes, size_t count, cairn_precision* precision);

/// The same calls give the same hash on every device, at every count of threads, and in C++.
CAIRN_API cairn_result cairn_world_hash(const cairn_world* world, uint64_t* hash);

#endif
