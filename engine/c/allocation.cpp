#include "allocation.hpp"

#include <cairn/cairn.h>

#include <cstdlib>
#include <new>
#include <utility>

namespace cairn::c {
namespace {

/// Comes just before the bytes of a block.
struct alignas(std::max_align_t) BlockHeader {
    void* next;
};

BlockHeader* header_of(const void* block) {
    return static_cast<BlockHeader*>(const_cast<void*>(block)) - 1;
}

}  // namespace

Allocation::~Allocation() {
    cairn_free(first_);
}

void* Allocation::add_bytes(std::size_t bytes) {
    auto* const header = static_cast<BlockHeader*>(std::calloc(1, sizeof(BlockHeader) + bytes));
    if (header == nullptr) throw std::bad_alloc();
    void* const block = header + 1;
    if (first_ == nullptr) return first_ = block;
    header->next = std::exchange(header_of(first_)->next, block);
    return block;
}

}  // namespace cairn::c

void cairn_free(const void* result) {
    while (result != nullptr) {
        cairn::c::BlockHeader* const header = cairn::c::header_of(result);
        result = header->next;
        std::free(header);
    }
}
