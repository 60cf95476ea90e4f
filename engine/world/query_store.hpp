#pragma once

#include <algorithm>
#include <vector>

#include "compute/arrays.hpp"
#include "queries/queries.hpp"
#include "world/columns.hpp"

namespace cairn {

/// The tree that queries search, and the host's copy of it. Each is brought up to date only when a query needs it.
template <class Real>
class QueryStore final : public Store {
public:
    explicit QueryStore(const WorldContext<Real>& world) : Store(world.storage), world_(world) {}

    void body_moved(int body) {
        fitted_ = false;
        moved_in_transaction_ = true;
        if (fetched_ && std::ranges::find(edited_, body) == edited_.end()) edited_.push_back(body);
        fetched_ &= edited_.size() <= kMostEdited;
    }

    void bodies_came_or_went() { steps_since_ordered_ = kStepsPerOrdering; }

    void keep_edits() noexcept override { moved_in_transaction_ = false; }

    void undo_edits() noexcept override {
        if (std::exchange(moved_in_transaction_, false)) fitted_ = fetched_ = false;
    }

    void truncated() noexcept override { fitted_ = fetched_ = false; }

    void stepped() override {
        fitted_ = fetched_ = false;
        steps_since_ordered_ = std::min(steps_since_ordered_ + 1, kStepsPerOrdering);
    }

    void restored() override {
        fitted_ = fetched_ = false;
        bodies_came_or_went();
    }

    /// If not, edits must be sent and fetch() called before on_host().
    [[nodiscard]] bool is_fetched() const { return fetched_; }

    /// No edit may be waiting.
    QueryView<Real> on_device() {
        const WorldColumns<Real>& c = world_.columns;
        const int leaves = world_.settings.leaves[kDynamicTree] + world_.settings.leaves[kFixedTree];
        nodes_.reserve(Tree::node_count(leaves));
        leaves_.reserve(leaves);
        if (!fitted_) {
            const bool reorder = steps_since_ordered_ == kStepsPerOrdering;
            if (reorder) world_.device.backend().fill(survey_.reserve(1), 0, sizeof(BoxSurvey));
            // No step is running, so the sort borrows the broad phase's scratch.
            fit_query_tree(
                world_.device,
                QueryTreeView<Real>{c.shapes, c.bodies.placement, world_.settings.bodies, leaves, nodes_.data(),
                                    leaves_.data(), reorder ? survey_.data() : nullptr, c.broad_phase.sort_space});
            if (reorder) steps_since_ordered_ = 0;
            fitted_ = true;
        }
        return {c.shapes, c.bodies.placement, c.bodies.identity, nodes_.data(), leaves_.data(), leaves, nullptr, 0};
    }

    void fetch() {
        const QueryView<Real> view = on_device();
        host_.view.nodes = host_nodes_.download(view.nodes, Tree::node_count(view.leaf_count));
        host_.view.leaves = host_leaves_.download(view.leaves, view.leaf_count);
        host_.view.leaf_count = view.leaf_count;
        edited_.clear();
        fetched_ = true;
    }

    const Queries& on_host(const Shapes<Real>& shapes, const Placement<Real>* placements, const Identity* identities) {
        QueryView<Real>& view = host_.view;
        view = {shapes,      placements,      identities,     view.nodes,
                view.leaves, view.leaf_count, edited_.data(), static_cast<int>(edited_.size())};
        return host_;
    }

private:
    static constexpr std::size_t kMostEdited = 64;  // with more moved bodies, fetch again: each query tests them all
    static constexpr int kStepsPerOrdering = 16;

    WorldContext<Real> world_;
    DeviceArray<Bounds> nodes_{world_.device};
    DeviceArray<int> leaves_{world_.device};
    DeviceArray<BoxSurvey> survey_{world_.device};
    HostArray<Bounds> host_nodes_{world_.device};
    HostArray<int> host_leaves_{world_.device};
    QueriesIn<Real> host_;
    std::vector<int> edited_;
    bool fitted_ = false, fetched_ = false, moved_in_transaction_ = false;
    int steps_since_ordered_ = kStepsPerOrdering;
};

}  // namespace cairn
