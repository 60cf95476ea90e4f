#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

namespace {

Filter read_filter(const cairn_filter* given) {
    if (given == nullptr) return {};
    auto filter = read<Filter>("filter", given);
    if (const cairn_filter c = completed<Filter>(given); c.accept != nullptr)
        filter.accept = [accept = c.accept, data = c.accept_data](BodyId body) {
            return accept(data, to_c<cairn_body_id>(body));
        };
    return filter;
}

}  // namespace

cairn_result cairn_filter_init(cairn_filter* filter, size_t size) {
    return init<Filter>(filter, size);
}

cairn_result cairn_ray_init(cairn_ray* ray, size_t size) {
    return init<Ray>(ray, size);
}

cairn_result cairn_shape_cast_init(cairn_shape_cast* cast, size_t size) {
    return init<ShapeCast>(cast, size);
}

cairn_result cairn_world_cast_ray(const cairn_world* world, const cairn_ray* ray, const cairn_filter* filter,
                                  cairn_hit* hit, bool* found) {
    return give_if_found("hit", hit, found,
                         [&] { return of(world).cast_ray(read<Ray>("ray", ray), read_filter(filter)); });
}

cairn_result cairn_world_cast_ray_any(const cairn_world* world, const cairn_ray* ray, const cairn_filter* filter,
                                      bool* found) {
    return give("found", found, [&] { return of(world).cast_ray_any(read<Ray>("ray", ray), read_filter(filter)); });
}

cairn_result cairn_world_cast_ray_all(const cairn_world* world, const cairn_ray* ray, const cairn_filter* filter,
                                      cairn_hit* hits, size_t capacity, size_t* count) {
    return give_list("hits", hits, capacity, count,
                     [&] { return of(world).cast_ray_all(read<Ray>("ray", ray), read_filter(filter)); });
}

cairn_result cairn_world_cast_shape(const cairn_world* world, const cairn_shape_cast* cast, const cairn_filter* filter,
                                    cairn_hit* hit, bool* found) {
    return give_if_found("hit", hit, found,
                         [&] { return of(world).cast_shape(read<ShapeCast>("cast", cast), read_filter(filter)); });
}

cairn_result cairn_world_overlap(const cairn_world* world, cairn_shape_id shape, cairn_pose pose,
                                 const cairn_filter* filter, double margin, cairn_hit* hits, size_t capacity,
                                 size_t* count) {
    return give_list("hits", hits, capacity, count, [&] {
        return of(world).overlap(id(shape), read<Pose>("pose", pose), read_filter(filter), margin);
    });
}

cairn_result cairn_world_closest_point(const cairn_world* world, cairn_vec3 point, double max_distance,
                                       const cairn_filter* filter, cairn_hit* hit, bool* found) {
    return give_if_found("hit", hit, found, [&] {
        return of(world).closest_point(read<Vec3>("point", point), max_distance, read_filter(filter));
    });
}

cairn_result cairn_world_closest_points(const cairn_world* world, cairn_vec3 point, double max_distance,
                                        const cairn_filter* filter, cairn_hit* hits, size_t capacity, size_t* count) {
    return give_list("hits", hits, capacity, count, [&] {
        return of(world).closest_points(read<Vec3>("point", point), max_distance, read_filter(filter));
    });
}

cairn_result cairn_explosion_init(cairn_explosion* explosion, size_t size) {
    return init<Explosion>(explosion, size);
}

// A short array is no error, since a caller that then tried a longer one would set off the blast twice.
cairn_result cairn_world_explode(cairn_world* world, const cairn_explosion* explosion, const cairn_filter* filter,
                                 cairn_push* pushes, size_t capacity, size_t* pushed) {
    return give("pushed", pushed, [&] {
        const Output output("pushes", pushes, capacity);
        const std::vector<Push> all = of(world).explode(read<Explosion>("explosion", explosion), read_filter(filter));
        output.put_all(all);
        return all.size();
    });
}

// The rays are copied, since C99 can't ask for their alignment.
cairn_result cairn_world_cast_rays(const cairn_world* world, const cairn_packed_ray* rays, size_t count,
                                   const cairn_filter* filter, cairn_packed_hit* hits) {
    return guarded([&] {
        of(world).cast_rays(read_list<PackedRay>("rays", rays, count),
                            std::span(in_place<PackedHit>("hits", hits, count), count), read_filter(filter));
    });
}

cairn_result cairn_world_cast_device_rays(const cairn_world* world, const cairn_packed_ray* rays, size_t count,
                                          const cairn_filter* filter, cairn_packed_hit* hits) {
    return guarded([&] {
        of(world).cast_rays(DeviceSpan<const PackedRay>{in_place<const PackedRay>("rays", rays, count), count},
                            {in_place<PackedHit>("hits", hits, count), count}, read_filter(filter));
    });
}
