#pragma once

#include <algorithm>
#include <vector>

#include "compute/arrays.hpp"
#include "world/columns.hpp"
#include "world/edits.hpp"
#include "world/undo_log.hpp"

namespace cairn {

template <class Real>
EditView<Real> edit_view(const WorldColumns<Real>& columns, const Sizes& capacities) {
    const Membership* const membership = capacities.joints > 0 ? columns.figures.of_body : nullptr;
    return {columns.settings,       membership,          read_only(columns.old_list),
            columns.bodies,         columns.joints,      columns.joined,
            columns.figures.counts, columns.active,      columns.moved,
            columns.active_joints,  columns.acceleration};
}

/// From one precision to another.
template <class Real, class From>
Vector4<Real> rounded(const Vector4<From>& v) {
    return {Real(v.x), Real(v.y), Real(v.z), Real(v.w)};
}

template <class Real, class From>
PackedSpatial<Real> rounded(const PackedSpatial<From>& v) {
    return {rounded<Real>(v.linear), rounded<Real>(v.angular)};
}

/// Edits that wait on the host, at most one for each key.
template <class Edit>
class EditQueue {
public:
    explicit EditQueue(Device& device) : device_(device), staged_(device) {}

    /// The queued edit for this key, to be changed. If there was none, it is all zeros but for its key.
    Edit& at(int key) {
        if (key >= static_cast<int>(places_.size())) places_.resize(key + 1, kNone);
        if (places_[key] == kNone) {
            waiting_.emplace_back().key = key;
            places_[key] = static_cast<int>(waiting_.size()) - 1;
        }
        log_.save(places_[key], waiting_[places_[key]]);
        return waiting_[places_[key]];
    }

    /// Null if there is none.
    [[nodiscard]] const Edit* find(int key) const {
        return key < static_cast<int>(places_.size()) && places_[key] != kNone ? &waiting_[places_[key]] : nullptr;
    }

    [[nodiscard]] const std::vector<Edit>& waiting() const { return waiting_; }

    template <class Real>
    void send(const EditView<Real>& view) {
        for (std::size_t first = 0; first < waiting_.size(); first += kMostAtOnce) {
            const auto part =
                std::span<const Edit>(waiting_).subspan(first, std::min(waiting_.size() - first, kMostAtOnce));
            apply_edits(device_, view, std::span<const Edit>(staged_.upload(part), part.size()));
        }
        clear();
    }

    void keep() noexcept { log_.restart(waiting_.size()); }

    void undo() noexcept {
        if (log_.kept_size() == 0) return clear();
        for (const Edit& edit : std::span(waiting_).subspan(log_.kept_size())) places_[edit.key] = kNone;
        log_.undo(waiting_);
    }

    /// Drops the edits whose keys are `count` or more, and returns the rest, so that the caller can clear any
    /// references to what was dropped. It can't be undone.
    std::span<Edit> truncate(int count) noexcept {
        std::erase_if(waiting_, [&](const Edit& edit) { return edit.key >= count; });
        std::ranges::fill(places_, kNone);
        for (int place = 0; place < std::ssize(waiting_); ++place) places_[waiting_[place].key] = place;
        keep();
        return waiting_;
    }

    void clear() noexcept {
        for (const Edit& edit : waiting_) places_[edit.key] = kNone;
        waiting_.size() > kMostAtOnce ? void(waiting_ = std::vector<Edit>()) : waiting_.clear();
        keep();
    }

private:
    static constexpr int kNone = -1;
    // Edits are uploaded in chunks, so that loading a large scene leaves no large staging buffer behind.
    static constexpr std::size_t kMostAtOnce = 8192;

    Device& device_;
    std::vector<Edit> waiting_;
    std::vector<int> places_;
    UndoLog<Edit> log_;
    DeviceArray<Edit> staged_;
};

}  // namespace cairn
