#include "compute/launch.hpp"
#include "queries/queries.hpp"
#include "queries/ray_cast.hpp"

namespace cairn {
namespace {

template <class Real>
struct FitQueryTree {
    QueryTreeView<Real> view;

    CAIRN_KERNEL void operator()(Team& team) const {
        const BodySet<Access::Write>& moved = view.trees.moved;
        QueryTreeCounts& counts = *view.trees.counts;
        // Bodies that have stopped stay in the moved tree until they have cost about as much as a new settled tree
        // would.
        const bool settles = view.is_new || counts.work >= static_cast<long long>(kOrderingCost) * view.bodies;
        const bool reorders = settles || moved.counts->is_stale || counts.fits_since_ordering >= kFitsPerOrdering;
        team.wait();
        if (settles) {
            team.for_each(words_for(view.capacity), [&](int word) {
                moved.assign(word, view.bodies, [&](int body) { return is_moving(unpack(view.velocity[body])); });
            });
            put_in_order(team, kSettledTree, view.bodies, [&](int body) { return moved.holds(body) ? -1 : body; });
            refit(team, kSettledTree);
        }
        if (reorders) {
            moved.relist(team, view.bodies);
            put_in_order(team, kMovedTree, moved.listed(), [&](int i) { return moved.list[i]; });
        }
        refit(team, kMovedTree);
        team.start(0, 1, [&](int) {
            counts.version += int(settles);
            counts.fits_since_ordering = reorders ? 0 : counts.fits_since_ordering + 1;
            counts.work = settles ? 0 : counts.work + moved.listed() * (reorders ? kOrderingCost : 1);
        });
    }

private:
    static constexpr int kFitsPerOrdering = 16;
    static constexpr int kOrderingCost = 16;  // in fits

    [[nodiscard]] CAIRN_KERNEL Bounds box_of(int body) const { return bounds_of(view.shapes, view.placement[body]); }

    // Queries see all the worlds of a batch as one.
    template <class BodyAt>
    CAIRN_KERNEL void put_in_order(Team& team, int kind, int count, const BodyAt& body_at) const {
        QueryTreeCounts& counts = *view.trees.counts;
        const auto box = [&](int body) { return box_of(body); };
        team.once([&] { counts.survey = {}; });
        const int leaves = OrderLeaves<BodyAt, decltype(box)>{
            body_at, box, count, 1, counts.survey, view.sort_space, view.trees.bodies[kind]}(team);
        team.once([&] { counts.leaves[kind] = leaves; });
    }

    CAIRN_KERNEL void refit(Team& team, int kind) const {
        Tree::refit(team, view.trees.nodes[kind], view.trees.counts->leaves[kind],
                    [&](int leaf) { return box_of(view.trees.bodies[kind][leaf]); });
    }
};

// The ray's `ignore` and the hit's body count from `first_body`.
template <class Real, class... Among>
CAIRN_KERNEL PackedHit cast_packed_ray(const QueryView<Real>& view, const PackedRay ray, BodyFilter filter,
                                       int first_body, Among... among) {
    const Vector3<Real> origin{ray.origin[0], ray.origin[1], ray.origin[2]};
    const Vector3<Real> direction{ray.direction[0], ray.direction[1], ray.direction[2]};
    const Real size = length_squared(direction);
    QueryHit hit;
    if (size > kTiny<Real> && size < square(kHuge<Real>) && length_squared(origin) < square(kHuge<Real>) &&
        ray.max_distance >= 0) {
        if (ray.ignore >= 0) filter.ignore = first_body + lesser(ray.ignore, kMaxBodies);
        hit = closest_hit(view, vector_cast<double>(origin), normalised(direction),
                          lesser(double(ray.max_distance), kHuge<double>), filter, among...);
    }
    if (hit.body < 0) return PackedHit{};
    const Vector3<float> normal = vector_cast<float>(hit.normal);
    return {hit.body - first_body, hit.part, float(hit.distance), {normal.x, normal.y, normal.z}};
}

template <class Real>
struct CastRay {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 6 : 3;

    QueryView<Real> view;
    const PackedRay* rays;
    PackedHit* hits;
    BodyFilter filter;

    CAIRN_KERNEL void operator()(int i) const { hits[i] = cast_packed_ray(view, rays[i], filter, 0); }
};

template <class Real>
struct CastRayInWorld {
    static constexpr int kResidentThreadBlocks = CastRay<Real>::kResidentThreadBlocks;

    QueryView<Real> view;
    WorldRays rays;

    CAIRN_KERNEL void operator()(int i) const {
        const Range bodies = rays.worlds[i / rays.per_world].bodies;
        rays.hits[i] = cast_packed_ray(view, rays.rays[i], rays.filter, bodies.begin, bodies);
    }
};

}  // namespace

template <class Real>
void fit_query_tree(Device& device, const QueryTreeView<Real>& view) {
    run(device, view.bodies, FitQueryTree<Real>{view});
}

template <class Real>
void cast_rays(Device& device, const QueryView<Real>& view, std::span<const PackedRay> rays, PackedHit* hits,
               const BodyFilter& filter) {
    for_each(device, int(rays.size()), CastRay<Real>{view, rays.data(), hits, filter});
}

template <class Real>
void cast_rays(Device& device, const QueryView<Real>& view, const WorldRays& rays) {
    for_each(device, rays.count, CastRayInWorld<Real>{view, rays});
}

template void cast_rays(Device&, const QueryView<float>&, const WorldRays&);
template void cast_rays(Device&, const QueryView<double>&, const WorldRays&);
template void fit_query_tree(Device&, const QueryTreeView<float>&);
template void fit_query_tree(Device&, const QueryTreeView<double>&);
template void cast_rays(Device&, const QueryView<float>&, std::span<const PackedRay>, PackedHit*, const BodyFilter&);
template void cast_rays(Device&, const QueryView<double>&, std::span<const PackedRay>, PackedHit*, const BodyFilter&);

}  // namespace cairn
