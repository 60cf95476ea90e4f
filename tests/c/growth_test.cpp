// A caller with an older header is played by structs that stop short.
#include "support.hpp"

using namespace c_test;

namespace {

struct OldBodyDef {
    size_t struct_size;
    cairn_shape_id shape;
    cairn_motion motion;
    cairn_vec3 position;
};

struct OldState {
    size_t struct_size;
    cairn_vec3 position;
};

struct OldChild {
    size_t struct_size;
    const cairn_geometry* geometry;
    cairn_vec3 position;
};

struct OldMotor {
    size_t struct_size;
    double speed;
};

}  // namespace

TEST_CASE("C: an old caller's arrays are read and filled at its own stride") {
    const Fixture f;
    OldBodyDef defs[3];
    for (int i = 2; i >= 0; --i) {  // backwards, so that an init which wrote too much would show
        OK(cairn_body_def_init(reinterpret_cast<cairn_body_def*>(&defs[i]), sizeof defs[i]));
        defs[i].shape = f.cube;
        defs[i].position.x = 2 * i;
    }
    cairn_body_id bodies[3];
    OK(cairn_world_add_bodies(f.world, reinterpret_cast<cairn_body_def*>(defs), 3, bodies));
    CHECK_THAT(get<cairn_mass_properties>(cairn_world_mass_properties, f.world, bodies[2]).mass, near(1000, 1e-3));

    OldState states[4]{{sizeof(OldState), {}}, {}, {}, {77, {}}};
    OK(cairn_world_states(f.world, bodies, 3, reinterpret_cast<cairn_body_state*>(states)));
    for (int i = 0; i < 3; ++i) {
        CHECK(states[i].struct_size == sizeof(OldState));
        CHECK(states[i].position.x == 2 * i);
    }
    CHECK(states[3].struct_size == 77);
}

TEST_CASE("C: an old caller's structs work inside others") {
    const Fixture f;
    const auto box = made_by(cairn_geometry_init);
    const OldChild children[]{{sizeof(OldChild), &box, {-1, 0, 0}}, {sizeof(OldChild), &box, {3, 0, 0}}};
    auto compound = made_by(cairn_geometry_init);
    compound.type = CAIRN_GEOMETRY_COMPOUND;
    compound.children = reinterpret_cast<const cairn_child*>(children);
    compound.child_count = 2;
    cairn_body_def def = f.cube_at({});
    def.shape = f.add_shape(compound);
    const cairn_body_id body = f.add(def);
    CHECK_THAT(get<cairn_mass_properties>(cairn_world_mass_properties, f.world, body).centre.x, near(1, 1e-6));

    const auto* copy = get<const cairn_geometry*>(cairn_world_geometry, f.world, def.shape);
    OldChild second{sizeof second, nullptr, {}};
    OK(cairn_geometry_child(copy, 1, reinterpret_cast<cairn_child*>(&second)));
    CHECK(second.position.x == 3);
    CHECK(second.geometry->half_extents.y == 0.5);
    REFUSED(cairn_geometry_child(copy, 2, reinterpret_cast<cairn_child*>(&second)), "index");
    cairn_free(copy);

    const OldMotor motor{sizeof motor, 2};  // whose force is then unlimited, and not 0
    auto hinge = made_by(cairn_hinge_joint_init);
    hinge.body_b = body;
    hinge.motor = reinterpret_cast<const cairn_motor*>(&motor);
    const auto joint = get<cairn_joint_id>(cairn_world_add_hinge_joint, f.world, &hinge, nullptr);
    f.step(5);
    CHECK_THAT(get<cairn_joint_state>(cairn_world_joint_state, f.world, joint, CAIRN_AXIS_MAIN).speed, near(2, 1e-2));
}

TEST_CASE("C: a size that is unset, uneven or of a newer header is refused") {
    const Fixture f;
    cairn_body_def defs[]{f.cube_at({}), f.cube_at({})};
    cairn_body_id bodies[2];
    for (const size_t size : {size_t{0}, size_t{28}, sizeof(cairn_body_def) + 8}) {
        defs[0].struct_size = size;
        REFUSED(cairn_world_add_body(f.world, defs, bodies), "def.struct_size: is " + std::to_string(size));
        REFUSED(cairn_world_definition(f.world, {}, defs), "def.struct_size");
        REFUSED(cairn_body_def_init(defs, size), "struct_size");
    }
    CHECK_THAT(std::string(cairn_last_error()), says("as new as your header"));

    defs[0] = defs[1];
    defs[1].struct_size = 0;
    REFUSED(cairn_world_add_bodies(f.world, defs, 2, bodies), "defs[1].struct_size");
}

TEST_CASE("C: a list that is too long fills the array, and says how long it is") {
    const Fixture f;
    const cairn_body_id first = f.add(f.cube_at({}));
    f.add(f.cube_at({2, 0, 0}));
    cairn_body_id bodies[2]{};
    size_t count = 0;
    CHECK(cairn_world_bodies(f.world, bodies, 1, &count) == CAIRN_ERROR_TOO_SMALL);
    CHECK(count == 2);
    CHECK(bodies[0] == first);
    CHECK(bodies[1] == cairn_body_id{});
    REFUSED(cairn_world_bodies(f.world, nullptr, 1, &count), "bodies: is null");
}
