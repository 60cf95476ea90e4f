// Joints on the device. A joint measures up to six coordinates of body b relative to body a. Each is locked, or free
// with perhaps a drive, which is any of a spring, a motor and limits. stages/joints/joint_frames.hpp has the equations.
#pragma once

#include <array>
#include <cstdint>

#include "lcp/graph.hpp"

namespace cairn {

/// Along the axes of the joint's frame on body a, then the two angles of swing, and the angle of twist about x.
enum Coordinate { kAlongX, kAlongY, kAlongZ, kHeading, kElevation, kTwist, kCoordinates };

/// Sets of coordinates, with a bit for each.
inline constexpr unsigned kTranslations = 0b000111, kSwings = 0b011000, kEveryCoordinate = 0b111111;

/// What the coordinates mean. Snapshots hold these values.
enum class JointKind : std::uint8_t {
    None,      // there are none: an ignored pair, or an empty slot
    Point,     // three, along the world's axes: a plain ball joint
    Frames,    // all six, as Coordinate names them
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
    std::uint32_t drive_rows : 24;  // a bit for each DriveRow of each coordinate
    std::uint32_t actuated : 8;     // a bit for each coordinate whose Actuation is not all zeros

    [[nodiscard]] CAIRN_KERNEL bool locks(int coordinate) const { return (locked >> coordinate & 1) != 0; }
    [[nodiscard]] CAIRN_KERNEL unsigned drive_rows_of(int coordinate) const {
        return drive_rows >> kDriveRows * coordinate & 15;
    }
    [[nodiscard]] CAIRN_KERNEL bool uses(int coordinate) const {
        return locks(coordinate) || drive_rows_of(coordinate) != 0;
    }
    [[nodiscard]] CAIRN_KERNEL bool has_row(int coordinate, int row) const {
        return (drive_rows_of(coordinate) >> row & 1) != 0;
    }
    /// Whether both have the same rows, and so can be solved in neighbouring SIMD lanes.
    [[nodiscard]] CAIRN_KERNEL bool has_rows_of(const JointHeader& other) const {
        return kind == other.kind && locked == other.locked && drive_rows == other.drive_rows;
    }
    /// The index in the block of a locked coordinate's row, or of a DriveRow. The locked rows come first.
    [[nodiscard]] CAIRN_KERNEL int row_of(int coordinate) const {
        return count_bits(locked & ((1U << coordinate) - 1));
    }
    [[nodiscard]] CAIRN_KERNEL int row_of(int coordinate, int row) const {
        return count_bits(locked) + count_bits(drive_rows & ((1U << (kDriveRows * coordinate + row)) - 1));
    }
    [[nodiscard]] CAIRN_KERNEL bool is_hinge() const {
        return kind == JointKind::Frames && locked == (kTranslations | kSwings);
    }
    [[nodiscard]] CAIRN_KERNEL bool is_wide() const { return kind == JointKind::Gear || kind == JointKind::Custom; }
    /// The Coordinate that the public Axis::Main stands for.
    [[nodiscard]] CAIRN_KERNEL int main() const {
        return kind == JointKind::Distance || is_wide() || locks(kTwist) ? kAlongX : kTwist;
    }
};

template <class Real>
struct alignas(Vector4<Real>) JointAnchors {
    Vector3<Real> a;   // in body a's frame
    Real strain_size;  // the length against which its strain is measured
    Vector3<Real> b;   // in body b's frame
    Real rod_length;
};

/// The rotation of the joint's frame in each body's frame. The two frames line up when the joint's angles are all 0.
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

/// The rest of a drive. Zeros mean that it has none of these.
template <class Real>
struct Actuation {
    Real target_speed;  // of a servo's target
    Real armature, friction, most_speed, force;
};

/// One for each coordinate: a force in the state, and an impulse within a step.
template <class Real>
struct alignas(2 * sizeof(Real)) JointForces : std::array<Real, kCoordinates> {};

/// What a joint carries from one step to the next, besides its forces.
struct alignas(16) JointHistory {
    ColourTag tag;
    float strain;            // as in IslandEdge
    int revolutions : 31;    // whole ones, to add to a twist within ±π
    unsigned is_driven : 1;  // a drive is taking it somewhere, so its island must not sleep
    float twist;             // when last seen, within ±π
};

/// The parts of JointHistory that change within a step, as numbers that SIMD lanes can hold.
template <class T>
struct alignas(Vector4<T>) JointProgress {
    T twist, revolutions;
    T strain;  // JointHistory's, divided by the square of the count of substeps
    T driven;  // 1 or 0
};

/// What the sweeps make joints' rows from. It lasts for one step, and is in the order of the blocks.
template <class Real, Access kAccess = Access::Write>
struct JointBlocks {
    Column<JointHeader, kAccess> header;
    Column<JointAnchors<Real>, kAccess> anchors;
    Column<JointAxes<Real>, kAccess> axes;
    Column<Vector4<Real>, kAccess> between_centres;  // from a's to b's, at the start of the step
    Column<JointProgress<Real>, kAccess> progress;
};

/// The force and the torque at which a joint breaks.
template <class Real>
struct Strength {
    Real force, torque;
};

/// One row of a custom joint: the public CustomRow, as the kernels read it.
template <class Real>
struct CustomEquation {
    Spatial<Real> a, b;  // the Jacobian
    Real speed, error, lower, upper;
    int friction_row, has_error;
};

inline constexpr double kNotYetSeen = kHuge<double>;

struct Gearing {
    std::array<int, 2> joints;
    double ratio;
    double error;                         // C, summed from the changes of the two positions
    std::array<double, 2> last_position;  // of the two joints, or kNotYetSeen
};

/// The force of each DriveRow of each coordinate.
template <class Real>
using DriveForces = std::array<std::array<Real, kDriveRows>, kCoordinates>;

/// The state of each joint.
template <class Real, Access kAccess = Access::Write>
struct Joints {
    Column<JointHeader, kAccess> header;
    Column<JointAnchors<Real>, kAccess> anchors;
    Column<Vector3<double>, kAccess> world_anchor;  // of the side that is the world, if one is
    Column<JointAxes<Real>, kAccess> axes;
    Column<JointForces<Real>, kAccess> forces;  // net, along each coordinate, in the last substep
    Column<JointHistory, kAccess> history;

    // These are not allocated until the world uses their Feature.
    Column<std::array<Drive<Real>, kCoordinates>, kAccess> drives;
    Column<std::array<Actuation<Real>, kCoordinates>, kAccess> actuation;
    Column<DriveForces<Real>, kAccess> drive_forces;
    Column<std::array<CustomEquation<Real>, kCoordinates>, kAccess> equations;
    Column<Gearing, kAccess> gearing;
    Column<Strength<Real>, kAccess> strength;
};

template <class Real>
using ConstJoints = Joints<Real, Access::Read>;

}  // namespace cairn
