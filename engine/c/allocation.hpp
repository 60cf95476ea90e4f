#pragma once

#include <cstddef>

namespace cairn::c {

/// The memory of one result that C gives to cairn_free: a chain of blocks, of which C holds the first.
class Allocation {
public:
    Allocation() = default;
    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;
    ~Allocation();

    /// Filled with zeros.
    template <class T>
    [[nodiscard]] T* add(std::size_t count) {
        return static_cast<T*>(add_bytes(count * sizeof(T)));
    }

    /// Leaves the blocks to the caller.
    void release() noexcept { first_ = nullptr; }

private:
    void* add_bytes(std::size_t bytes);

    void* first_ = nullptr;
};

}  // namespace cairn::c
