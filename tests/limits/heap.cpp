#include "heap.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace cairn::test::heap {
namespace {

std::atomic<Failure*> watching;
std::atomic<std::size_t> in_use, peak;

bool is_refused(Use use) {
    Failure* const failure = watching;
    return failure != nullptr && failure->refuses(use);
}

void* allocate(Use use, std::size_t bytes, std::align_val_t alignment = {}) noexcept {
    void* memory = nullptr;
    if (is_refused(use)) return nullptr;
    if (posix_memalign(&memory, std::max(std::size_t(alignment), alignof(std::max_align_t)), bytes) != 0)
        return nullptr;
    peak = std::max(peak.load(), in_use += malloc_usable_size(memory));
    return memory;
}

void* or_throw(void* memory) {
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

void release(void* memory) noexcept {
    in_use -= malloc_usable_size(memory);
    std::free(memory);
}

}  // namespace

bool Failure::refuses(Use use) {
    return (lasts_ && happened()) || (use == use_ && left_-- == 0);
}

Failure::Watch::Watch(Failure* failure) {
    watching = failure;
}

Failure::Watch::~Watch() {
    watching = nullptr;
}

std::size_t bytes_in_use() {
    return in_use;
}

std::size_t take_peak() {
    return peak.exchange(in_use);
}

}  // namespace cairn::test::heap

namespace heap = cairn::test::heap;

// clang-format off
void* operator new(std::size_t bytes) { return heap::or_throw(heap::allocate(heap::Use::Other, bytes)); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {
    return heap::allocate(heap::Use::Other, bytes);
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    return heap::or_throw(heap::allocate(heap::Use::Other, bytes, alignment));
}
void* operator new(std::size_t bytes, std::align_val_t alignment, const std::nothrow_t&) noexcept {
    return heap::allocate(heap::Use::Buffer, bytes, alignment);
}

void operator delete(void* memory) noexcept { heap::release(memory); }
void operator delete(void* memory, std::size_t) noexcept { heap::release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { heap::release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { heap::release(memory); }
// clang-format on

// The linker sends a static Qhull's allocations here. They are not counted, since it frees others the same way.
// NOLINTNEXTLINE(*-reserved-identifier, readability-identifier-naming)
extern "C" void* __wrap_qh_malloc(std::size_t bytes) {
    return heap::is_refused(heap::Use::Other) ? nullptr : std::malloc(bytes);
}
