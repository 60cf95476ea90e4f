#include "compute/table.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "cairn/error.hpp"

namespace cairn {

std::byte* Table::Column::memory() const {
    std::byte* memory = nullptr;
    std::memcpy(&memory, pointer, sizeof memory);
    return memory;
}

void Table::Column::point_at(void* memory) const {
    std::memcpy(pointer, &memory, sizeof memory);
}

Table::~Table() {
    for (Column& column : columns_) release(column);
}

bool Table::reserve(std::size_t count, double spare) {
    if (whole_ && count <= static_cast<std::size_t>(capacity_)) return false;
    if (count > kMaxRows) {
        throw Error(Error::Kind::OutOfMemory, "a buffer would need " + std::to_string(count) + " items; the limit is " +
                                                  std::to_string(kMaxRows));
    }
    const auto wanted = count + static_cast<std::size_t>(static_cast<double>(count) * spare);
    const std::size_t capacity = std::clamp(wanted, static_cast<std::size_t>(capacity_), kMaxRows);
    whole_ = false;
    for (Column& column : columns_) grow(column, (capacity + 1) * column.item_bytes);
    capacity_ = static_cast<int>(capacity);
    whole_ = true;
    return true;
}

void Table::grow(Column& column, std::size_t bytes) {
    if (bytes <= column.bytes) return;
    if (column.lifetime == Lifetime::Step) release(column);
    auto* memory = static_cast<std::byte*>(device_.allocate(bytes));
    if (column.lifetime != Lifetime::Step) {
        device_.copy(memory, column.memory(), column.bytes);
        if (column.lifetime != Lifetime::List || device_.is_cuda())
            device_.backend().fill(memory + column.bytes, 0, bytes - column.bytes);
        release(column);
    }
    column.point_at(memory);
    column.bytes = bytes;
}

void Table::release(Column& column) {
    if (column.bytes > 0) device_.release(column.memory(), column.bytes);
    column.point_at(nullptr);
    column.bytes = 0;
}

}  // namespace cairn
