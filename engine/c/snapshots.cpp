#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

struct cairn_snapshot : Snapshot {};

cairn_result cairn_snapshot_create(cairn_snapshot** snapshot) {
    return give_owned("snapshot", snapshot, [&] { return new cairn_snapshot; });
}

void cairn_snapshot_destroy(cairn_snapshot* snapshot) {
    delete snapshot;
}

cairn_result cairn_snapshot_empty(const cairn_snapshot* snapshot, bool* empty) {
    return give("empty", empty, [&] { return required("snapshot", snapshot).empty(); });
}

cairn_result cairn_snapshot_memory_bytes(const cairn_snapshot* snapshot, size_t* bytes) {
    return give("bytes", bytes, [&] { return required("snapshot", snapshot).memory_bytes(); });
}

cairn_result cairn_world_save(const cairn_world* world, cairn_snapshot* snapshot) {
    return guarded([&] { of(world).save(required("snapshot", snapshot)); });
}

cairn_result cairn_world_restore(cairn_world* world, const cairn_snapshot* snapshot) {
    return guarded([&] { of(world).restore(required("snapshot", snapshot)); });
}

cairn_result cairn_world_save_bytes(const cairn_world* world, const uint8_t** bytes, size_t* count) {
    return give_view("bytes", bytes, count, [&] {
        const std::vector<std::byte> saved = of(world).save();
        Allocation allocation;
        const std::span copy(allocation.add<std::byte>(saved.size()), saved.size());
        std::copy(saved.begin(), saved.end(), copy.begin());
        allocation.release();
        return copy;
    });
}

cairn_result cairn_world_restore_bytes(cairn_world* world, const uint8_t* bytes, size_t count) {
    return guarded([&] { of(world).restore(std::span(in_place<const std::byte>("bytes", bytes, count), count)); });
}

cairn_result cairn_precision_of(const uint8_t* bytes, size_t count, cairn_precision* precision) {
    return give("precision", precision,
                [&] { return precision_of(std::span(in_place<const std::byte>("bytes", bytes, count), count)); });
}

cairn_result cairn_world_hash(const cairn_world* world, uint64_t* hash) {
    return give("hash", hash, [&] { return of(world).hash(); });
}
