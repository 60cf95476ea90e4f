#include "compute/launch.hpp"
#include "queries/queries.hpp"
#include "queries/ray_cast.hpp"

namespace cairn {
namespace {

template <class Real>
struct FitQueryTree {
    QueryTreeView<Real> view;

    CAIRN_KERNEL void operator()(Team& team) const {
        // Queries see all the worlds of a batch as one.
        const auto box_of = [&](int body) { return bounds_of(view.shapes, view.placement[body]); };
        if (view.survey != nullptr) {
            OrderLeaves<decltype(box_of)>{box_of,       view.bodies,     1,          view.leaf_count,
                                          *view.survey, view.sort_space, view.leaves}(team);
        }
        Tree::refit(team, view.nodes, view.leaf_count, [&](int leaf) { return box_of(view.leaves[leaf]); });
    }
};

template <class Real>
struct CastRay {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 6 : 3;

    QueryView<Real> view;
    const PackedRay* rays;
    PackedHit* hits;
    BodyFilter filter;

    CAIRN_KERNEL void operator()(int i) const {
        const PackedRay ray = rays[i];
        const Vector3<Real> origin{ray.origin[0], ray.origin[1], ray.origin[2]};
        const Vector3<Real> direction{ray.direction[0], ray.direction[1], ray.direction[2]};
        const Real size = length_squared(direction);
        QueryHit hit;
        if (size > kTiny<Real> && size < square(kHuge<Real>) && length_squared(origin) < square(kHuge<Real>) &&
            ray.max_distance >= 0) {
            BodyFilter own = filter;
            if (ray.ignore >= 0) own.ignore = ray.ignore;
            hit = closest_hit(view, vector_cast<double>(origin), normalised(direction),
                              lesser(double(ray.max_distance), kHuge<double>), own);
        }
        const Vector3<float> normal = vector_cast<float>(hit.normal);
        hits[i] = hit.body < 0 ? PackedHit{}
                               : PackedHit{hit.body, hit.part, float(hit.distance), {normal.x, normal.y, normal.z}};
    }
};

}  // namespace

template <class Real>
void fit_query_tree(Device& device, const QueryTreeView<Real>& view) {
    if (view.leaf_count > 0) run(device, view.bodies, FitQueryTree<Real>{view});
}

template <class Real>
void cast_rays(Device& device, const QueryView<Real>& view, std::span<const PackedRay> rays, PackedHit* hits,
               const BodyFilter& filter) {
    for_each(device, int(rays.size()), CastRay<Real>{view, rays.data(), hits, filter});
}

template void fit_query_tree(Device&, const QueryTreeView<float>&);
template void fit_query_tree(Device&, const QueryTreeView<double>&);
template void cast_rays(Device&, const QueryView<float>&, std::span<const PackedRay>, PackedHit*, const BodyFilter&);
template void cast_rays(Device&, const QueryView<double>&, std::span<const PackedRay>, PackedHit*, const BodyFilter&);

}  // namespace cairn
