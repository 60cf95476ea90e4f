#pragma once

#include <vector>

#include "world/edit_queue.hpp"

namespace cairn {

/// The changes of height fields that the bodies on the device have yet to be told of.
template <class Real>
class GroundStore final : public Store {
public:
    explicit GroundStore(const WorldContext<Real>& world) : Store(world.storage), world_(world) {}

    void edit(const GroundEdit& edit) { waiting_.push_back(edit); }

    void keep_edits() noexcept override { kept_ = waiting_.size(); }
    void undo_edits() noexcept override { waiting_.resize(kept_); }

    void send_edits() override {
        const EditView<Real> view = edit_view(world_.columns, world_.storage.capacities());
        const BodyTrees<Access::Read> trees = read_only(world_.columns.trees);
        const bool has_trees = world_.settings.leaves_changed[kDynamicTree] != kAllLeaves;
        for (const GroundEdit& edit : waiting_)
            apply_ground_edit(world_.device, view, world_.settings.bodies, has_trees ? &trees : nullptr, edit);
        drop_edits();
    }

    void restored() override { drop_edits(); }

private:
    void drop_edits() {
        waiting_.clear();
        kept_ = 0;
    }

    WorldContext<Real> world_;
    std::vector<GroundEdit> waiting_;
    std::size_t kept_ = 0;
};

}  // namespace cairn
