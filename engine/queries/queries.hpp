#pragma once

#include <span>
#include <vector>

#include "compute/device.hpp"
#include "queries/query_view.hpp"
#include "state/batch_layout.hpp"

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
    /// One for each body.
    [[nodiscard]] virtual std::vector<QueryHit> closest_points(const Vector3<double>& point, double reach,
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
    [[nodiscard]] std::vector<QueryHit> closest_points(const Vector3<double>& point, double reach,
                                                       const BodyFilter& filter) const override;

    QueryView<Real> view{};
};

extern template class QueriesIn<float>;
extern template class QueriesIn<double>;

template <class Real>
struct QueryTreeView {
    Shapes<Real> shapes;
    const Placement<Real>* placement;
    const PackedSpatial<Real>* velocity;
    int bodies, capacity;  // the first counts slots
    bool is_new;           // the trees hold nothing of use

    // Written.
    QueryTrees<Access::Write> trees;
    SortSpace<Bits64> sort_space;  // for each body
};

/// Fits the trees that queries search to the bodies, where they are now.
template <class Real>
void fit_query_tree(Device& device, const QueryTreeView<Real>& view);

/// The view, the rays and the hits are all in device memory.
template <class Real>
void cast_rays(Device& device, const QueryView<Real>& view, std::span<const PackedRay> rays, PackedHit* hits,
               const BodyFilter& filter);

/// Rays that each belong to one world of a batch. The arrays are in device memory.
struct WorldRays {
    const WorldSlots* worlds;
    int count, per_world;
    const PackedRay* rays;
    PackedHit* hits;
    BodyFilter filter;
};

/// Each ray tries every body of its world, so the view needs no trees.
template <class Real>
void cast_rays(Device& device, const QueryView<Real>& view, const WorldRays& rays);

}  // namespace cairn
