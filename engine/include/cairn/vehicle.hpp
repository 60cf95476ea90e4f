// A vehicle is one dynamic body, the chassis, on wheels that are casts and not bodies. docs/vehicles.md has the model.
#pragma once

#include <cairn/handle.hpp>
#include <cairn/pose.hpp>
#include <cstdint>
#include <optional>
#include <vector>

namespace cairn {

inline constexpr int kMaxWheels = 8;
inline constexpr int kMaxGears = 10;

/// Its force rises with slip along a parabola, to a peak of the load times the friction, and then falls.
struct Tyre {
    double friction = 1.5;             ///< It is combined with the ground's, as a material's is.
    double peak_slip = 0.12;           ///< The slip ratio at the peak, when it drives or brakes.
    double peak_angle = 0.14;          ///< The slip angle at the peak, when it corners.
    double sliding = 0.8;              ///< The share of the peak that is left from three times those slips on.
    double rolling_resistance = 0.01;  ///< A share of the load.
};

struct Wheel {
    Vec3 position{};  ///< Of its centre with the suspension fully compressed, in the frame of the chassis's shape.
    double radius = 0.33;
    double width = 0.22;
    double inertia = 1.5;  ///< About its axle, with its share of the drivetrain's.
    double travel = 0.3;   ///< How far below `position` the spring is slack.
    /// N/m. By default, what makes an equal share of the chassis's mass bounce at 1.5 Hz.
    std::optional<double> stiffness{};
    std::optional<double> damping{};  ///< N·s/m. By default, half of what would damp that share critically.
    double max_steer = 0;             ///< Its angle at full lock, before Ackermann's correction. Up to ±1.2.
    double drive = 0;                 ///< Its share of the engine's torque, against the other wheels'.
    double brake_torque = 2500;
    double handbrake_torque = 0;
    Tyre tyre{};
};

/// Pushes one wheel down and the other up, by its stiffness times the difference of their compressions.
struct AntiRollBar {
    int left = 0, right = 1;  ///< Indices of wheels.
    double stiffness = 0;     ///< N/m.
};

/// An engine, a gearbox and the differentials. The engine gives the lesser of its torque and its power over its speed.
struct Drivetrain {
    double max_torque = 300;
    double max_power = 120000;
    double max_speed = 650;  ///< In rad/s. Its torque fades out over the last 5%.
    /// The engine's turns for one of the wheels', from the first gear on.
    std::vector<double> gears{12, 7.5, 5.2, 4, 3.2};
    double reverse_gear = 12;
    /// A limited-slip differential: a wheel that grips gets up to this many times its share beside one that spins. At
    /// 1, the differentials are open.
    double torque_bias = 2.5;
};

struct VehicleControls {
    double throttle = 0;   ///< From −1, in reverse, to 1.
    double brake = 0;      ///< From 0 to 1.
    double handbrake = 0;  ///< Likewise.
    double steering = 0;   ///< From −1 to 1, which is to the left.
    int gear = 0;          ///< From 1 on, or 0 to shift automatically.
};

/// Puts a body on wheels. Its directions are in the frame of the chassis's shape, unlike those of other joints.
struct VehicleJoint {
    BodyId chassis{};
    std::vector<Wheel> wheels{};
    std::vector<AntiRollBar> anti_roll_bars{};
    Drivetrain drivetrain{};
    Vec3 forward{1, 0, 0};
    Vec3 up{0, 1, 0};            ///< Is made perpendicular to `forward`.
    bool anti_lock = true;       ///< The brakes hold each tyre at its peak. The handbrake still locks it.
    double air_drag = 0.4;       ///< The force at 1 m/s. It grows with the square of the speed.
    double downforce = 0;        ///< Likewise.
    VehicleControls controls{};  ///< Until World::set_controls.
};

/// Of the last step. Vectors are in the world's frame.
struct WheelState {
    Pose pose{};  ///< With its steering and its turn, for a Cylinder: y is its axle, and points to the left.
    double compression = 0;
    double spin = 0;   ///< In rad/s, and positive when it rolls forwards.
    double steer = 0;  ///< In radians.
    BodyId ground{};   ///< A default handle in the air, when the members below are zeros.
    std::uint32_t material = 0;
    Vec3 point{}, normal{};
    double load = 0;  ///< Along the normal.
    Vec3 force{};     ///< All that the ground gives it.
    double slip = 0;  ///< The slip ratio: −1 if it is locked.
    double slip_angle = 0;
};

struct VehicleState {
    double speed = 0;  ///< Of the chassis, along `forward`.
    double engine_speed = 0;
    int gear = 1;  ///< −1 in reverse.
    VehicleControls controls{};
    std::vector<WheelState> wheels{};
};

}  // namespace cairn
