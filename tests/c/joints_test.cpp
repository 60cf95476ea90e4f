#include <cairn/cairn.hpp>

#include "support.hpp"

using namespace c_test;

TEST_CASE("C: a chain with every kind of joint has the hash that it has in C++") {
    const Fixture f;
    cairn::World world({.device = cairn::DeviceKind::Cpu, .threads = 1});
    const cairn::ShapeId cube = world.add_shape(cairn::Box{});
    std::vector<cairn_body_id> c{{}};
    std::vector<cairn::BodyId> cpp{{}};
    for (int i = 1; i <= 8; ++i) {
        c.push_back(f.add(f.cube_at({2.0 * i, 0, 0})));
        cpp.push_back(world.add_body({.shape = cube, .position = {2.0 * i, 0, 0}}));
    }
    // Joins body i to the next.
    const auto join = [&](auto add, auto def, int i) {
        def.body_a = c[i];
        def.body_b = c[i + 1];
        return get<cairn_joint_id>(add, f.world, &def, nullptr);
    };

    auto spring = made_by(cairn_spring_init);
    spring.stiffness = 5000;
    auto sprung = made_by(cairn_freedom_init);
    sprung.spring = &spring;
    const cairn::Freedom cpp_sprung{.spring = cairn::Spring{.stiffness = 5000}};

    auto hinge = made_by(cairn_hinge_joint_init);
    hinge.axis = {0, 0, 1};
    hinge.friction = 30;
    auto slider = made_by(cairn_slider_joint_init);
    slider.has_limits = true;
    slider.limits = {-0.1, 0.2};
    auto gear = made_by(cairn_gear_joint_init);
    gear.first = join(cairn_world_add_hinge_joint, hinge, 0);
    gear.second = join(cairn_world_add_slider_joint, slider, 1);
    gear.ratio = 0.1;
    get<cairn_joint_id>(cairn_world_add_gear_joint, f.world, &gear, nullptr);
    const auto first = world.add_joint(cairn::HingeJoint{.body_b = cpp[1], .axis = {0, 0, 1}, .friction = 30});
    const auto second =
        world.add_joint(cairn::SliderJoint{.body_a = cpp[1], .body_b = cpp[2], .limits = {{-0.1, 0.2}}});
    world.add_joint(cairn::GearJoint{first, second, 0.1});

    auto ball = made_by(cairn_ball_joint_init);
    ball.has_cone = true;
    ball.cone = 0.1;
    join(cairn_world_add_ball_joint, ball, 2);
    world.add_joint(cairn::BallJoint{.body_a = cpp[2], .body_b = cpp[3], .cone = 0.1});

    join(cairn_world_add_fixed_joint, made_by(cairn_fixed_joint_init), 3);
    world.add_joint(cairn::FixedJoint{cpp[3], cpp[4]});

    auto rod = made_by(cairn_distance_joint_init);
    rod.anchor_a.x = 8;
    rod.anchor_b.x = 10;
    join(cairn_world_add_distance_joint, rod, 4);
    world.add_joint(cairn::DistanceJoint{cpp[4], cpp[5], {8, 0, 0}, {10, 0, 0}});

    auto wheel = made_by(cairn_wheel_joint_init);
    wheel.suspension = &sprung;
    join(cairn_world_add_wheel_joint, wheel, 5);
    world.add_joint(cairn::WheelJoint{.body_a = cpp[5], .body_b = cpp[6], .suspension = cpp_sprung});

    auto six = made_by(cairn_six_axis_joint_init);
    six.along[1] = six.about[0] = &sprung;
    join(cairn_world_add_six_axis_joint, six, 6);
    cairn::SixAxisJoint cpp_six{cpp[6], cpp[7]};
    cpp_six.along[1] = cpp_six.about[0] = cpp_sprung;
    world.add_joint(cpp_six);

    auto row = made_by(cairn_custom_row_init);
    row.linear_a.y = 1;
    row.linear_b.y = -2;
    auto custom = made_by(cairn_custom_joint_init);
    custom.rows = &row;
    custom.row_count = 1;
    const cairn_joint_id c_custom = join(cairn_world_add_custom_joint, custom, 7);
    row.speed = 0.5;
    OK(cairn_world_set_rows(f.world, c_custom, &row, 1));
    const auto cpp_custom = world.add_joint(
        cairn::CustomJoint{cpp[7], cpp[8], {{.linear_a = {0, 1, 0}, .linear_b = {0, -2, 0}, .speed = 0.5}}});

    join(cairn_world_add_ignored_pair, made_by(cairn_ignored_pair_init), 7);
    world.add_joint(cairn::IgnoredPair{cpp[7], cpp[8]});

    f.step(30);
    for (int i = 0; i < 30; ++i) world.step(kStep);
    CHECK(f.hash() == world.hash());
    CHECK(list<double>(cairn_world_row_forces, f.world, c_custom) == world.row_forces(cpp_custom));
    CHECK(list<cairn_joint_id>(cairn_world_joints, f.world).size() == 10);
}

TEST_CASE("C: what is set on a joint's axis reads back") {
    const Fixture f;
    auto hinge = made_by(cairn_hinge_joint_init);
    hinge.body_b = f.add(f.cube_at({}));
    const auto joint = get<cairn_joint_id>(cairn_world_add_hinge_joint, f.world, &hinge, nullptr);
    const cairn_limits limits{-1, 2};
    auto motor = made_by(cairn_motor_init);
    motor.speed = 3;
    auto spring = made_by(cairn_spring_init);
    spring.stiffness = 4;
    OK(cairn_world_set_limits(f.world, joint, &limits, CAIRN_AXIS_MAIN));
    OK(cairn_world_set_motor(f.world, joint, &motor, CAIRN_AXIS_MAIN));
    OK(cairn_world_set_spring(f.world, joint, &spring, CAIRN_AXIS_MAIN));
    OK(cairn_world_set_joint_armature(f.world, joint, 5, CAIRN_AXIS_MAIN));
    OK(cairn_world_set_joint_friction(f.world, joint, 6, CAIRN_AXIS_MAIN));
    OK(cairn_world_set_joint_max_speed(f.world, joint, 7, CAIRN_AXIS_MAIN));
    OK(cairn_world_set_joint_force(f.world, joint, 8, CAIRN_AXIS_MAIN));
    OK(cairn_world_set_joint_damping(f.world, joint, 9, CAIRN_AXIS_MAIN));

    const auto* axis = get<const cairn_freedom*>(cairn_world_freedom, f.world, joint, CAIRN_AXIS_MAIN);
    CHECK(std::vector{axis->limits.upper, axis->motor->speed, axis->spring->stiffness, axis->armature, axis->friction,
                      axis->max_speed, axis->force, axis->damping} == std::vector<double>{2, 3, 4, 5, 6, 7, 8, 9});
    cairn_free(axis);
    CHECK(get<const cairn_freedom*>(cairn_world_freedom, f.world, joint, CAIRN_AXIS_ALONG_Z) == nullptr);

    const float goal = -1;
    OK(cairn_world_set_motor_goals(f.world, &goal, 1, CAIRN_AXIS_MAIN));
    f.step(5);
    CHECK_THAT(get<cairn_joint_state>(cairn_world_joint_state, f.world, joint, CAIRN_AXIS_MAIN).speed, near(-1, 1e-3));

    OK(cairn_world_set_motor(f.world, joint, nullptr, CAIRN_AXIS_MAIN));
    axis = get<const cairn_freedom*>(cairn_world_freedom, f.world, joint, CAIRN_AXIS_MAIN);
    CHECK(axis->motor == nullptr);
    cairn_free(axis);
    OK(cairn_world_remove_joint(f.world, joint));
    CHECK_FALSE(cairn_world_contains_joint(f.world, joint));
}

TEST_CASE("C: a joint that is weaker than its load breaks") {
    const Fixture f;
    auto glue = made_by(cairn_fixed_joint_init);
    glue.body_b = f.add(f.cube_at({}));
    auto options = made_by(cairn_joint_options_init);
    options.break_force = 100;
    options.user_data = 42;
    CHECK(cairn_world_contains_joint(f.world,
                                     get<cairn_joint_id>(cairn_world_add_fixed_joint, f.world, &glue, &options)));
    f.step();
    CHECK(list<cairn_break_event>(cairn_world_joints_broken, f.world).at(0).user_data == 42);
}
