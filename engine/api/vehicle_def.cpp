#include "api/vehicle_def.hpp"

#include <array>
#include <utility>

#include "checks/checks.hpp"

namespace cairn {
namespace {

constexpr double kMost = 1e12;  // of a force, a torque or a stiffness

void check_tyre(const Tyre& tyre) {
    check::within("tyre.friction", tyre.friction, 0, 1e3);
    check::within("tyre.peak_slip", tyre.peak_slip, 1e-3, 0.9);
    check::within("tyre.peak_angle", tyre.peak_angle, 1e-3, 1);
    check::within("tyre.sliding", tyre.sliding, 0, 1);
    check::within("tyre.rolling_resistance", tyre.rolling_resistance, 0, 1);
}

void check_wheel(const Wheel& wheel) {
    check::vector("position", wheel.position, 1e3);
    check::within("radius", wheel.radius, 1e-3, 1e2);
    check::within("width", wheel.width, wheel.radius / 20, wheel.radius * 20);
    check::within("inertia", wheel.inertia, 1e-12, kMost);
    check::within("travel", wheel.travel, 0, 1e2);
    if (wheel.stiffness) check::within("stiffness", *wheel.stiffness, 0, kMost);
    if (wheel.damping) check::within("damping", *wheel.damping, 0, kMost);
    check::within("max_steer", wheel.max_steer, -1.2, 1.2);
    check::within("drive", wheel.drive, 0, kMost);
    check::within("brake_torque", wheel.brake_torque, 0, kMost);
    check::within("handbrake_torque", wheel.handbrake_torque, 0, kMost);
    check_tyre(wheel.tyre);
}

void check_drivetrain(const Drivetrain& drivetrain) {
    check::within("drivetrain.max_torque", drivetrain.max_torque, 0, kMost);
    check::within("drivetrain.max_power", drivetrain.max_power, 0, kMost);
    check::within("drivetrain.max_speed", drivetrain.max_speed, 1e-3, 1e6);
    check::within("the count of drivetrain.gears", double(drivetrain.gears.size()), 1, kMaxGears);
    for (std::size_t k = 0; k < drivetrain.gears.size(); ++k) {
        const std::string field = "drivetrain.gears[" + std::to_string(k) + "]";
        check::within(field, drivetrain.gears[k], 1e-3, 1e4);
        if (k > 0 && drivetrain.gears[k] >= drivetrain.gears[k - 1])
            check::refuse(field, "must be less than the gear before it");
    }
    check::within("drivetrain.reverse_gear", drivetrain.reverse_gear, 1e-3, 1e4);
    check::within("drivetrain.torque_bias", drivetrain.torque_bias, 1, 100);
}

}  // namespace

void check_vehicle(const VehicleJoint& vehicle) {
    const double wheels = check::within("the count of wheels", double(vehicle.wheels.size()), 1, kMaxWheels);
    for (std::size_t k = 0; k < vehicle.wheels.size(); ++k)
        check::item("wheels", k, [&] { check_wheel(vehicle.wheels[k]); });
    std::array<bool, kMaxWheels> has_bar{};
    for (std::size_t k = 0; k < vehicle.anti_roll_bars.size(); ++k) {
        check::item("anti_roll_bars", k, [&] {
            const AntiRollBar& bar = vehicle.anti_roll_bars[k];
            for (const auto& [field, wheel] : {std::pair{"left", bar.left}, std::pair{"right", bar.right}}) {
                check::within(field, wheel, 0, wheels - 1);
                if (std::exchange(has_bar[wheel], true))
                    check::refuse(field, "that wheel is already at the end of a bar");
            }
            check::within("stiffness", bar.stiffness, 0, kMost);
        });
    }
    check_drivetrain(vehicle.drivetrain);
    check::within("air_drag", vehicle.air_drag, 0, 1e6);
    check::within("downforce", vehicle.downforce, -1e6, 1e6);
    check_controls(vehicle.controls, vehicle);
}

void check_controls(const VehicleControls& controls, const VehicleJoint& vehicle) {
    check::within("throttle", controls.throttle, -1, 1);
    check::within("brake", controls.brake, 0, 1);
    check::within("handbrake", controls.handbrake, 0, 1);
    check::within("steering", controls.steering, -1, 1);
    check::within("gear", controls.gear, 0, double(vehicle.drivetrain.gears.size()));
}

}  // namespace cairn
