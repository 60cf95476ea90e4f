#pragma once

#include <algorithm>
#include <vector>

#include "compute/arrays.hpp"
#include "queries/queries.hpp"

namespace cairn {

/// The tree that queries search, and the host's copy of it. Each is brought up to date only when a query needs it.
template <class Real>
class QueryStore {
public:
    QueryStore(Device& device, const StepView<Real>& step)
        : device_(device),
          step_(step),
          nodes_(device),
          leaves_(device),
          survey_(device),
          host_nodes_(device),
          host_leaves_(device) {}

    void body_moved(int body) {
        fitted_ = false;
        if (fetched_ && std::ranges::find(strays_, body) == strays_.end()) strays_.push_back(body);
        fetched_ &= strays_.size() <= kMostStrays;
    }

    void bodies_came_or_went() { steps_since_ordered_ = kStepsPerOrdering; }

    void stepped() {
        fitted_ = fetched_ = false;
        steps_since_ordered_ = std::min(steps_since_ordered_ + 1, kStepsPerOrdering);
    }

    /// If not, edits must be sent before on_host().
    [[nodiscard]] bool is_fetched() const { return fetched_; }

    /// No edit may be waiting.
    QueryView<Real> on_device(int bodies) {
        const QueryView<Real> view{step_.shapes,
                                   step_.bodies.placement,
                                   step_.bodies.identity,
                                   nodes_.reserve(Tree::node_count(bodies)),
                                   leaves_.reserve(bodies),
                                   bodies,
                                   nullptr,
                                   0};
        if (fitted_) return view;
        const bool reorder = steps_since_ordered_ == kStepsPerOrdering;
        if (reorder) device_.backend().fill(survey_.reserve(1), 0, sizeof(TreeSurvey));
        fit_query_tree(device_, step_, view, reorder ? survey_.data() : nullptr);
        if (reorder) steps_since_ordered_ = 0;
        fitted_ = true;
        return view;
    }

    void fetch(int bodies) {
        const QueryView<Real> view = on_device(bodies);
        host_.view.nodes = host_nodes_.download(view.nodes, Tree::node_count(bodies));
        host_.view.leaves = host_leaves_.download(view.leaves, bodies);
        host_.view.leaf_count = bodies;
        strays_.clear();
        fetched_ = true;
    }

    const Queries& on_host(const Shapes<Real>& shapes, const Placement<Real>* placements, const Identity* identities) {
        QueryView<Real>& view = host_.view;
        view = {shapes,      placements,      identities,     view.nodes,
                view.leaves, view.leaf_count, strays_.data(), static_cast<int>(strays_.size())};
        return host_;
    }

private:
    static constexpr std::size_t kMostStrays = 64;  // each is tried by every query
    static constexpr int kStepsPerOrdering = 16;

    Device& device_;
    const StepView<Real>& step_;
    DeviceArray<Bounds> nodes_;
    DeviceArray<int> leaves_;
    DeviceArray<TreeSurvey> survey_;
    HostArray<Bounds> host_nodes_;
    HostArray<int> host_leaves_;
    QueriesIn<Real> host_;
    std::vector<int> strays_;
    bool fitted_ = false, fetched_ = false;
    int steps_since_ordered_ = kStepsPerOrdering;
};

}  // namespace cairn
