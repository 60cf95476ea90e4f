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

/// How far past its present place a part may reach in this step, if it is within `distance` of its body's centre.
template <class Real>
CAIRN_KERNEL Real reach_in_step(const StepInputs<Real>& view, int body, const Shape<Real>& shape, Real distance) {
    const Spatial<Real> velocity = unpack(view.motion.velocity[body]);
    const Real speed =
        fma(length(velocity.angular), lesser(distance, shape.collider.outer_radius), length(velocity.linear));
    return fma(speed, view.time_step(), greater(shape.margin() / 2, view.fall_in_step(body)));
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

}  // namespace cairn
