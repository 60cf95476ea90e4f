#pragma once

#include <span>
#include <vector>

#include "compute/device.hpp"
#include "geometry/order_leaves.hpp"
#include "queries/query_view.hpp"

namespace cairn {

/// A path in a straight line.
struct Line {
    Vector3<double> origin, direction;  // the direction has length 1
    double reach;
};

/// A convex shape or a compound, with the pose of its collider.
struct QueryShape {
    int shape;
    Transform<double> pose;
};

enum class RayHits { Closest, Any, All };

/// Queries on the host. Each gives its hits in order.
class Queries {
public:
    virtual ~Queries() = default;

    [[nodiscard]] virtual std::vector<QueryHit> cast_ray(const Line& ray, RayHits hits,
                                                         const BodyFilter& filter) const = 0;
    /// At most one.
    [[nodiscard]] virtual std::vector<QueryHit> cast_shape(const QueryShape& query_shape, const Line& path,
                                                           const BodyFilter& filter) const = 0;
    [[nodiscard]] virtual std::vector<QueryHit> overlap(const QueryShape& query_shape, double margin,
                                                        const BodyFilter& filter) const = 0;
    /// At most one.
    [[nodiscard]] virtual std::vector<QueryHit> closest_point(const Vector3<double>& point, double reach,
                                                              const BodyFilter& filter) const = 0;
};

template <class Real>
class QueriesIn final : public Queries {
public:
    [[nodiscard]] std::vector<QueryHit> cast_ray(const Line& ray, RayHits hits,
                                                 const BodyFilter& filter) const override;
    [[nodiscard]] std::vector<QueryHit> cast_shape(const QueryShape& query_shape, const Line& path,
                                                   const BodyFilter& filter) const override;
    [[nodiscard]] std::vector<QueryHit> overlap(const QueryShape& query_shape, double margin,
                                                const BodyFilter& filter) const override;
    [[nodiscard]] std::vector<QueryHit> closest_point(const Vector3<double>& point, double reach,
                                                      const BodyFilter& filter) const override;

    QueryView<Real> view{};
};

extern template class QueriesIn<float>;
extern template class QueriesIn<double>;

template <class Real>
struct QueryTreeView {
    Shapes<Real> shapes;
    const Placement<Real>* placement;
    int bodies, leaf_count;  // `bodies` counts slots, and `leaf_count` only those in use

    // Written.
    Bounds* nodes;
    int* leaves;
    BoxSurvey* survey;             // zeros, or null to leave the leaves in the order that they have
    SortSpace<Bits64> sort_space;  // for each body
};

/// Fits the tree that queries search to the bodies, where they are now.
template <class Real>
void fit_query_tree(Device& device, const QueryTreeView<Real>& view);

/// The view, the rays and the hits are all in device memory.
template <class Real>
void cast_rays(Device& device, const QueryView<Real>& view, std::span<const PackedRay> rays, PackedHit* hits,
               const BodyFilter& filter);

}  // namespace cairn
