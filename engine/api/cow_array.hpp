#pragma once

#include <array>
#include <bitset>
#include <memory>
#include <vector>

#include "world/undo_log.hpp"

namespace cairn {

/// A copy-on-write array: copies share their pages until one is changed, so that a snapshot costs little. Its changes
/// can be undone until they are kept, and it must not be copied before then.
template <class T>
class CowArray {
public:
    CowArray() = default;
    /// Of default items, which share one page.
    explicit CowArray(int size) : pages_((size + kPageSize - 1) / kPageSize, std::make_shared<Page>()), size_(size) {}

    [[nodiscard]] int size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    const T& operator[](int i) const { return item(i); }
    [[nodiscard]] const T& back() const { return item(size_ - 1); }

    /// `i` may be size(), which adds an item.
    T& edit(int i) {
        if (i / kPageSize == std::ssize(pages_)) pages_.push_back(std::make_shared<Page>());
        T& edited = edit_unlogged(i);
        if (i < int(log_.kept_size()) && !is_saved(i)) {
            log_.save(i, edited);
            is_saved(i) = true;
        }
        size_ += i == size_;
        return edited;
    }

    /// For a change that the caller can take back more cheaply than the log. Only the first change of an item can
    /// allocate, so taking it back can't fail.
    T& edit_unlogged(int i) {
        std::shared_ptr<Page>& page = pages_[i / kPageSize];
        if (page.use_count() > 1) page = std::make_shared<Page>(*page);
        return item(i);
    }

    void push_back(T value) { edit(size_) = std::move(value); }
    void pop_back() { --size_; }

    template <class Unwanted>
    void erase_if(const Unwanted& unwanted) {
        int count = 0;
        for (int i = 0; i < size_; ++i) {
            if (unwanted(item(i))) continue;
            if (count < i) edit(count) = item(i);
            ++count;
        }
        size_ = count;
    }

    void keep() noexcept {
        for (const auto& [i, old] : log_.saved()) is_saved(int(i)) = false;
        log_.restart(size_);
    }

    void undo() noexcept {
        for (auto& [i, old] : log_.saved()) item(int(i)) = std::move(old);
        for (int i = int(log_.kept_size()); i < size_; ++i) item(i) = {};
        size_ = int(log_.kept_size());
        keep();
        pages_.erase(pages_.begin() + (size_ + kPageSize - 1) / kPageSize, pages_.end());
    }

private:
    static constexpr int kPageSize = sizeof(T) > 16 ? 64 : 1024;

    struct Page {
        std::bitset<kPageSize> saved;  // in the log
        std::array<T, kPageSize> items;
    };

    [[nodiscard]] T& item(unsigned i) const { return pages_[i / kPageSize]->items[i % kPageSize]; }
    auto is_saved(unsigned i) { return pages_[i / kPageSize]->saved[i % kPageSize]; }

    std::vector<std::shared_ptr<Page>> pages_;
    int size_ = 0;
    UndoLog<T> log_;
};

}  // namespace cairn
