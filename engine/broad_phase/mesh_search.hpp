#pragma once

#include "broad_phase/tree.hpp"
#include "world/step_view.hpp"

namespace cairn {

/// Calls visit(triangle) for each triangle of the body `mesh` that may come near `box` in this step.
template <class Real, class Visit>
CAIRN_KERNEL void for_each_triangle(const StepView<Real>& view, int mesh, const Bounds& box, const Visit& visit) {
    const Placement<Real> place = view.bodies.placement[mesh];
    const Shape<Real>& shape = view.shapes[place.shape];
    const Twist<Real> velocity = unpack(view.bodies.velocity[mesh]);
    const Vector3<Real> centre = vector_cast<Real>(vector_cast<double>(box.centre()) - place.position);
    const Vector3<Real> half = vector_cast<Real>(box.size()) * Real(0.5);
    const Real furthest = length(centre) + length(half);
    const Real travel = (length(velocity.linear) + length(velocity.angular) * furthest) * view.time_step();
    const Real rounding = 4 * Real(kEpsilon<float>) * (furthest + Real(length(box.centre())));

    const Matrix3<Real> axes = to_matrix(place.rotation);
    const Vector3<Real> reach = transposed_times({abs_each(axes.x), abs_each(axes.y), abs_each(axes.z)}, half) +
                                splat(shape.margin() / 2 + travel + rounding);
    const Bounds local = Bounds::around(transposed_times(axes, centre), vector_cast<float>(reach));
    Tree(view.broad_phase.mesh_nodes + shape.first_node, shape.triangles).for_each_overlap(local, visit);
}

}  // namespace cairn
