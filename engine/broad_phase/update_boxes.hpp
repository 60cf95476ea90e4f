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
        const Placement<Real>& place = bodies.placement[body];
        const Bounds box = bodies.box[body];
        bodies.gravity[body] = gravity_on(body, place);
        if (place.motion == Motion::Kinematic && view.uses(kLoads)) follow_errand(body);
        const bool still = !box.is_empty() && is_still(body, place);
        if (!still && view.is_shelved(body)) view.rouse_shelf();
        if (still || place.role == Role::Absent) {
            bodies.activity[body] = place.role == Role::Absent ? kStill | kBoxMoved | kReplaced : kStill;
            if (place.role == Role::Absent) bodies.new_box[body] = Bounds::empty();
            bodies.sweep[body] = {};
            return;
        }
        const Shape<Real> shape = view.shapes[place.shape];
        const Spatial<Real> velocity = unpack(bodies.velocity[body]);
        const Real spin_speed = surface_advance(shape.collider, unrotate(place.rotation, velocity.angular));
        bodies.sweep[body] = pack(velocity.linear, spin_speed);

        const Real dt = view.time_step();
        const Real margin = greater(shape.margin() / 2, view.fall_in_step(body));
        const Vector3<Real> half = half_extents(shape.collider, place.rotation, spin_speed * dt) + splat(margin);
        const auto swept = [&](Real steps, Real padding) {
            const Vector3<Real> midway = velocity.linear * (steps * dt / 2);
            const Vector3<float> reach = vector_cast<float>(half + abs_each(midway) + splat(padding));
            return Bounds::around(place.position + vector_cast<double>(midway), reach, bodies.identity[body].world);
        };
        const Real padding = place.motion == Motion::Static ? 0 : Real(kPaddingPerRadius) * shape.collider.outer_radius;
        const Bounds padded = swept(Real(1 + kPaddingSteps), padding);
        const bool too_large = dot(box.size(), splat(1.0F)) > dot(padded.size(), splat(kMostExcess));
        // Triangles and children have pairs of their own, and can move inside a box that does not.
        const bool parts_move = shape.parts > 0 && (place.is_dynamic() || has_velocity(body));
        const bool moved = !box.holds(swept(1, 0)) || too_large || parts_move;
        bodies.activity[body] = (moved ? kBoxMoved : 0) | (box.is_empty() ? kReplaced : 0);
        if (!moved) return;
        bodies.new_box[body] = padded;
        accumulate(view.counts->trees[place.searches() ? kDynamicTree : kFixedTree].moved, 1);
    }

private:
    static constexpr float kMostExcess = 1.12F;

    [[nodiscard]] CAIRN_KERNEL Vector4<Real> gravity_on(int body, const Placement<Real>& place) const {
        if (!place.is_dynamic()) return {};
        const Vector4<Real> gravity = view.gravity[view.bodies.identity[body].world];
        const Real scale = view.bodies.traits[body].gravity_scale;
        const unsigned locks = view.uses(kLockedTravel) ? view.bodies.locked_travel[body] : 0;
        const Vector3<Real> pull = without_axes(gravity.xyz() * scale, locks);
        return pack(pull, locks == 0 ? gravity.w * abs(scale) : length(pull));
    }

    CAIRN_KERNEL void follow_errand(int body) const {
        const PackedSpatial<Real> way = view.bodies.load[body];
        if (way.linear.w == Real(kPlainLoad)) return;
        const Real rate = way.linear.w == Real(kOnErrand) ? 1 / view.time_step() : Real(0);
        view.bodies.unconstrained[body] = view.bodies.velocity[body];  // for TakeBackErrand
        view.bodies.velocity[body] = {pack(way.linear.xyz() * rate), pack(way.angular.xyz() * rate)};
    }

    [[nodiscard]] CAIRN_KERNEL bool has_velocity(int body) const {
        const Spatial<Real> velocity = unpack(view.bodies.velocity[body]);
        return length_squared(velocity.linear) + length_squared(velocity.angular) > 0;
    }

    [[nodiscard]] CAIRN_KERNEL bool is_still(int body, const Placement<Real>& place) const {
        if (place.is_dynamic()) return view.bodies.rest[body].sleep == kAsleep;
        return !has_velocity(body) && length_squared(view.bodies.surface_velocity[body].xyz()) == 0;
    }

    // Spin about an axis of symmetry brings a shape no nearer to anything.
    CAIRN_KERNEL static Real surface_advance(const Collider<Real>& collider, Vector3<Real> local_spin) {
        if (collider.kind == ShapeKind::Capsule || collider.kind == ShapeKind::Cylinder) local_spin.y = 0;
        return length(local_spin) * collider.spin_radius;
    }
};

/// Gives a kinematic body the velocity that it had before UpdateBoxes sent it to its target.
template <class Real>
struct TakeBackErrand {
    Bodies<Real> bodies;

    CAIRN_KERNEL void operator()(int body) const {
        if (bodies.placement[body].motion == Motion::Kinematic && bodies.load[body].linear.w != Real(kPlainLoad))
            bodies.velocity[body] = bodies.unconstrained[body];
    }
};

}  // namespace cairn
