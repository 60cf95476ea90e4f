#include "api/snapshot_slots.hpp"

#include <algorithm>

namespace cairn {

StoredRows::StoredRows(int slots, const CowArray<int>& free) : slots_(slots), lowest_free_(slots) {
    std::vector<bool> is_free(slots);
    for (int place = 0; place < free.size(); ++place) {
        is_free[free[place]] = true;
        lowest_free_ = std::min(lowest_free_, free[place]);
    }
    for (int slot = 0; slot < slots; ++slot) {
        if (is_free[slot] && slot != lowest_free_) continue;
        if (runs_.empty() || runs_.back().end < slot) runs_.push_back({slot, slot});
        ++runs_.back().end;
        ++count_;
    }
}

void StoredRows::pack(const Device& device, const SavedColumn& column, std::byte* to) const {
    // Each copy from a GPU takes some microseconds, so many runs are picked out of one copy of the whole column.
    constexpr std::size_t kMostCopies = 8;
    const bool is_staged = device.is_cuda() && runs_.size() > kMostCopies;
    const std::vector<std::byte> staged = device.download(column.data, is_staged ? column.bytes() : 0);
    for (const Range run : runs_) {
        const std::size_t first = run.begin * column.item_bytes;
        const std::size_t bytes = run.size() * column.item_bytes;
        is_staged ? void(std::copy_n(&staged[first], bytes, to)) : device.start_copy(to, column.data + first, bytes);
        to += bytes;
    }
}

std::vector<std::byte> StoredRows::unpack(std::span<const std::byte> stored, std::size_t item_bytes) const {
    std::vector<std::byte> all;
    all.reserve(slots_ * item_bytes);
    const std::byte* const free_row = stored.data() + lowest_free_ * item_bytes;
    const auto add_free_rows_up_to = [&](std::size_t slot) {
        while (all.size() < slot * item_bytes) all.insert(all.end(), free_row, free_row + item_bytes);
    };
    const std::byte* next = stored.data();
    for (const Range run : runs_) {
        add_free_rows_up_to(run.begin);
        all.insert(all.end(), next, next + run.size() * item_bytes);
        next += run.size() * item_bytes;
    }
    add_free_rows_up_to(slots_);
    return all;
}

}  // namespace cairn
