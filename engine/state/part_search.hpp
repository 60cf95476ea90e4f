// Finds the triangles of a mesh, or the children of a compound, that may come near a box within a step.
#pragma once

#include "state/views.hpp"

namespace cairn {

/// A box along a body's axes that holds `box`, and `padding` more.
template <class Real>
CAIRN_KERNEL Bounds in_frame_of(const Placement<Real>& place, const Bounds& box, Real padding) {
    const Vector3<Real> centre = vector_cast<Real>(vector_cast<double>(box.centre()) - place.position);
    const Vector3<Real> half = vector_cast<Real>(box.size()) * Real(0.5);
    const Real rounding = 4 * Real(kEpsilon<float>) * (length(centre) + length(half) + Real(length(box.centre())));
    const Vector3<Real> reach = rotated_extents(half, inverse(place.rotation)) + splat(padding + rounding);
    return Bounds::around(unrotate(place.rotation, centre), vector_cast<float>(reach));
}

/// Metres. The pairs of a body's parts hold until those have moved this far.
template <class Real>
CAIRN_KERNEL Real part_padding(const Placement<Real>& place, const Shape<Real>& shape) {
    return shape.parts > 0 && place.motion != Motion::Static ? shape.margin() / 2 : 0;
}

/// A body's share of the distance within which parts make a pair, apart from their motion in this step.
template <class Real>
CAIRN_KERNEL Real margin_of(const StepInputs<Real>& view, int body) {
    const Placement<Real>& place = view.bodies.placement[body];
    const Shape<Real>& shape = view.shapes[place.shape];
    return greater(shape.margin() / 2, view.fall_in_step(body)) + part_padding(place, shape);
}

/// How far past its present place a part may reach in this step, if it is within `distance` of its body's centre.
template <class Real>
CAIRN_KERNEL Real reach_in_step(const StepInputs<Real>& view, int body, const Shape<Real>& shape, Real distance) {
    const Spatial<Real> velocity = unpack(view.motion.velocity[body]);
    const Real speed =
        fma(length(velocity.angular), lesser(distance, shape.collider.outer_radius), length(velocity.linear));
    return fma(speed, view.time_step(), margin_of(view, body));
}

/// Calls visit(part) for each triangle or child of a body that may come near `box` in this step.
template <class Real, class Visit>
CAIRN_KERNEL void for_each_part(const StepInputs<Real>& view, int body, const Bounds& box, const Visit& visit) {
    const Placement<Real> place = view.bodies.placement[body];
    const Shape<Real>& shape = view.shapes[place.shape];
    if (shape.parts == 0) return visit(0);
    const Real furthest =
        Real(length(vector_cast<double>(box.centre()) - place.position)) + Real(length(box.size())) / 2;
    view.shapes.tree_of(shape).for_each_overlap(in_frame_of(place, box, reach_in_step(view, body, shape, furthest)),
                                                visit);
}

/// A box that holds a child of a compound throughout this step.
template <class Real>
CAIRN_KERNEL Bounds box_of_child(const StepInputs<Real>& view, int body, int child) {
    const Placement<Real> place = view.bodies.placement[body];
    const ShapePart<Real> part = view.shapes.part(place.shape, child);
    const Transform<Real> pose = part.on(place.rotation);
    const Collider<Real>& collider = part.shape->collider;
    const Real reach =
        reach_in_step(view, body, view.shapes[place.shape], length(pose.position) + collider.outer_radius);
    return Bounds::around(place.position + vector_cast<double>(pose.position),
                          vector_cast<float>(half_extents(collider, pose.rotation) + splat(reach)));
}

/// Finds where the children of a compound may meet the parts of another compound or a mesh. It goes by their relative
/// motion, since either body searches again once it has used up its padding.
template <class Real>
struct MeetingParts {
    const StepInputs<Real>& view;
    int compound, other;
    Placement<Real> own = view.bodies.placement[compound];
    Placement<Real> place = view.bodies.placement[other];
    const Shape<Real>& shape = view.shapes[place.shape];
    Vector3<Real> offset = vector_cast<Real>(own.position - place.position);
    Real reach = fma(length(view.motion.velocity[compound].linear.xyz() - view.motion.velocity[other].linear.xyz()),
                     view.time_step(),
                     margin_of(view, compound) + margin_of(view, other) + 8 * Real(kEpsilon<float>) * length(offset));

    [[nodiscard]] CAIRN_KERNEL bool bodies_meet() const {
        return length(offset) <= view.shapes[own.shape].collider.outer_radius + shape.collider.outer_radius + reach;
    }

    /// Calls visit(part) for the parts of the other body. Boxes are tested along its axes, and then along the child's.
    template <class Visit>
    CAIRN_KERNEL void for_each_near(int child, const Visit& visit) const {
        const ShapePart<Real> part = view.shapes.part(own.shape, child);
        const Collider<Real>& collider = part.shape->collider;
        const Transform<Real> on = part.on(own.rotation);
        const Transform<Real> pose{inverse(place.rotation) * on.rotation,
                                   unrotate(place.rotation, offset + on.position)};
        const Real furthest =
            lesser(length(pose.position) + collider.outer_radius + reach, shape.collider.outer_radius);
        const Real of_spin =
            fma(spin_of(compound), length(on.position) + collider.outer_radius, spin_of(other) * furthest);
        const Vector3<Real> padding = splat(fma(of_spin, view.time_step(), reach));
        const Bounds box =
            Bounds::around(pose.position, vector_cast<float>(half_extents(collider, pose.rotation) + padding));
        view.shapes.tree_of(shape).for_each_overlap(box, [&](int index) {
            const ChildShape<Real>* found = view.shapes.part(place.shape, index).child;
            if (found != nullptr) {
                const Vector3<Real> apart = abs_each(unrotate(pose.rotation, found->pose.position - pose.position));
                const Vector3<Real> extents =
                    half_extents(found->shape.collider, inverse(pose.rotation) * found->pose.rotation);
                if (greatest_of(apart - extents - collider.half_extents - padding) > 0) return;
            }
            visit(index);
        });
    }

private:
    [[nodiscard]] CAIRN_KERNEL Real spin_of(int body) const { return length(view.motion.velocity[body].angular.xyz()); }
};

}  // namespace cairn
