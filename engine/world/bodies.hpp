// Bodies and shapes on the device. A struct that is part of the state has no padding, since the state is hashed.
#pragma once

#include <cairn/body.hpp>
#include <cstdint>

#include "broad_phase/bounds.hpp"
#include "lcp/bodies.hpp"
#include "math/functions.hpp"
#include "shapes/collider.hpp"
#include "world/constants.hpp"

namespace cairn {

template <class Real>
struct Shape {
    Collider<Real> collider;
    Real friction, restitution, rolling_resistance;
    int first_node, triangles;  // of a mesh's tree

    /// How near another part must be to get a contact, apart from their motion.
    [[nodiscard]] CAIRN_KERNEL Real margin() const {
        return lesser(Real(kContactMargin), Real(kMarginPerRadius) * collider.outer_radius);
    }
};

/// What a body is and where. The pose is its collider's: the centre of mass and the principal axes.
template <class Real>
struct Placement {
    Vector3<double> position;
    int shape;
    Motion motion;
    Quaternion<Real> rotation;

    [[nodiscard]] CAIRN_KERNEL bool is_dynamic() const { return motion == Motion::Dynamic; }
};

template <class Real>
struct alignas(2 * sizeof(Real)) Damping {
    Real linear, angular;
};

/// Ties are broken by `local`, so that a world has the same bits wherever it lies in a batch.
struct alignas(8) Identity {
    int world, local;
};

/// What a body remembers of its island.
struct alignas(16) Rest {
    float still_time;  // seconds
    float demand;      // the square of the substeps that the load called for, smoothed over time
    int tier;          // of the substeps taken
    int asleep;
};

enum Activity : std::uint8_t {
    kBoxMoved = 1,  // has a new box in this step
    kStill = 2,     // neither it nor its surface moves, and it has not been edited
};

template <class Real>
struct Bodies {
    // The state.
    Placement<Real>* placement;
    PackedTwist<Real>* velocity;  // in the world's frame
    Vector4<Real>* inverse_mass;  // as in BodyMass
    Vector4<Real>* surface_velocity;
    Damping<Real>* damping;
    Identity* identity;
    Rest* rest;
    Bounds* box;  // holds the body's motion for some steps; empty after an edit
    // For one step.
    Bounds* new_box;
    std::uint8_t* activity;
    Vector4<Real>* sweep;              // its velocity, and in w how fast its spin can advance its surface
    PackedTwist<Real>* unconstrained;  // the solver's velocity, without this substep's impulses
    Vector4<Real>* clear_travel;  // as much of its travel as is clear of other bodies

    /// At the start of the step.
    [[nodiscard]] CAIRN_KERNEL BodyMass<Real> mass(int body) const {
        return {placement[body].rotation, inverse_mass[body]};
    }
    [[nodiscard]] CAIRN_KERNEL bool is(int body, Activity flag) const { return (activity[body] & flag) != 0; }
    [[nodiscard]] CAIRN_KERNEL Bounds box_now(int body) const {
        return is(body, kBoxMoved) ? new_box[body] : box[body];
    }
};

/// The rotation after `time` at a steady angular velocity.
template <class Real>
CAIRN_KERNEL Quaternion<Real> spun(const Quaternion<Real>& rotation, const Vector3<Real>& angular_velocity, Real time) {
    if (time == 0 || length_squared(angular_velocity) == 0) return rotation;
    return normalised(rotation_by(angular_velocity * time) * rotation);
}

}  // namespace cairn
