#include <thread>

#include "support.hpp"

using namespace c_test;

namespace {

/// Calls it with zeros and nulls, but for any world.
template <class... Arguments>
cairn_result with_zeros(cairn_result (*call)(Arguments...), cairn_world* world) {
    [[maybe_unused]] const auto argument = [&]<class T>() -> T {
        if constexpr (std::is_same_v<T, cairn_world*> || std::is_same_v<T, const cairn_world*>) return world;
        return {};
    };
    return call(argument.template operator()<Arguments>()...);
}

}  // namespace

TEST_CASE("C: every call refuses nulls, and says why") {
#define CALL(name) REFUSED(with_zeros(name, nullptr), "null");
#include "every_call.inc"
#undef CALL
    CHECK_FALSE(cairn_world_contains_shape(nullptr, {}));
    CHECK_FALSE(cairn_world_contains_body(nullptr, {}));
    CHECK_FALSE(cairn_world_contains_joint(nullptr, {}));
}

TEST_CASE("C: given only a world, every call is refused or changes no body") {
    const Fixture f;
    f.add(f.cube_at({}));
    const uint64_t before = f.hash();
#define CALL(name) CHECK(with_zeros(name, f.world) <= CAIRN_ERROR_BAD_INPUT);
#include "every_call.inc"  // NOLINT(readability-duplicate-include)
#undef CALL
    CHECK(f.hash() == before);
}

TEST_CASE("C: a call with nowhere to put its result does no work") {
    const Fixture f;
    const cairn_body_def def = f.cube_at({});
    REFUSED(cairn_world_add_body(f.world, &def, nullptr), "body: is null");
    REFUSED(cairn_world_add_bodies(f.world, &def, 1, nullptr), "bodies: is null");
    CHECK(f.body_count() == 0);
}

TEST_CASE("C: a bad enum is named by its place") {
    const Fixture f;
    cairn_body_def defs[]{f.cube_at({}), f.cube_at({}, 258)};  // which a byte would take as 2
    cairn_body_id bodies[2];
    REFUSED(cairn_world_add_bodies(f.world, defs, 2, bodies), "defs[1].motion: 258 is not a cairn_motion");
    CHECK(f.body_count() == 0);
    REFUSED(cairn_world_set_motor_goals(f.world, nullptr, 0, -1), "axis: -1 is not a cairn_axis");

    auto geometry = made_by(cairn_geometry_init);
    geometry.type = 99;
    cairn_shape_id shape;
    REFUSED(cairn_world_add_shape(f.world, &geometry, nullptr, &shape), "geometry.type: 99 is not");

    auto def = made_by(cairn_world_def_init);
    def.precision = 2;
    cairn_world* world = f.world;
    REFUSED(cairn_world_create(&def, &world), "def.precision: 2 is not");
    CHECK(world == nullptr);
}

TEST_CASE("C: stale and foreign handles are refused") {
    const Fixture f, other;
    const cairn_body_id gone = f.add(f.cube_at({})), foreign = other.add(other.cube_at({}));
    OK(cairn_world_remove_body(f.world, gone));
    f.add(f.cube_at({}));
    for (const cairn_body_id body : {gone, foreign, cairn_body_id{0xFFFFFFFF, 1, gone.world}}) {
        CHECK_FALSE(cairn_world_contains_body(f.world, body));
        REFUSED(cairn_world_wake(f.world, body), "bod");
    }
}

TEST_CASE("C: a compound that holds itself is refused") {
    auto compound = made_by(cairn_geometry_init);
    auto child = made_by(cairn_child_init);
    compound.type = CAIRN_GEOMETRY_COMPOUND;
    compound.children = &child;
    compound.child_count = 1;
    cairn_cooked_shape* cooked = nullptr;
    REFUSED(cairn_cooked_shape_create(&compound, &cooked), "geometry.children[0].geometry: is null");
    child.geometry = &compound;
    REFUSED(cairn_cooked_shape_create(&compound, &cooked), "hold itself");
}

TEST_CASE("C: a missing device and a lack of memory have codes of their own") {
    const Fixture f;
    f.add(f.cube_at({}));
    OK(cairn_world_set_memory_limit(f.world, 1));
    CHECK(cairn_world_step(f.world, kStep) == CAIRN_ERROR_OUT_OF_MEMORY);
    OK(cairn_world_set_memory_limit(f.world, 0));
    f.step();

    const cairn_body_id body{};
    CHECK(cairn_world_wake_many(f.world, &body, SIZE_MAX) == CAIRN_ERROR_OUT_OF_MEMORY);

    const auto* report = get<const cairn_device_report*>(cairn_find_devices, -1);
    CHECK(report->cpu_threads == get<int32_t>(cairn_usable_cores));
    if (report->gpu_count == 0) {
        auto def = made_by(cairn_world_def_init);
        def.device = CAIRN_DEVICE_CUDA;
        cairn_world* world = nullptr;
        CHECK(cairn_world_create(&def, &world) == CAIRN_ERROR_DEVICE);
    }
    cairn_free(report);
}

TEST_CASE("C: each thread has its own last error") {
    REFUSED(cairn_world_wait(nullptr), "world: is null");
    std::string at_first, after;
    std::thread([&] {
        at_first = cairn_last_error();
        cairn_usable_cores(nullptr);
        after = cairn_last_error();
    }).join();
    CHECK(at_first.empty());
    CHECK(after == "cores: is null");
    CHECK(std::string(cairn_last_error()) == "world: is null");
}
