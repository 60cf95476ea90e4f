#pragma once

#include <cstdint>

#include "api/cow_array.hpp"

namespace cairn {

/// Records that come and go. A slot's generation is odd while it is in use. Changes can be undone until they are kept.
template <class Record>
struct Slots {
    CowArray<Record> records;
    CowArray<std::uint32_t> generations;
    CowArray<int> free;
    CowArray<int> retired;  // removed but not yet free, since the next step's events may name them

    [[nodiscard]] int size() const { return records.size(); }
    [[nodiscard]] int live() const { return size() - free.size() - retired.size(); }
    [[nodiscard]] bool is_live(int slot) const { return generations[slot] % 2 == 1; }
    /// The same for a number that may be no slot's.
    [[nodiscard]] bool has(int slot) const { return slot >= 0 && slot < size() && is_live(slot); }
    /// The generation that it has, or last had while in use.
    [[nodiscard]] std::uint32_t last_generation(int slot) const { return (generations[slot] - 1) | 1; }
    const Record& operator[](int slot) const { return records[slot]; }
    Record& edit(int slot) { return records.edit(slot); }

    int add(Record record) {
        const int slot = free.empty() ? size() : free.back();
        records.edit(slot) = std::move(record);
        ++generations.edit(slot);
        if (!free.empty()) free.pop_back();
        return slot;
    }

    /// The record stays as it is until the slot is used again.
    void retire(int slot) {
        retired.push_back(slot);
        ++generations.edit(slot);
    }

    void remove(int slot) {
        retire(slot);
        records.edit(slot) = {};
    }

    /// Takes back a removal, while the slot is still retired.
    void revive(int slot) {
        int place = retired.size() - 1;
        while (retired[place] != slot) --place;
        retired.edit(place) = retired.back();
        retired.pop_back();
        --generations.edit(slot);
    }

    /// Drops the unused slots at the end, down to `least`. Their generations stay, so their handles stay stale.
    void drop_trailing(int least) {
        if (size() == least || is_live(size() - 1)) return;
        while (size() > least && !is_live(size() - 1)) records.pop_back();
        for (CowArray<int>* list : {&free, &retired}) list->erase_if([&](int slot) { return slot >= size(); });
    }

    void free_retired() {
        for (; !retired.empty(); retired.pop_back()) free.push_back(retired.back());
    }

    void keep() noexcept {
        records.keep();
        generations.keep();
        free.keep();
        retired.keep();
    }

    void undo() noexcept {
        records.undo();
        generations.undo();
        free.undo();
        retired.undo();
    }
};

}  // namespace cairn
