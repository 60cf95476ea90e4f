#pragma once

#include <cairn/cairn.h>

#include <string>
#include <vector>

#include "support/catch.hpp"

#define OK(call)                                   \
    do {                                           \
        const cairn_result code_ = (call);         \
        INFO(#call << ": " << cairn_last_error()); \
        REQUIRE(code_ == CAIRN_OK);                \
    } while (false)

#define REFUSED(call, words)                                      \
    do {                                                          \
        CHECK((call) == CAIRN_ERROR_BAD_INPUT);                   \
        CHECK_THAT(std::string(cairn_last_error()), says(words)); \
    } while (false)

inline bool operator==(cairn_body_id a, cairn_body_id b) {
    return a.index == b.index && a.generation == b.generation && a.world == b.world;
}

namespace c_test {

inline constexpr double kStep = 1.0 / 60;
inline constexpr cairn_quat kUpright{0, 0, 0, 1};

/// A struct with its defaults.
template <class C>
C made_by(cairn_result (*init)(C*, size_t)) {
    C item;
    OK(init(&item, sizeof item));
    return item;
}

/// A struct that is ready to be filled.
template <class C>
C blank() {
    C item{};
    if constexpr (requires { item.struct_size; }) item.struct_size = sizeof item;
    return item;
}

/// What a call gives through its last argument.
template <class C, class Call, class... Arguments>
C get(Call call, Arguments... arguments) {
    C result = blank<C>();
    OK(call(arguments..., &result));
    return result;
}

/// What a call gives through (items, capacity, count).
template <class C, class Call, class... Arguments>
std::vector<C> list(Call call, Arguments... arguments) {
    std::vector<C> items(get<size_t>(call, arguments..., nullptr, 0), blank<C>());
    REQUIRE(get<size_t>(call, arguments..., items.data(), items.size()) == items.size());
    return items;
}

/// A world on the CPU, with a shape for cubes of 1 m.
struct Fixture {
    explicit Fixture(cairn_world_def def = made_by(cairn_world_def_init)) {
        def.device = CAIRN_DEVICE_CPU;
        if (def.threads == 0) def.threads = 1;
        OK(cairn_world_create(&def, &world));
        cube = add_shape(made_by(cairn_geometry_init));
    }
    Fixture(const Fixture&) = delete;
    ~Fixture() { cairn_world_destroy(world); }

    [[nodiscard]] cairn_shape_id add_shape(const cairn_geometry& geometry) const {
        return get<cairn_shape_id>(cairn_world_add_shape, world, &geometry, nullptr);
    }

    /// Of 1,000 kg.
    [[nodiscard]] cairn_body_def cube_at(cairn_vec3 position, cairn_motion motion = CAIRN_MOTION_DYNAMIC) const {
        auto def = made_by(cairn_body_def_init);
        def.shape = cube;
        def.position = position;
        def.motion = motion;
        return def;
    }

    cairn_body_id add(const cairn_body_def& def) const { return get<cairn_body_id>(cairn_world_add_body, world, &def); }

    void step(int steps = 1) const {
        for (int i = 0; i < steps; ++i) OK(cairn_world_step(world, kStep));
    }

    [[nodiscard]] cairn_body_state state(cairn_body_id body) const {
        return get<cairn_body_state>(cairn_world_state, world, body);
    }
    [[nodiscard]] size_t body_count() const { return get<size_t>(cairn_world_bodies, world, nullptr, 0); }
    [[nodiscard]] uint64_t hash() const { return get<uint64_t>(cairn_world_hash, world); }

    cairn_world* world = nullptr;
    cairn_shape_id cube{};
};

}  // namespace c_test
