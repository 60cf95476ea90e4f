// The equations of each kind of joint. A row measures body b relative to body a: along a direction u,
//     u·(vb + ωb × rb − va − ωa × ra),   with the gap u·(pb − pa),
// and about it, u·(ωb − ωa). The locked rows come first. The sixth row of a hinge or a slider is its free axis.
#pragma once

#include "lcp/rows.hpp"
#include "world/step_view.hpp"

namespace cairn {

/// A joint's two ends, at a moment within the step.
template <class Real>
class JointFrames {
public:
    CAIRN_KERNEL JointFrames(const StepView<Real>& view, int joint, const JointHeader& header, Real time)
        : a_(end_of(view, joint, header.a, view.joints.anchors[joint].a.xyz(), time)),
          b_(end_of(view, joint, header.b, view.joints.anchors[joint].b.xyz(), time)),
          apart_(vector_cast<Real>(b_.start - a_.start) + (b_.travel - a_.travel) + (b_.arm - a_.arm)) {}

    CAIRN_KERNEL void make_rows(std::array<Row<Real>, 3>& rows) const {
        CAIRN_UNROLL
        for (int k = 0; k < 3; ++k) rows[k] = along(unit_axis<Real>(k), a_.arm);
    }

    /// The gap of a hinge's sixth row is its angle, within ±π.
    CAIRN_KERNEL void make_rows(std::array<Row<Real>, 6>& rows, JointKind kind, const JointAxes<Real>& axes) const {
        const Quaternion<Real> frame = a_.rotation * axes.a;
        const Matrix3<Real> basis = to_matrix(frame);
        const Quaternion<Real> relative = inverse(frame) * (b_.rotation * axes.b);
        Vector3<Real> error = relative.xyz() * Real(relative.w < 0 ? -2 : 2);
        if (kind == JointKind::Hinge) {
            const Vector3<Real> axis_of_b = rotate(relative, unit_axis<Real>(0));
            error = {wrap_angle(2 * arctangent(relative.x, relative.w)), -axis_of_b.z, axis_of_b.y};
        }
        CAIRN_UNROLL
        for (int k = 0; k < 3; ++k) {
            const int axis = (k + 1) % 3;
            const Vector3<Real> direction = axis == 0 ? basis.x : axis == 1 ? basis.y : basis.z;
            const Row<Real> turning = about(direction, error[axis]);
            rows[k] = kind == JointKind::Slider ? turning : along(unit_axis<Real>(k), a_.arm);
            // A slider's rail reaches to wherever body b has got.
            rows[k + 3] = kind == JointKind::Slider ? along(direction, a_.arm + apart_) : turning;
        }
    }

private:
    struct End {
        Vector3<double> start;
        Vector3<Real> travel;
        Quaternion<Real> rotation;
        Vector3<Real> arm;
        Twist<Real> given_velocity;  // of a body that the solver can't move
    };

    CAIRN_KERNEL static End end_of(const StepView<Real>& view, int joint, int body, const Vector3<Real>& anchor,
                                   Real time) {
        if (body == kFixed) return {view.joints.world_anchor[joint], {}, Quaternion<Real>::identity(), {}, {}};
        const Placement<Real> place = view.bodies.placement[body];
        End end{place.position, {}, place.rotation, {}, {}};
        if (place.is_dynamic() && time > 0) {
            end.travel = view.problem.bodies.travel[body].linear.xyz();
            end.rotation = view.problem.bodies.mass[body].frame;
        } else if (place.motion == Motion::Kinematic) {
            end.given_velocity = unpack(view.bodies.velocity[body]);
            end.travel = end.given_velocity.linear * time;
            end.rotation = spun(place.rotation, end.given_velocity.angular, time);
        }
        end.arm = rotate(end.rotation, anchor);
        return end;
    }

    [[nodiscard]] CAIRN_KERNEL Row<Real> along(const Vector3<Real>& u, const Vector3<Real>& arm_a) const {
        return row_of({-u, cross(u, arm_a)}, {u, cross(b_.arm, u)}, dot(u, apart_));
    }

    [[nodiscard]] CAIRN_KERNEL Row<Real> about(const Vector3<Real>& u, Real angle) const {
        return row_of({{}, -u}, {{}, u}, angle);
    }

    [[nodiscard]] CAIRN_KERNEL Row<Real> row_of(const Twist<Real>& a, const Twist<Real>& b, Real gap) const {
        Row<Real> row{a, b, 0, gap, 0, 0, 0};
        row.rhs = -row.speed(a_.given_velocity, b_.given_velocity);
        return row;
    }

    End a_, b_;
    Vector3<Real> apart_;  // from a's anchor to b's
};

}  // namespace cairn
