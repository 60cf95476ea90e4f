#include <cmath>

#include "support.hpp"

using namespace c_test;

TEST_CASE("C: a body's definition comes back as it was given") {
    const Fixture f;
    cairn_body_def def = f.cube_at({1, 2, 3});
    def.has_mass = def.has_centre = def.locked_turn.z = def.reports_sleep = true;
    def.mass = 7;
    def.centre.x = 0.25;
    def.user_data = UINT64_MAX;
    const cairn_body_id body = f.add(def);

    def = get<cairn_body_def>(cairn_world_definition, f.world, body);
    CHECK((def.has_mass && def.has_centre && def.locked_turn.z && def.reports_sleep));
    CHECK_FALSE((def.has_inertia || def.locked_turn.y || def.reports_hits));
    CHECK(def.centre.x == 0.25);
    CHECK(get<uint64_t>(cairn_world_user_data, f.world, body) == UINT64_MAX);
    CHECK(get<cairn_body_id>(cairn_world_body_at, f.world, body.index) == body);
    CHECK_THAT(get<cairn_extent>(cairn_world_extent, f.world, body).high.z, near(3.5, 0.05));

    const cairn_body_id other = f.add(f.cube_at({}));
    CHECK(get<bool>(cairn_world_may_collide, f.world, body, other));
    def.mask = 0;
    OK(cairn_world_redefine(f.world, body, &def));
    CHECK_FALSE(get<bool>(cairn_world_may_collide, f.world, body, other));
    def.mass = 9;
    OK(cairn_world_redefine_many(f.world, &body, &def, 1));
    CHECK_THAT(get<cairn_mass_properties>(cairn_world_mass_properties, f.world, body).mass, near(9, 1e-6));
    OK(cairn_world_remove_bodies(f.world, &body, 1));
    CHECK(list<cairn_body_id>(cairn_world_bodies, f.world) == std::vector{other});
}

TEST_CASE("C: bodies are moved and pushed, one or many at a time") {
    const Fixture f;
    const cairn_body_id body = f.add(f.cube_at({})), lift = f.add(f.cube_at({0, 0, 9}, CAIRN_MOTION_KINEMATIC));
    const cairn_pose pose{{1, 2, 3}, get<cairn_quat>(cairn_rotation_about, cairn_vec3{0, 2, 0}, 1.0)};
    const cairn_pose target{{0, 1, 9}, kUpright};
    const cairn_velocity velocity{{1, 0, 0}, {0, 0, 2}};
    auto push = made_by(cairn_push_init);
    push.body = body;
    push.linear.x = 6000;
    cairn_pose read{};
    CHECK_FALSE(get<bool>(cairn_world_target, f.world, lift, &read));

    const bool many = GENERATE(false, true);
    OK(many ? cairn_world_teleport_many(f.world, &body, &pose, 1) : cairn_world_teleport(f.world, body, pose));
    CHECK(get<cairn_vec3>(cairn_world_position, f.world, body).z == 3);
    CHECK_THAT(get<cairn_pose>(cairn_world_pose, f.world, body).rotation.y, near(std::sin(0.5), 1e-6));
    OK(many ? cairn_world_set_velocity_many(f.world, &body, &velocity, 1)
            : cairn_world_set_velocity(f.world, body, velocity));
    CHECK_THAT(get<cairn_vec3>(cairn_world_velocity_at, f.world, body, cairn_vec3{2, 2, 3}).y, near(2, 1e-5));
    OK(many ? cairn_world_apply_impulse_many(f.world, &push, 1) : cairn_world_apply_impulse(f.world, &push));
    CHECK_THAT(f.state(body).velocity.x, near(7, 1e-5));
    OK(many ? cairn_world_apply_force_many(f.world, &push, 1) : cairn_world_apply_force(f.world, &push));
    OK(many ? cairn_world_move_kinematic_many(f.world, &lift, &target, 1)
            : cairn_world_move_kinematic(f.world, lift, target));
    CHECK(get<bool>(cairn_world_target, f.world, lift, &read));
    CHECK(read.position.y == 1);

    f.step();
    CHECK_THAT(f.state(body).velocity.x, near(7.1, 1e-4));
    CHECK_THAT(f.state(lift).position.y, near(1, 1e-5));
}

TEST_CASE("C: a cube that falls through a sensor, lands and sleeps makes each event") {
    const Fixture f;
    const cairn_body_id floor = f.add(f.cube_at({0, -0.5, 0}, CAIRN_MOTION_STATIC));
    cairn_body_def def = f.cube_at({0, 2, 0}, CAIRN_MOTION_STATIC);
    def.sensor = true;
    const cairn_body_id sensor = f.add(def);
    def = f.cube_at({0, 3.5, 0});
    def.reports_contacts = def.reports_hits = def.reports_sleep = def.reports_moves = true;
    const cairn_body_id cube = f.add(def);

    std::string story;
    for (int i = 0; i < 200; ++i) {
        f.step();
        if (i == 0) CHECK(list<cairn_body_id>(cairn_world_moved, f.world) == std::vector{cube});
        for (const auto& event : list<cairn_sensor_event>(cairn_world_sensors_entered, f.world))
            story += event.sensor == sensor && event.visitor == cube ? "enters " : "? ";
        if (!list<cairn_sensor_event>(cairn_world_sensors_left, f.world).empty()) story += "leaves ";
        for (const auto& event : list<cairn_contact_event>(cairn_world_contacts_begun, f.world))
            story += event.a == floor && event.b == cube ? "lands " : "? ";
        for (const auto& event : list<cairn_hit_event>(cairn_world_hits, f.world))
            story += std::abs(event.speed - std::sqrt(2 * 9.81 * 3)) < 0.3 ? "hard " : "softly ";
        if (!list<cairn_body_id>(cairn_world_fell_asleep, f.world).empty()) story += "sleeps";
    }
    CHECK(story == "enters leaves lands hard sleeps");
    CHECK(get<cairn_body_activity>(cairn_world_activity, f.world, cube).asleep);

    OK(cairn_world_wake_many(f.world, &cube, 1));
    f.step();
    CHECK(list<cairn_body_id>(cairn_world_woke, f.world) == std::vector{cube});
    CHECK_THAT(list<cairn_contact>(cairn_world_contacts, f.world, cube).at(0).normal_force, near(9810, 100));

    OK(cairn_world_teleport(f.world, cube, {{9, 9, 9}, kUpright}));
    f.step();
    CHECK(list<cairn_contact_event>(cairn_world_contacts_ended, f.world).size() == 1);

    const float forces[3][6]{{}, {}, {NAN}};
    OK(cairn_world_apply_device_forces(f.world, forces[0], 3, true));
    f.step();
    CHECK(list<cairn_body_id>(cairn_world_frozen, f.world) == std::vector{cube});
}

TEST_CASE("C: a character stands, crouches and leaves") {
    const Fixture f;
    const cairn_body_id floor = f.add(f.cube_at({0, -0.5, 0}, CAIRN_MOTION_STATIC));
    auto def = made_by(cairn_character_def_init);
    def.position.x = 9;
    auto* const player = get<cairn_character*>(cairn_character_create, f.world, &def);
    OK(cairn_character_teleport(player, f.world, {0, 0.1, 0}, {}));
    const auto input = made_by(cairn_character_input_init);
    for (int i = 0; i < 30; ++i) {
        OK(cairn_character_move(player, f.world, &input, kStep));
        f.step();
    }
    CHECK(get<cairn_character_state>(cairn_character_get_state, player).ground == floor);
    CHECK(get<bool>(cairn_character_set_height, player, f.world, 1.0));
    CHECK(get<double>(cairn_character_height, player) == 1);

    const auto body = get<cairn_body_id>(cairn_character_body, player);
    CHECK(cairn_world_contains_body(f.world, body));
    OK(cairn_character_remove(player, f.world));
    CHECK_FALSE(cairn_world_contains_body(f.world, body));
    cairn_character_destroy(player);
}

TEST_CASE("C: a character is knocked along unless it is immovable, and says when it is crushed") {
    const Fixture f;
    auto plane = made_by(cairn_geometry_init);
    plane.type = CAIRN_GEOMETRY_PLANE;
    auto ground = f.cube_at({}, CAIRN_MOTION_STATIC);
    ground.shape = f.add_shape(plane);
    f.add(ground);
    auto def = made_by(cairn_character_def_init);
    def.grip = 0;
    def.immovable = GENERATE(false, true);
    auto* const player = get<cairn_character*>(cairn_character_create, f.world, &def);
    const auto input = made_by(cairn_character_input_init);
    const auto step = [&] {
        OK(cairn_character_move(player, f.world, &input, kStep));
        f.step();
        return get<cairn_character_state>(cairn_character_get_state, player);
    };
    step();

    auto thrown = f.cube_at({-0.85, 0.9, 0});
    thrown.velocity.x = 10.8;
    const cairn_body_id cube = f.add(thrown);
    const cairn_character_state struck = step();
    CHECK(struck.struck_by == (def.immovable ? cairn_body_id{} : cube));
    CHECK_THAT(struck.knock.x, near(def.immovable ? 0 : 10.8 * 1000 / 1080, 0.05));
    CHECK_FALSE(struck.crushed);

    OK(cairn_world_remove_body(f.world, cube));
    OK(cairn_character_teleport(player, f.world, {}, {}));
    auto press = f.cube_at({0, 2.5, 0}, CAIRN_MOTION_KINEMATIC);
    press.velocity.y = -1;
    f.add(press);
    for (int i = 0; i < 30; ++i) step();
    CHECK(step().crushed);
    cairn_character_destroy(player);
}
