// Joints on the device. A joint measures up to six coordinates of body b relative to body a. Each is locked, or free
// with perhaps a drive, which is any of a spring, a motor and limits.
#pragma once

#include <array>
#include <cstdint>

#include "islands/islands.hpp"
#include "joints/joined_pairs.hpp"
#include "lcp/graph.hpp"

namespace cairn {

enum Coordinate { kAlongX, kAlongY, kAlongZ, kHeading, kElevation, kTwist, kCoordinates };

inline constexpr unsigned kTravels = 0b000111, kSwings = 0b011000, kEveryCoordinate = 0b111111;

/// What the coordinates mean.
enum class JointKind : std::uint8_t {
    None,      // there are none
    Point,     // three, along the world's axes
    Frames,    // as their names say
    Cone,      // the same, but kHeading is the angle between the x axes, and there is no kElevation
    Distance,  // kAlongX is the distance between the anchors
    Gear,      // kAlongX is the error between two other joints
    Custom,    // each is one of the user's rows
};

/// A drive's rows, in the order that they are solved.
enum DriveRow { kSpringRow, kMotorRow, kLowerRow, kUpperRow, kDriveRows };

struct alignas(16) JointHeader {
    int a, b;  // bodies of any motion, or kFixed for the world
    JointKind kind;
    std::uint8_t locked;  // a bit for each coordinate
    std::uint8_t bodies_collide;
    std::uint8_t breakable;
    std::uint32_t drive_rows;  // a bit for each DriveRow of each coordinate

    [[nodiscard]] CAIRN_KERNEL bool locks(int coordinate) const { return (locked >> coordinate & 1) != 0; }
    [[nodiscard]] CAIRN_KERNEL unsigned rows_of(int coordinate) const {
        return drive_rows >> kDriveRows * coordinate & 15;
    }
    [[nodiscard]] CAIRN_KERNEL bool uses(int coordinate) const { return locks(coordinate) || rows_of(coordinate) != 0; }
    [[nodiscard]] CAIRN_KERNEL bool has_row(int coordinate, int row) const {
        return (rows_of(coordinate) >> row & 1) != 0;
    }
    [[nodiscard]] CAIRN_KERNEL bool has_form_of(const JointHeader& other) const {
        return kind == other.kind && locked == other.locked && drive_rows == other.drive_rows;
    }
    /// A block has the locked coordinates' rows, and then the drives'.
    [[nodiscard]] CAIRN_KERNEL int row_of(int coordinate) const {
        return count_bits(locked & ((1U << coordinate) - 1));
    }
    [[nodiscard]] CAIRN_KERNEL int row_of(int coordinate, int row) const {
        return count_bits(locked) + count_bits(drive_rows & ((1U << (kDriveRows * coordinate + row)) - 1));
    }
    [[nodiscard]] CAIRN_KERNEL bool is_hinge() const {
        return kind == JointKind::Frames && locked == (kTravels | kSwings);
    }
    [[nodiscard]] CAIRN_KERNEL bool is_wide() const { return kind == JointKind::Gear || kind == JointKind::Custom; }
    /// What Axis::Main means.
    [[nodiscard]] CAIRN_KERNEL int main() const {
        return kind == JointKind::Distance || is_wide() || locks(kTwist) ? kAlongX : kTwist;
    }
};

/// In each body's frame.
template <class Real>
struct JointAnchors {
    Vector4<Real> a;  // w: the size against which its strain is measured
    Vector4<Real> b;  // w: a rod's length
};

/// The joint's frame in each body's. They agree where the joint is at 0.
template <class Real>
struct JointAxes {
    Quaternion<Real> a, b;
};

template <class Real>
struct Drive {
    Real lower, upper;
    Real goal, motor_force, is_servo;  // the goal is a motor's speed, or a servo's target
    Real stiffness, damping, target, speed, spring_force;
};

/// One for each coordinate: a force in the state, and an impulse within a step.
template <class Real>
struct alignas(2 * sizeof(Real)) JointForces : std::array<Real, kCoordinates> {};

struct alignas(16) JointMemory {
    ColourTag tag;
    float strain;
    int turns : 31;  // to add to a twist within ±π
    unsigned is_driven : 1;
    float twist;  // when last seen
};

/// What the sweeps find out about a joint.
template <class T>
struct alignas(Vector4<T>) JointProgress {
    T twist, turns;  // as in JointMemory
    T strain;        // JointMemory's, divided by the square of the count of substeps
    T driven;        // 1 or 0
};

/// What the sweeps make joints' rows from, in the order of the blocks.
template <class Real>
struct JointBlocks {
    JointHeader* header;
    JointAnchors<Real>* anchors;
    JointAxes<Real>* axes;
    Vector4<Real>* apart;  // from a's centre to b's, at the start of the step
    JointProgress<Real>* progress;
};

template <class Real>
struct Strength {
    Real force, torque;
};

template <class Real>
struct CustomEquation {
    Spatial<Real> a, b;
    Real speed, error, lower, upper;
    int friction_row, has_error;
};

inline constexpr double kUnseen = kHuge<double>;

struct Gearing {
    std::array<int, 2> joints;
    double ratio;
    double error;
    std::array<double, 2> last;  // the two joints' positions, or kUnseen
};

template <class Real>
struct Joints {
    // The state.
    JointHeader* header;
    JointAnchors<Real>* anchors;
    Vector3<double>* world_anchor;  // of the side that is the world
    JointAxes<Real>* axes;
    JointForces<Real>* forces;  // net, along each coordinate
    JointMemory* memory;
    // The state of features.
    std::array<Drive<Real>, kCoordinates>* drives;
    std::array<std::array<Real, kDriveRows>, kCoordinates>* drive_forces;
    std::array<CustomEquation<Real>, kCoordinates>* equations;
    Gearing* gearing;
    Strength<Real>* strength;
    // For one step.
    JointBlocks<Real> blocks;
    JointForces<Real>* summed;  // the impulses of a breakable joint

    JoinedPairs joined;
};

}  // namespace cairn
