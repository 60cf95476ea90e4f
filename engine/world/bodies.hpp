// Bodies on the device.
#pragma once

#include <cairn/body.hpp>
#include <cstdint>

#include "compute/intrinsics.hpp"
#include "geometry/bounds.hpp"
#include "lcp/bodies.hpp"
#include "math/functions.hpp"

namespace cairn {

enum class Role : std::uint8_t { Solid, Sensor, Absent };

enum Wish : std::uint8_t {
    kReportsContacts = 1,
    kReportsHits = 2,
    kReportsSleep = 4,
    kReportsMoves = 8,
    kStaysAwake = 16,
};

/// What a body is and where. The pose is its collider's: the centre of mass and the principal axes.
template <class Real>
struct Placement {
    Vector3<double> position;
    int shape;
    Motion motion;  // static, for an absent one
    Role role;
    std::uint8_t wishes;
    std::uint8_t locked_turn;  // a bit for each of the world's axes
    Quaternion<Real> rotation;

    [[nodiscard]] CAIRN_KERNEL bool is_dynamic() const { return motion == Motion::Dynamic; }
    /// Whether it looks for pairs. The rest can only be found.
    [[nodiscard]] CAIRN_KERNEL bool searches() const { return is_dynamic() || role == Role::Sensor; }
};

template <class Real>
struct alignas(16) Traits {
    Real linear_damping, angular_damping, gravity_scale, unused;
};

/// Ties are broken by `local`, so that a world has the same bits wherever it lies in a batch.
struct alignas(16) Identity {
    int world, local;
    std::uint32_t layers, mask;
};

/// A body that has been roused was asleep when it was edited.
enum Sleep { kNotAsleep, kAsleep, kRoused };

/// What a body remembers of its island.
struct alignas(16) Rest {
    float still_time;  // seconds
    float demand;      // the square of the substeps that the load called for, smoothed over time
    int tier;          // of the substeps taken
    int sleep;
};

/// The linear w of a body's load. A kinematic body's load is its way to a target. A spoilt load was not finite.
enum LoadTag { kPlainLoad, kOnErrand, kErrandDone, kSpoilt };

enum Activity : std::uint8_t {
    kBoxMoved = 1,  // has a new box in this step
    kStill = 2,     // neither it nor its surface moves, and it has not been edited
    kReplaced = 4,  // its last contacts mean nothing now
    // Events, for the bodies that ask.
    kFellAsleep = 8,
    kWoke = 16,
    kMoved = 32,
    kFrozen = 64,
};

template <class Real>
struct Bodies {
    // The state.
    Placement<Real>* placement;
    PackedSpatial<Real>* velocity;  // in the world's frame
    PackedSpatial<Real>* load;      // the force and the torque for the next step
    Vector4<Real>* inverse_mass;    // as in BodyMass
    Vector4<Real>* surface_velocity;
    Traits<Real>* traits;
    std::uint8_t* locked_travel;
    Identity* identity;
    Rest* rest;
    Bounds* box;  // holds the body's motion for some steps; empty once it has been replaced
    // For one step.
    Bounds* new_box;
    std::uint8_t* activity;
    Vector4<Real>* gravity;              // w is its length
    Vector4<Real>* sweep;                // its velocity, and in w how fast its spin can advance its surface
    PackedSpatial<Real>* outside;        // the whitened acceleration from gravity and the load; each w is a damping
    PackedSpatial<Real>* unconstrained;  // the solver's velocity, without this substep's impulses
    Vector4<Real>* clear_travel;         // as much of its travel as is clear of other bodies

    /// At the start of the step.
    [[nodiscard]] CAIRN_KERNEL BodyMass<Real> mass(int body) const {
        return mass_of(placement[body], inverse_mass[body]);
    }
    [[nodiscard]] CAIRN_KERNEL bool is(int body, Activity flag) const { return (activity[body] & flag) != 0; }
    [[nodiscard]] CAIRN_KERNEL Bounds box_now(int body) const {
        return is(body, kBoxMoved) ? new_box[body] : box[body];
    }

    /// Any number of threads may wake a body, or replace it, at once.
    CAIRN_KERNEL void wake(int body) const {
        atomic_store(rest[body].still_time, 0.0F);
        if (atomic_load(rest[body].sleep) == kAsleep) atomic_store(rest[body].sleep, kRoused);
    }
    CAIRN_KERNEL void replace(int body) const { atomic_store(box[body].low.w, Bounds::empty().low.w); }

    CAIRN_KERNEL static BodyMass<Real> mass_of(const Placement<Real>& place, const Vector4<Real>& inverse) {
        if (place.locked_turn == 0) return {place.rotation, inverse};
        const Matrix3<Real> axes = to_matrix(cairn::inverse(place.rotation));
        const auto about = [&](const Vector3<Real>& axis) { return 1 / length(divide_each(axis, inverse.xyz())); };
        const Vector3<Real> roots{about(axes.x), about(axes.y), about(axes.z)};
        return {place.rotation, pack(without_axes(roots, place.locked_turn), inverse.w)};
    }
};

/// The rotation after `time` at a steady angular velocity.
template <class Real>
CAIRN_KERNEL Quaternion<Real> spun(const Quaternion<Real>& rotation, const Vector3<Real>& angular_velocity, Real time) {
    if (time == 0 || length_squared(angular_velocity) == 0) return rotation;
    return normalised(rotation_by(angular_velocity * time) * rotation);
}

}  // namespace cairn
