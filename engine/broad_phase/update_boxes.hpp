#pragma once

#include "world/step_view.hpp"

namespace cairn {

/// Sees how each body is moving, and gives it a new box if it may leave its old one in this step.
template <class Real>
struct UpdateBoxes {
    StepView<Real> view;

    CAIRN_KERNEL void operator()(int body) const {
        const Bodies<Real>& bodies = view.bodies;
        view.broad_phase.found_before[body] = 0;
        const Placement<Real> place = bodies.placement[body];
        const Bounds box = bodies.box[body];
        if (!box.is_empty() && is_still(body, place)) {
            bodies.activity[body] = kStill;
            bodies.sweep[body] = {};
            return;
        }
        const Shape<Real> shape = view.shapes[place.shape];
        const Twist<Real> velocity = unpack(bodies.velocity[body]);
        const Real spin_speed = surface_advance(shape.collider, unrotate(place.rotation, velocity.angular));
        bodies.sweep[body] = pack(velocity.linear, spin_speed);

        const Real dt = view.time_step();
        const Real margin = greater(shape.margin() / 2, place.is_dynamic() ? view.fall_in_step(body) : Real(0));
        const Vector3<Real> half = half_extents(shape.collider, place.rotation, spin_speed * dt) + splat(margin);
        const auto swept = [&](Real steps, Real padding) {
            const Vector3<Real> midway = velocity.linear * (steps * dt / 2);
            const Vector3<float> reach = vector_cast<float>(half + abs_each(midway) + splat(padding));
            return Bounds::around(place.position + vector_cast<double>(midway), reach, bodies.identity[body].world);
        };
        const Real padding = place.motion == Motion::Static ? 0 : Real(kPaddingPerRadius) * shape.collider.outer_radius;
        const Bounds padded = swept(Real(1 + kPaddingSteps), padding);
        const bool too_large = dot(box.size(), splat(1.0F)) > dot(padded.size(), splat(kMostExcess));
        // A mesh's pairs are with its triangles, which can move inside a box that does not.
        const bool mesh_moves = shape.collider.kind == ShapeKind::Mesh && has_velocity(body);
        const bool moved = !box.holds(swept(1, 0)) || too_large || mesh_moves;
        bodies.activity[body] = moved ? kBoxMoved : 0;
        if (!moved) return;
        bodies.new_box[body] = padded;
        accumulate(view.counts->trees[place.is_dynamic() ? kDynamicTree : kFixedTree].moved, 1);
    }

private:
    static constexpr float kMostExcess = 1.12F;

    [[nodiscard]] CAIRN_KERNEL bool has_velocity(int body) const {
        const Twist<Real> velocity = unpack(view.bodies.velocity[body]);
        return length_squared(velocity.linear) + length_squared(velocity.angular) > 0;
    }

    [[nodiscard]] CAIRN_KERNEL bool is_still(int body, const Placement<Real>& place) const {
        if (place.is_dynamic()) return view.bodies.rest[body].asleep != 0;
        return !has_velocity(body) && length_squared(view.bodies.surface_velocity[body].xyz()) == 0;
    }

    // Spin about an axis of symmetry brings a shape no nearer to anything.
    CAIRN_KERNEL static Real surface_advance(const Collider<Real>& collider, Vector3<Real> local_spin) {
        if (collider.kind == ShapeKind::Capsule || collider.kind == ShapeKind::Cylinder) local_spin.y = 0;
        return length(local_spin) * collider.spin_radius;
    }

    CAIRN_KERNEL static Vector3<Real> half_extents(const Collider<Real>& collider, const Quaternion<Real>& rotation,
                                                   Real spin_reach) {
        const Matrix3<Real> axes = to_matrix(rotation);
        const Real rounding = collider.kind == ShapeKind::Capsule ? collider.inner_radius : 0;
        const Matrix3<Real> spread{abs_each(axes.x), abs_each(axes.y), abs_each(axes.z)};
        const Vector3<Real> half = spread * (collider.half_extents - splat(rounding)) + splat(rounding + spin_reach);
        return lesser_each(half, splat(collider.outer_radius));
    }
};

}  // namespace cairn
