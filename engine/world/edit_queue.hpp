#pragma once

#include <algorithm>
#include <vector>

#include "compute/table.hpp"
#include "world/edits.hpp"

namespace cairn {

/// New bodies or joints that wait on the host until the next step.
template <class Item>
class EditQueue {
public:
    explicit EditQueue(Device& device) : device_(device), table_(device) { table_.bind(Lifetime::Step, staged_); }

    void add(const Item& item) { waiting_.push_back(item); }

    /// How many are on the device. Those that wait come after them.
    [[nodiscard]] int sent() const { return sent_; }
    [[nodiscard]] int count() const { return sent_ + static_cast<int>(waiting_.size()); }
    [[nodiscard]] const Item& waiting(int index) const { return waiting_[index - sent_]; }

    /// Says whether there were any to send.
    template <class Real>
    bool send(const StepView<Real>& view) {
        if (waiting_.empty()) return false;
        table_.reserve(std::min(waiting_.size(), kMostAtOnce), 1);
        for (std::size_t first = 0; first < waiting_.size(); first += kMostAtOnce) {
            const std::size_t count = std::min(waiting_.size() - first, kMostAtOnce);
            device_.copy(staged_, waiting_.data() + first, count);
            apply_edits(device_, view, std::span<const Item>(staged_, count), sent_ + static_cast<int>(first));
        }
        sent_ = count();
        waiting_ = std::vector<Item>();
        return true;
    }

private:
    // A whole scene goes up in parts, so that its staging does not stay in device memory.
    static constexpr std::size_t kMostAtOnce = 8192;

    Device& device_;
    std::vector<Item> waiting_;
    int sent_ = 0;
    Item* staged_ = nullptr;
    Table table_;
};

}  // namespace cairn
