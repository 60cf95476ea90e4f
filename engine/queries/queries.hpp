#pragma once

#include <span>
#include <vector>

#include "compute/device.hpp"
#include "queries/query_view.hpp"
#include "world/step_view.hpp"

namespace cairn {

/// A path in a straight line.
struct Line {
    Vector3<double> origin, direction;  // the direction has length 1
    double reach;
};

/// A convex shape or a compound, with the pose of its collider.
struct Probe {
    int shape;
    Transform<double> pose;
};

enum class RayHits { Closest, Any, All };

/// Queries on the host. Each gives its findings in order.
class Queries {
public:
    virtual ~Queries() = default;

    [[nodiscard]] virtual std::vector<Finding> cast_ray(const Line& ray, RayHits hits,
                                                        const BodyFilter& filter) const = 0;
    /// At most one.
    [[nodiscard]] virtual std::vector<Finding> cast_shape(const Probe& probe, const Line& path,
                                                          const BodyFilter& filter) const = 0;
    [[nodiscard]] virtual std::vector<Finding> overlap(const Probe& probe, double margin,
                                                       const BodyFilter& filter) const = 0;
    /// At most one.
    [[nodiscard]] virtual std::vector<Finding> closest_point(const Vector3<double>& point, double reach,
                                                             const BodyFilter& filter) const = 0;
};

template <class Real>
class QueriesIn final : public Queries {
public:
    [[nodiscard]] std::vector<Finding> cast_ray(const Line& ray, RayHits hits, const BodyFilter& filter) const override;
    [[nodiscard]] std::vector<Finding> cast_shape(const Probe& probe, const Line& path,
                                                  const BodyFilter& filter) const override;
    [[nodiscard]] std::vector<Finding> overlap(const Probe& probe, double margin,
                                               const BodyFilter& filter) const override;
    [[nodiscard]] std::vector<Finding> closest_point(const Vector3<double>& point, double reach,
                                                     const BodyFilter& filter) const override;

    QueryView<Real> view{};
};

extern template class QueriesIn<float>;
extern template class QueriesIn<double>;

/// Fits a view's tree to the bodies. Given a survey, which starts as zeros, it first puts the leaves in order.
template <class Real>
void fit_query_tree(Device& device, const StepView<Real>& step, const QueryView<Real>& view, TreeSurvey* survey);

/// All of these are in device memory.
template <class Real>
void cast_rays(Device& device, const QueryView<Real>& view, std::span<const PackedRay> rays, PackedHit* hits,
               const BodyFilter& filter);

}  // namespace cairn
