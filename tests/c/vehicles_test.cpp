#include "support.hpp"

using namespace c_test;

namespace {

/// A cube of 1,000 kg that has settled on four driven wheels.
struct Car : Fixture {
    explicit Car(const cairn_drivetrain* drivetrain = nullptr) {
        auto plane = made_by(cairn_geometry_init);
        plane.type = CAIRN_GEOMETRY_PLANE;
        cairn_body_def floor = cube_at({}, CAIRN_MOTION_STATIC);
        floor.shape = add_shape(plane);
        ground = add(floor);

        const auto tyre = made_by(cairn_tyre_init);
        std::vector wheels(4, made_by(cairn_wheel_init));
        for (int i = 0; i < 4; ++i) {
            wheels[i].position = {i < 2 ? 1.0 : -1.0, -0.3, i % 2 == 0 ? -0.8 : 0.8};
            wheels[i].has_stiffness = true;
            wheels[i].stiffness = 25000;
            wheels[i].drive = 1;
            wheels[i].tyre = &tyre;
        }
        const cairn_anti_roll_bar bar{0, 1, 5000};
        auto def = made_by(cairn_vehicle_joint_init);
        def.chassis = add(cube_at({0, 0.85, 0}));
        def.wheels = wheels.data();
        def.wheel_count = wheels.size();
        def.anti_roll_bars = &bar;
        def.anti_roll_bar_count = 1;
        def.drivetrain = drivetrain;
        joint = get<cairn_joint_id>(cairn_world_add_vehicle_joint, world, &def, nullptr);
        step(120);
    }

    [[nodiscard]] cairn_vehicle_state read() const {
        return get<cairn_vehicle_state>(cairn_world_vehicle_state, world, joint);
    }

    cairn_body_id ground{};
    cairn_joint_id joint{};
};

}  // namespace

TEST_CASE("C: each of four wheels bears a quarter of the weight, and gives by that over its stiffness") {
    const Car car;
    const cairn_vehicle_state state = car.read();
    REQUIRE(state.wheel_count == 4);
    for (size_t i = 0; i < state.wheel_count; ++i) {
        CHECK(state.wheels[i].ground == car.ground);
        CHECK_THAT(state.wheels[i].load, near(9810.0 / 4, 25));
        CHECK_THAT(state.wheels[i].compression, near(9810.0 / 4 / 25000, 2e-3));
    }
}

TEST_CASE("C: the three ways to set controls drive a vehicle alike") {
    const Car one, many, on_device;
    const cairn_vehicle_controls controls{0.5, 0, 0, 0.25, 0};
    const float row[]{0.5F, 0, 0, 0.25F};
    OK(cairn_world_set_controls(one.world, one.joint, controls));
    OK(cairn_world_set_controls_many(many.world, &many.joint, &controls, 1));
    OK(cairn_world_set_device_controls(on_device.world, row, 1));
    for (const Car* car : {&one, &many, &on_device}) {
        car->step(60);
        const auto state = get<cairn_vehicle_state>(cairn_world_vehicle_states, car->world, &car->joint, 1);
        CHECK((state.controls.throttle == 0.5 && state.controls.steering == 0.25));
        CHECK(state.speed > 1);
        CHECK(state.speed == one.read().speed);
    }
}

TEST_CASE("C: a drivetrain has the default five gears unless it is given its own") {
    const double gears[]{10, 5};
    auto drivetrain = made_by(cairn_drivetrain_init);
    drivetrain.gears = gears;
    drivetrain.gear_count = GENERATE(0, 2);
    const Car car(&drivetrain);
    const int top = drivetrain.gear_count == 0 ? 5 : 2;
    OK(cairn_world_set_controls(car.world, car.joint, {0, 0, 0, 0, top}));
    REFUSED(cairn_world_set_controls(car.world, car.joint, {0, 0, 0, 0, top + 1}), "gear");
}
