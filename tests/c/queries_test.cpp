#include "support.hpp"

using namespace c_test;

namespace {

/// Cubes at x = 2 and x = 5, and a ray along x.
struct TwoCubes : Fixture {
    TwoCubes() { ray.direction = {1, 0, 0}; }

    cairn_body_id close = add(cube_at({2, 0, 0})), distant = add(cube_at({5, 0, 0}, CAIRN_MOTION_STATIC));
    cairn_ray ray = made_by(cairn_ray_init);
    cairn_filter filter = made_by(cairn_filter_init);
    cairn_hit hit = blank<cairn_hit>();
};

}  // namespace

TEST_CASE("C: each query finds what paper does") {
    TwoCubes f;
    REQUIRE(get<bool>(cairn_world_cast_ray, f.world, &f.ray, nullptr, &f.hit));
    CHECK(f.hit.body == f.close);
    CHECK_THAT(f.hit.distance, near(1.5, 1e-5));
    CHECK_THAT(list<cairn_hit>(cairn_world_cast_ray_all, f.world, &f.ray, nullptr).at(1).point.x, near(4.5, 1e-5));

    auto cast = made_by(cairn_shape_cast_init);
    cast.shape = f.cube;
    cast.direction = f.ray.direction;
    REQUIRE(get<bool>(cairn_world_cast_shape, f.world, &cast, nullptr, &f.hit));
    CHECK_THAT(f.hit.distance, near(1, 0.01));

    const cairn_pose origin{{}, kUpright};
    CHECK(list<cairn_hit>(cairn_world_overlap, f.world, f.cube, origin, nullptr, 0.5).empty());
    CHECK(list<cairn_hit>(cairn_world_overlap, f.world, f.cube, origin, nullptr, 1.5).size() == 1);
    REQUIRE(get<bool>(cairn_world_closest_point, f.world, cairn_vec3{5, 3, 0}, 9, nullptr, &f.hit));
    CHECK_THAT(f.hit.distance, near(2.5, 1e-5));

    CHECK(get<bool>(cairn_world_cast_ray_any, f.world, &f.ray, nullptr));
    f.ray.max_distance = 1;
    CHECK_FALSE(get<bool>(cairn_world_cast_ray_any, f.world, &f.ray, nullptr));
    CHECK_FALSE(get<bool>(cairn_world_cast_ray, f.world, &f.ray, nullptr, &f.hit));
}

TEST_CASE("C: the closest points are those of each body in reach") {
    const TwoCubes f;
    const auto hits = list<cairn_hit>(cairn_world_closest_points, f.world, cairn_vec3{}, 9, nullptr);
    REQUIRE(hits.size() == 2);
    CHECK(hits[1].body == f.distant);
    CHECK_THAT(hits[1].distance, near(4.5, 1e-5));
    CHECK(list<cairn_hit>(cairn_world_closest_points, f.world, cairn_vec3{}, 2, nullptr).size() == 1);
}

TEST_CASE("C: an explosion pushes every body once, however few of its impulses are asked for") {
    const TwoCubes f;
    const cairn_body_id behind = f.add(f.cube_at({-3, 0, 0}));
    auto blast = made_by(cairn_explosion_init);
    blast.radius = 10;
    blast.impulse = 2000;
    REFUSED(cairn_world_explode(f.world, &blast, nullptr, nullptr, 0, nullptr), "pushed");

    std::vector<cairn_push> pushes(GENERATE(0, 1, 2), blank<cairn_push>());
    CHECK(get<size_t>(cairn_world_explode, f.world, &blast, nullptr, pushes.data(), pushes.size()) == 2);
    // Their faces are 1.5 m and 2.5 m away.
    CHECK_THAT(f.state(f.close).velocity.x, near(2 * 0.85, 1e-4));
    CHECK_THAT(f.state(behind).velocity.x, near(-2 * 0.75, 1e-4));
    if (pushes.empty()) return;
    CHECK(pushes[0].body == f.close);
    CHECK_THAT(pushes[0].linear.x, near(2000 * 0.85, 0.1));
}

TEST_CASE("C: a third of the way through a half turn is 60°") {
    const auto rotation = get<cairn_quat>(cairn_slerp, kUpright, cairn_quat{0, 1, 0, 1e-12}, 1.0 / 3);
    CHECK_THAT(rotation.y, near(0.5, 1e-9));
    CHECK_THAT(rotation.w * rotation.w, near(0.75, 1e-9));
}

TEST_CASE("C: a filter passes over a body by handle, by motion or by callback") {
    TwoCubes f;
    SECTION("handle") {
        f.filter.ignore = f.close;
    }
    SECTION("motion") {
        f.filter.dynamics = false;
    }
    SECTION("callback") {
        f.filter.accept = [](void* data, cairn_body_id body) { return body == *static_cast<cairn_body_id*>(data); };
        f.filter.accept_data = &f.distant;
    }
    REQUIRE(get<bool>(cairn_world_cast_ray, f.world, &f.ray, &f.filter, &f.hit));
    CHECK(f.hit.body == f.distant);
}

TEST_CASE("C: a batch of rays may be unaligned on the host, but not on the device") {
    const TwoCubes f;
    struct alignas(16) {
        float offset;
        cairn_packed_ray ray;
    } const shifted{0, {{0, 0, 0}, 9, {1, 0, 0}, 0}};
    cairn_packed_hit hit{};
    OK(cairn_world_cast_rays(f.world, &shifted.ray, 1, nullptr, &hit));
    CHECK(hit.body == 1);
    REFUSED(cairn_world_cast_device_rays(f.world, &shifted.ray, 1, nullptr, &hit), "rays: must be aligned to 16");

    auto* const rays = get<cairn_device_buffer*>(cairn_device_buffer_create, f.world, sizeof shifted.ray);
    OK(cairn_device_buffer_upload(rays, &shifted.ray, sizeof shifted.ray));
    hit = {};
    const auto* const data = static_cast<cairn_packed_ray*>(get<void*>(cairn_device_buffer_data, rays));
    OK(cairn_world_cast_device_rays(f.world, data, 1, nullptr, &hit));
    CHECK_THAT(hit.distance, near(4.5, 1e-5));
    CHECK(hit.normal[0] == -1);
    cairn_device_buffer_destroy(rays);
}
