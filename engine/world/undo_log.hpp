#pragma once

#include <span>
#include <utility>
#include <vector>

namespace cairn {

/// What an array's items were before they were overwritten, so that it can go back to how it was last kept. Items that
/// have been added since need no entry. Going back takes no memory.
template <class T>
class UndoLog {
public:
    using Entry = std::pair<std::size_t, T>;

    [[nodiscard]] std::size_t kept_size() const { return kept_size_; }
    [[nodiscard]] std::span<Entry> saved() { return saved_; }

    /// Call this before the item changes.
    void save(std::size_t index, const T& item) {
        if (index < kept_size_) saved_.emplace_back(index, item);
    }

    /// Keeps the array as it is now. The log holds on to its memory: growing it anew doubles the time of a bulk edit.
    void restart(std::size_t size) noexcept {
        kept_size_ = size;
        saved_.clear();
    }

    /// The vector may have grown, but not shrunk.
    void undo(std::vector<T>& items) noexcept {
        for (auto entry = saved_.rbegin(); entry != saved_.rend(); ++entry)
            items[entry->first] = std::move(entry->second);
        items.erase(items.begin() + kept_size_, items.end());
        restart(kept_size_);
    }

private:
    std::vector<Entry> saved_;
    std::size_t kept_size_ = 0;
};

}  // namespace cairn
