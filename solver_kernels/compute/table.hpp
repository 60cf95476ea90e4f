#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

#include "compute/device.hpp"

namespace cairn {

enum class Lifetime {
    Step,  ///< Written before it is read, within a step. Growth loses it.
    Kept,  ///< Survives growth, and new room is zeros.
    List,  ///< Survives growth, but new room need not be zeros, so the host touches none of it until it is used.
};

/// Device arrays that share a capacity and grow together.
///
/// Kernels see a view: a struct of plain pointers. A table owns the memory behind the pointers that are bound to it,
/// and repoints them when it grows, so a view must outlive its tables. Two bound pointers may be swapped.
class Table {
public:
    /// Kernels index with int, and need headroom to stride past the end.
    static constexpr std::size_t kMaxRows = std::size_t{1} << 30;

    explicit Table(Device& device) : device_(device) {}
    Table(const Table&) = delete;
    Table& operator=(const Table&) = delete;
    ~Table();

    /// Each array has room for one item more than the capacity, for the end of a list of starts.
    template <class... T>
    void bind(Lifetime lifetime, T*&... arrays) {
        static_assert((std::is_trivially_copyable_v<T> && ...));
        (columns_.push_back({static_cast<void*>(&arrays), sizeof(T), lifetime}), ...);
    }

    /// Makes room for `count` items, and for `spare` times as many more if it has to grow. Says whether it grew.
    bool reserve(std::size_t count, double spare = 0);

    [[nodiscard]] int capacity() const { return capacity_; }

private:
    struct Column {
        void* pointer;  // the address of the bound pointer
        std::size_t item_bytes;
        Lifetime lifetime;
        std::size_t bytes = 0;

        [[nodiscard]] std::byte* memory() const;
        void point_at(void* memory) const;
    };

    void grow(Column& column, std::size_t bytes);
    void release(Column& column);

    Device& device_;
    std::vector<Column> columns_;
    int capacity_ = 0;
    bool whole_ = false;  // every column has its memory
};

}  // namespace cairn
