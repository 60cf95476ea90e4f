#include "api/implementation.hpp"

namespace cairn {
namespace {

BodyFilter checked_filter(const Records& records, const Filter& filter) {
    const unsigned motions = unsigned(filter.statics) << int(Motion::Static) |
                             unsigned(filter.kinematics) << int(Motion::Kinematic) |
                             unsigned(filter.dynamics) << int(Motion::Dynamic);
    return {filter.mask, filter.ignore ? records.slot("filter.ignore", filter.ignore) : kFixed, motions,
            filter.sensors};
}

double checked_reach(const char* field, double distance) {
    return lesser(check::within(field, distance, 0, kUnlimited), 4 * kWorldRange);
}

Line checked_line(const Ray& ray) {
    return {check::vector("origin", ray.origin), check::direction("direction", ray.direction),
            checked_reach("max_distance", ray.max_distance)};
}

Probe checked_probe(const Records& records, ShapeId shape, const Pose& pose) {
    const int slot = records.slot("shape", shape);
    const CookedGeometry& cooked = records.shapes[slot].data->cooked;
    if (!cooked.is_solid()) check::refuse("shape", "must be convex or a compound");
    return {slot, checked_pose(pose) * cooked.frame};
}

std::vector<Hit> hits_of(const Records& records, const std::vector<Finding>& findings) {
    std::vector<Hit> hits;
    hits.reserve(findings.size());
    for (const Finding& f : findings)
        hits.push_back({records.handle<BodyId>(f.body), f.part, to_public(f.point), to_public(f.normal), f.distance});
    return hits;
}

std::optional<Hit> first_of(const std::vector<Hit>& hits) {
    return hits.empty() ? std::nullopt : std::optional(hits[0]);
}

std::vector<Hit> ray_hits(const Records& records, Simulation& simulation, const Ray& ray, RayHits wanted,
                          const Filter& filter) {
    return hits_of(records, simulation.queries().cast_ray(checked_line(ray), wanted, checked_filter(records, filter)));
}

constexpr int kMostRays = 1 << 30;

}  // namespace

std::optional<Hit> World::cast_ray(const Ray& ray, const Filter& filter) const {
    const Implementation::Call self(self_);
    return first_of(ray_hits(*self, *self->simulation, ray, RayHits::Closest, filter));
}

bool World::cast_ray_any(const Ray& ray, const Filter& filter) const {
    const Implementation::Call self(self_);
    return !ray_hits(*self, *self->simulation, ray, RayHits::Any, filter).empty();
}

std::vector<Hit> World::cast_ray_all(const Ray& ray, const Filter& filter) const {
    const Implementation::Call self(self_);
    return ray_hits(*self, *self->simulation, ray, RayHits::All, filter);
}

void World::cast_rays(DeviceSpan<const PackedRay> rays, DeviceSpan<PackedHit> hits, const Filter& filter) const {
    const Implementation::Call self(self_);
    check_span("rays", rays, kMostRays);
    check_span("hits", hits, kMostRays);
    check_sizes("hits", hits.size, rays.size);
    self->simulation->cast_rays({rays.data, rays.size}, hits.data, checked_filter(*self, filter));
}

void World::cast_rays(std::span<const PackedRay> rays, std::span<PackedHit> hits, const Filter& filter) const {
    const Implementation::Call self(self_);
    check_sizes("hits", hits.size(), rays.size());
    cast_rays(DeviceSpan<const PackedRay>{self->rays.upload(rays), rays.size()},
              DeviceSpan<PackedHit>{self->hits.reserve(hits.size()), hits.size()}, filter);
    self->device->copy(hits.data(), self->hits.data(), hits.size());
}

std::optional<Hit> World::cast_shape(const ShapeCast& cast, const Filter& filter) const {
    const Implementation::Call self(self_);
    const Probe probe = checked_probe(*self, cast.shape, cast.pose);
    const Line path = checked_line({cast.pose.position, cast.direction, cast.max_distance});
    return first_of(hits_of(*self, self->simulation->queries().cast_shape(probe, path, checked_filter(*self, filter))));
}

std::vector<Hit> World::overlap(ShapeId shape, const Pose& pose, const Filter& filter, double margin) const {
    const Implementation::Call self(self_);
    return hits_of(
        *self, self->simulation->queries().overlap(checked_probe(*self, shape, pose), checked_reach("margin", margin),
                                                   checked_filter(*self, filter)));
}

std::optional<Hit> World::closest_point(const Vec3& point, double max_distance, const Filter& filter) const {
    const Implementation::Call self(self_);
    const double reach = checked_reach("max_distance", max_distance);
    return first_of(hits_of(*self, self->simulation->queries().closest_point(check::vector("point", point), reach,
                                                                             checked_filter(*self, filter))));
}

}  // namespace cairn
