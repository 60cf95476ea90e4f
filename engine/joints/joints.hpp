// Joints on the device.
#pragma once

#include <array>
#include <cstdint>

#include "islands/islands.hpp"
#include "lcp/graph.hpp"
#include "math/hash.hpp"

namespace cairn {

enum class JointKind : int { Ball, Hinge, Slider, Fixed };

/// The rows that may act along a joint's free axis, in the order that they are solved.
enum AxialRow { kMotorRow, kLowerRow, kUpperRow, kAxialRows };

struct alignas(16) JointHeader {
    int a, b;  // bodies of any motion, or kFixed for the world
    JointKind kind;
    std::uint16_t axial_rows;  // a bit for each AxialRow
    std::uint16_t is_servo;

    [[nodiscard]] CAIRN_KERNEL bool has(int row) const { return (axial_rows >> row & 1) != 0; }
    /// How many of the six freedoms it takes away.
    [[nodiscard]] CAIRN_KERNEL int locked() const {
        return kind == JointKind::Ball ? 3 : kind == JointKind::Fixed ? 6 : 5;
    }
};

/// In each body's frame.
template <class Real>
struct JointAnchors {
    Vector4<Real> a;  // w: the size against which its strain is measured
    Vector4<Real> b;
};

/// What every joint but a ball has. Each body's frame has x along the axis, and they agree where the joint is at 0.
template <class Real>
struct JointAxes {
    Quaternion<Real> a, b;
    Real lower, upper;
    Real goal;  // a motor's speed, or a servo's target
    Real max_force;
};

/// Forces in the state, and impulses within a step.
template <class Real>
struct JointForces {
    std::array<Real, 6> locked;
    std::array<Real, kAxialRows> axial;
};

struct alignas(16) JointMemory {
    ColourTag tag;
    float strain;
    int turns;    // of a hinge, to add to an angle within ±π
    float angle;  // that angle, when last seen
};

/// How a joint's rows were mixed to make them independent: the lower triangle of a matrix with a unit diagonal.
template <class Real>
struct alignas(16) Coupling {
    std::array<Real, 15> entries;

    CAIRN_KERNEL Real& at(int row, int column) { return entries[row * (row - 1) / 2 + column]; }
};

/// The pairs of bodies that have a joint, and so do not collide. A hash set that is at most half full.
struct JoinedPairs {
    Bits64* slots;
    unsigned mask;

    CAIRN_KERNEL void insert(int a, int b) const {
        for (unsigned i = first_slot(a, b);; i = (i + 1) & mask) {
            const Bits64 seen = compare_exchange(slots[i], 0, key(a, b));
            if (seen == 0 || seen == key(a, b)) return;
        }
    }

    [[nodiscard]] CAIRN_KERNEL bool holds(int a, int b) const {
        for (unsigned i = first_slot(a, b); slots[i] != 0; i = (i + 1) & mask) {
            if (slots[i] == key(a, b)) return true;
        }
        return false;
    }

private:
    CAIRN_KERNEL static Bits64 key(int a, int b) { return Bits64(lesser(a, b)) << 32 | Bits64(greater(a, b)); }
    [[nodiscard]] CAIRN_KERNEL unsigned first_slot(int a, int b) const {
        return mix(lesser(a, b), greater(a, b)) & mask;
    }
};

template <class Real>
struct Joints {
    // The state.
    JointHeader* header;
    JointAnchors<Real>* anchors;
    Vector3<double>* world_anchor;  // of the side that is the world
    JointAxes<Real>* axes;
    JointForces<Real>* forces;
    JointMemory* memory;
    // For one step.
    Coupling<Real>* coupling;

    JoinedPairs joined;
};

}  // namespace cairn
