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
    Piece<Real> piece_a = view.shapes.piece(a.shape, key.child_a);
    Piece<Real> piece_b = view.shapes.piece(b.shape, key.child_b);
    Vector3<Real> offset = vector_cast<Real>(a.position - b.position);  // of the bodies' centres
    Vector3<Real> velocity = view.bodies.sweep[key.a].xyz() - view.bodies.sweep[key.b].xyz();
    Real spin_speed = view.bodies.sweep[key.a].w + view.bodies.sweep[key.b].w;

    [[nodiscard]] CAIRN_KERNEL const Shape<Real>& shape_a() const { return *piece_a.shape; }
    [[nodiscard]] CAIRN_KERNEL const Shape<Real>& shape_b() const { return *piece_b.shape; }
    [[nodiscard]] CAIRN_KERNEL Part<Real> part_a() const { return piece_a.part(); }
    [[nodiscard]] CAIRN_KERNEL Part<Real> part_b() const { return piece_b.part(); }
    [[nodiscard]] CAIRN_KERNEL bool has_sensor() const { return a.role == Role::Sensor || b.role == Role::Sensor; }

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

    /// A slower pair can't stray from its contact planes.
    [[nodiscard]] CAIRN_KERNEL bool is_fast() const { return travel() > Real(kSlowMargins) * margin(); }

    /// The most that spin can accelerate a point of one part towards the other.
    [[nodiscard]] CAIRN_KERNEL Real spin_acceleration() const {
        const auto of = [&](int body) {
            return length(view.bodies.velocity[body].angular.xyz()) * view.bodies.sweep[body].w;
        };
        return of(key.a) + of(key.b);
    }

    /// Where the parts are.
    struct Moment {
        Quaternion<Real> rotation_b;
        Transform<Real> a_in_b;
        Vector3<Real> arm_a;  // from body a's centre to its part's
    };

    [[nodiscard]] CAIRN_KERNEL Moment at(Real time) const {
        Quaternion<Real> of_a = a.rotation;
        Quaternion<Real> of_b = b.rotation;
        if (time > 0) {
            of_a = spun(of_a, view.bodies.velocity[key.a].angular.xyz(), time);
            of_b = spun(of_b, view.bodies.velocity[key.b].angular.xyz(), time);
        }
        const Transform<Real> on_a = piece_a.on(of_a);
        const Transform<Real> on_b = piece_b.on(of_b);
        const Vector3<Real> apart = add_scaled(offset, velocity, time) + (on_a.position - on_b.position);
        return {on_b.rotation, {inverse(on_b.rotation) * on_a.rotation, unrotate(on_b.rotation, apart)}, on_a.position};
    }
};

}  // namespace cairn
