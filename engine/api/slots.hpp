#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace cairn {

/// An array whose copies share their pages until one is changed, so that a snapshot costs little.
template <class T>
class Pages {
public:
    [[nodiscard]] int size() const { return size_; }
    const T& operator[](int i) const { return (*pages_[i / kPageSize])[i % kPageSize]; }

    /// `i` may be size(), which adds an item.
    T& edit(int i) {
        if (i / kPageSize == static_cast<int>(pages_.size())) pages_.push_back(std::make_shared<Page>());
        std::shared_ptr<Page>& page = pages_[i / kPageSize];
        if (page.use_count() > 1) page = std::make_shared<Page>(*page);
        size_ += i == size_;
        return (*page)[i % kPageSize];
    }

    void pop_back() { --size_; }

private:
    static constexpr int kPageSize = sizeof(T) > 16 ? 64 : 1024;
    using Page = std::array<T, kPageSize>;

    std::vector<std::shared_ptr<Page>> pages_;
    int size_ = 0;
};

/// Records that come and go. A slot's generation is odd while it is in use.
template <class Record>
struct Slots {
    Pages<Record> records;
    Pages<std::uint32_t> generations;
    std::vector<int> free;
    std::vector<int> retired;  // not yet free, since the next step may name them

    [[nodiscard]] int size() const { return records.size(); }
    [[nodiscard]] int live() const { return size() - static_cast<int>(free.size() + retired.size()); }
    [[nodiscard]] bool is_live(int slot) const { return generations[slot] % 2 == 1; }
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

    void remove(int slot) {
        retired.push_back(slot);
        records.edit(slot) = {};
        ++generations.edit(slot);
    }

    /// Undoes a removal, while the slot is still retired.
    void revive(int slot) {
        retired.erase(std::find(retired.rbegin(), retired.rend(), slot).base() - 1);
        --generations.edit(slot);
    }

    /// Drops the unused slots at the end, down to `least`. Their generations stay, so their handles stay stale.
    void drop_trailing(int least) {
        if (size() == least || is_live(size() - 1)) return;
        while (size() > least && !is_live(size() - 1)) records.pop_back();
        for (std::vector<int>* list : {&free, &retired}) std::erase_if(*list, [&](int slot) { return slot >= size(); });
    }

    void free_retired() {
        free.insert(free.end(), retired.rbegin(), retired.rend());
        retired.clear();
    }
};

}  // namespace cairn
