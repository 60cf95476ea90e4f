#include <cairn/batch.hpp>

#include "api/batch_tables.hpp"
#include "api/implementation.hpp"

namespace cairn {
namespace {

/// Turns a Filter into a BodyFilter, which may point back at this object. So this must outlive the query.
class CheckedFilter final : public HostFilter {
public:
    CheckedFilter(const Records& records, const Filter& filter) : records_(records), filter_(filter) {}

    [[nodiscard]] BodyFilter for_query() const {
        const unsigned motions = unsigned(filter_.statics) << int(Motion::Static) |
                                 unsigned(filter_.kinematics) << int(Motion::Kinematic) |
                                 unsigned(filter_.dynamics) << int(Motion::Dynamic);
        return {filter_.mask, filter_.ignore ? records_.slot("filter.ignore", filter_.ignore) : kFixed, motions,
                filter_.sensors, filter_.accept ? this : nullptr};
    }

    [[nodiscard]] bool accepts(int body) const override { return filter_.accept(records_.handle<BodyId>(body)); }

private:
    const Records& records_;
    const Filter& filter_;
};

double checked_reach(const char* field, double distance) {
    return lesser(check::within(field, distance, 0, kUnlimited), 4 * kWorldRange);
}

/// Empty if it has no direction.
std::optional<Line> checked_line(const Ray& ray) {
    const Vector3<double> origin = check::vector("origin", ray.origin);
    const double reach = checked_reach("max_distance", ray.max_distance);
    if (ray.direction == Vec3{}) return {};
    return Line{origin, check::direction("direction", ray.direction), reach};
}

QueryShape checked_query_shape(const Records& records, ShapeId shape, const Pose& pose) {
    const int slot = records.slot("shape", shape);
    const CookedGeometry& cooked = records.shapes[slot].data->cooked;
    if (!cooked.is_solid()) check::refuse("shape", "must be convex or a compound");
    return {slot, checked_pose(pose) * cooked.frame};
}

std::vector<Hit> hits_of(const Records& records, const std::vector<QueryHit>& found_hits) {
    std::vector<Hit> hits;
    hits.reserve(found_hits.size());
    for (const QueryHit& f : found_hits)
        hits.push_back(
            {records.handle<BodyId>(f.body), f.part, to_public(f.point), to_public(f.normal), f.distance, f.material});
    return hits;
}

std::optional<Hit> first_of(const std::vector<Hit>& hits) {
    return hits.empty() ? std::nullopt : std::optional(hits[0]);
}

std::vector<Hit> ray_hits(const Records& records, const Queries& queries, const Ray& ray, RayHits wanted,
                          const Filter& filter) {
    const std::optional<Line> line = checked_line(ray);
    if (!line) return {};
    return hits_of(records, queries.cast_ray(*line, wanted, CheckedFilter(records, filter).for_query()));
}

void check_rays(DeviceSpan<const PackedRay> rays, DeviceSpan<PackedHit> hits, const Filter& filter) {
    constexpr int kMostRays = 1 << 30;
    check_span("rays", rays, kMostRays);
    check_span("hits", hits, kMostRays);
    check_sizes("hits", hits.size, rays.size);
    if (filter.accept) check::refuse("filter.accept", "can't be called from the device; use layers");
}

}  // namespace

const Queries& World::Implementation::queries() {
    if (const Queries* ready = ready_queries.load(std::memory_order_acquire)) return *ready;
    const std::scoped_lock lock(readers);
    if (ready_queries == nullptr) {
        settle();
        ready_queries = &simulation->queries();
    }
    return *ready_queries;
}

template <class Work>
decltype(auto) World::query(const Work& work) const {
    return Implementation::of(self_).guarded([&](Implementation& self) { return work(self, self.queries()); });
}

std::optional<Hit> World::cast_ray(const Ray& ray, const Filter& filter) const {
    return query([&](const Records& records, const Queries& queries) {
        return first_of(ray_hits(records, queries, ray, RayHits::Closest, filter));
    });
}

bool World::cast_ray_any(const Ray& ray, const Filter& filter) const {
    return query([&](const Records& records, const Queries& queries) {
        return !ray_hits(records, queries, ray, RayHits::Any, filter).empty();
    });
}

std::vector<Hit> World::cast_ray_all(const Ray& ray, const Filter& filter) const {
    return query([&](const Records& records, const Queries& queries) {
        return ray_hits(records, queries, ray, RayHits::All, filter);
    });
}

void World::cast_rays(DeviceSpan<const PackedRay> rays, DeviceSpan<PackedHit> hits, const Filter& filter) const {
    call([&](Implementation& self) {
        check_rays(rays, hits, filter);
        self.simulation->cast_rays({rays.data, rays.size}, hits.data, CheckedFilter(self, filter).for_query());
    });
}

void Batch::cast_rays(DeviceSpan<const PackedRay> rays, DeviceSpan<PackedHit> hits, const Filter& filter) const {
    world_.call([&](World::Implementation& self) {
        check_rays(rays, hits, filter);
        const BatchTables& tables = self.batch_tables();
        const int count = int(rays.size);
        if (count == 0) return;
        if (size() == 0 || count % size() != 0) {
            check::refuse("rays", "has " + std::to_string(count) + " entries, which " + std::to_string(size()) +
                                      " worlds can't share equally; pad them with rays whose direction is zero");
        }
        self.simulation->cast_rays(WorldRays{tables.slots(), count, count / size(), rays.data, hits.data,
                                             CheckedFilter(self, filter).for_query()});
    });
}

void World::cast_rays(std::span<const PackedRay> rays, std::span<PackedHit> hits, const Filter& filter) const {
    call([&](Implementation& self) {
        check_sizes("hits", hits.size(), rays.size());
        cast_rays(DeviceSpan<const PackedRay>{self.rays.upload(rays), rays.size()},
                  DeviceSpan<PackedHit>{self.hits.reserve(hits.size()), hits.size()}, filter);
        self.device->copy(hits.data(), self.hits.data(), hits.size());
    });
}

std::optional<Hit> World::cast_shape(const ShapeCast& cast, const Filter& filter) const {
    return query([&](const Records& records, const Queries& queries) -> std::optional<Hit> {
        const QueryShape query_shape = checked_query_shape(records, cast.shape, cast.pose);
        const std::optional<Line> path = checked_line({cast.pose.position, cast.direction, cast.max_distance});
        if (!path) return {};
        return first_of(
            hits_of(records, queries.cast_shape(query_shape, *path, CheckedFilter(records, filter).for_query())));
    });
}

std::vector<Hit> World::overlap(ShapeId shape, const Pose& pose, const Filter& filter, double margin) const {
    return query([&](const Records& records, const Queries& queries) {
        return hits_of(records,
                       queries.overlap(checked_query_shape(records, shape, pose), checked_reach("margin", margin),
                                       CheckedFilter(records, filter).for_query()));
    });
}

std::optional<Hit> World::closest_point(const Vec3& point, double max_distance, const Filter& filter) const {
    return query([&](const Records& records, const Queries& queries) {
        return first_of(hits_of(
            records, queries.closest_point(check::vector("point", point), checked_reach("max_distance", max_distance),
                                           CheckedFilter(records, filter).for_query())));
    });
}

std::vector<Hit> World::closest_points(const Vec3& point, double max_distance, const Filter& filter) const {
    return query([&](const Records& records, const Queries& queries) {
        return hits_of(
            records, queries.closest_points(check::vector("point", point), checked_reach("max_distance", max_distance),
                                            CheckedFilter(records, filter).for_query()));
    });
}

}  // namespace cairn
