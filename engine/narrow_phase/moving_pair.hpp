#pragma once

#include "math/hash.hpp"
#include "world/step_view.hpp"

namespace cairn {

/// Of a pair's key, in ids that are local to its world.
template <class Real>
CAIRN_KERNEL std::uint32_t hash_of(const Bodies<Real>& bodies, const PairKey& key) {
    return mix(mix(mix(bodies.identity[key.a].local, bodies.identity[key.b].local), key.child_a), key.child_b);
}

/// The two parts of a pair, as they would move through the step if nothing touched them.
template <class Real>
struct MovingPair {
    const StepView<Real>& view;
    PairKey key;
    Placement<Real> a = view.bodies.placement[key.a];
    Placement<Real> b = view.bodies.placement[key.b];
    Vector3<Real> offset = vector_cast<Real>(a.position - b.position);
    Vector3<Real> velocity = view.bodies.sweep[key.a].xyz() - view.bodies.sweep[key.b].xyz();
    Real spin_speed = view.bodies.sweep[key.a].w + view.bodies.sweep[key.b].w;

    [[nodiscard]] CAIRN_KERNEL const Shape<Real>& shape_a() const { return view.shapes[a.shape]; }
    [[nodiscard]] CAIRN_KERNEL const Shape<Real>& shape_b() const { return view.shapes[b.shape]; }
    [[nodiscard]] CAIRN_KERNEL Part<Real> part_a() const { return {shape_a().collider, key.child_a}; }
    [[nodiscard]] CAIRN_KERNEL Part<Real> part_b() const { return {shape_b().collider, key.child_b}; }

    /// They get a contact if they come this near.
    [[nodiscard]] CAIRN_KERNEL Real margin() const {
        return greater(lesser(shape_a().margin(), shape_b().margin()), view.fall_in_step(key.a));
    }

    /// They count as touching if they are this near.
    [[nodiscard]] CAIRN_KERNEL Real slop() const {
        return Real(kSlopPerMargin) * lesser(shape_a().margin(), shape_b().margin());
    }

    /// The most that the gap along a normal, in the world's frame, can close in a second.
    [[nodiscard]] CAIRN_KERNEL Real closing_speed(const Vector3<Real>& normal) const {
        return greater(spin_speed - dot(velocity, normal), Real(0));
    }

    /// The most that any gap can close in the step.
    [[nodiscard]] CAIRN_KERNEL Real travel() const { return (length(velocity) + spin_speed) * view.time_step(); }

    struct Moment {
        Quaternion<Real> rotation_b;
        Transform<Real> a_in_b;
    };

    [[nodiscard]] CAIRN_KERNEL Moment at(Real time) const {
        Quaternion<Real> of_a = a.rotation;
        Quaternion<Real> of_b = b.rotation;
        if (time > 0) {
            of_a = spun(of_a, view.bodies.velocity[key.a].angular.xyz(), time);
            of_b = spun(of_b, view.bodies.velocity[key.b].angular.xyz(), time);
        }
        return {of_b, {inverse(of_b) * of_a, unrotate(of_b, add_scaled(offset, velocity, time))}};
    }
};

}  // namespace cairn
