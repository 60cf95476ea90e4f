// Vehicles on the device. Each is a joint of JointKind::Vehicle, whose frame on body a is the vehicle's: x is forward,
// y is up, and z is to the right.
#pragma once

#include <array>
#include <cairn/vehicle.hpp>

#include "lcp/bodies.hpp"

namespace cairn {

/// The public Wheel and its Tyre, as the kernels read them.
template <class Real>
struct WheelSpec {
    Vector3<Real> position;
    Real radius, half_width, inertia, travel;
    Real stiffness, damping;  // negative for the defaults
    Real max_steer;
    Real drive;  // those of a vehicle sum to 1, or are all 0
    Real brake_torque, handbrake_torque;
    Real friction, peak_slip, peak_tangent, sliding, rolling_resistance;
    Real bar_stiffness;
    int opposite, unused;  // the wheel at the other end of its anti-roll bar
};

template <class Real>
struct VehicleSpec {
    std::array<WheelSpec<Real>, kMaxWheels> wheels;
    std::array<Real, kMaxGears> gears;
    Real reverse_gear, max_torque, max_power, max_speed, torque_bias;
    Real air_drag, downforce;
    Real pivot;  // the x of the line on which it turns: the mean of the wheels that do not steer
    int wheel_count, gear_count, anti_lock, unused;
};

struct PackedControls {
    float throttle, brake, handbrake, steering;
    int gear;

    CAIRN_KERNEL bool operator==(const PackedControls& other) const {
        return throttle == other.throttle && brake == other.brake && handbrake == other.handbrake &&
               steering == other.steering && gear == other.gear;
    }
};

/// A wheel in the last step. Vectors are along the world's axes.
template <class Real>
struct WheelMotion {
    Real found;        // the compression that the cast found, as the step began
    Real compression;  // and as it ends
    Real stop_load;    // the steady part of its bump stop's force
    Real spin, angle, steer;
    std::array<Real, 2> deflection;  // of the tread, forwards and to the left; its length is 1 at the peak
    std::array<Real, 2> slip;        // the slip ratio, and the tangent of the slip angle
    Vector3<Real> arm;               // from the chassis's centre to where it touches
    Vector3<Real> normal, force;
    Real least_mass;  // that a dynamic ground needs
    int ground;       // its index less the chassis's, so 0 in the air
    std::uint32_t material;
};

template <class Real>
struct VehicleMotion {
    std::array<WheelMotion<Real>, kMaxWheels> wheels;
    Spatial<Real> on_chassis;  // about its centre
    Real engine_speed;
    Real has_started;  // if not, its wheels are taken to roll with it
    int gear;          // from 0
    int is_reverse;    // if so, `gear` is 0
};

/// What a wheel's cast has found.
template <class Real>
struct WheelCast {
    int ground;  // a body, or −1
    std::uint32_t material;
    Real compression;
    Vector3<Real> normal;
    Real static_friction, friction;
    Real rolling_resistance;  // a length
};

struct VehicleCounts {
    int vehicles, wheels;
};

/// What the stage of vehicles works with.
template <class Real>
struct VehicleScratch {
    int* awake;                 // joints
    int* to_cast;               // wheels, as kMaxWheels · joint + wheel
    WheelCast<Real>* casts;     // by that number
    VehicleMotion<Real>* next;  // for each joint
};

}  // namespace cairn
