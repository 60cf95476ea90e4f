// The equations of each kind of joint. A row measures body b relative to body a: along a direction u,
//     u·(vb + ωb × rb − va − ωa × ra),   with the gap u·(pb − pa),
// and about it, u·(ωb − ωa). The gap of a free coordinate's row is its position.
#pragma once

#include "lcp/rows.hpp"
#include "world/step_view.hpp"

namespace cairn {

/// A joint's two ends, at a moment within the step.
template <class Real>
class JointFrames {
public:
    struct End {
        Vector3<double> start;
        Vector3<Real> travel;
        Quaternion<Real> rotation;
        Vector3<Real> arm;
        Twist<Real> given_velocity;  // of a body that the solver can't move
    };

    CAIRN_KERNEL JointFrames(const StepView<Real>& view, int joint, const JointHeader& header, Real time)
        : view_(view), joint_(joint), header_(header) {
        const JointAnchors<Real> anchors = view.joints.anchors[joint];
        const Placement<Real> of_a = gather(view.bodies.placement, header.a);
        const Placement<Real> of_b = gather(view.bodies.placement, header.b);
        a_ = end_of(header.a, of_a, time);
        b_ = end_of(header.b, of_b, time);
        a_.arm = header.a == kFixed ? Vector3<Real>{} : rotate(a_.rotation, anchors.a.xyz());
        b_.arm = header.b == kFixed ? Vector3<Real>{} : rotate(b_.rotation, anchors.b.xyz());
        apart_ = vector_cast<Real>(b_.start - a_.start) + (b_.travel - a_.travel) + (b_.arm - a_.arm);
    }

    [[nodiscard]] CAIRN_KERNEL const End& a() const { return a_; }
    [[nodiscard]] CAIRN_KERNEL const End& b() const { return b_; }

    CAIRN_KERNEL void make_rows(std::array<Row<Real>, 3>& rows) const {
        CAIRN_UNROLL
        for (int k = 0; k < 3; ++k) rows[k] = along(unit_axis<Real>(k), a_.arm);
    }

    CAIRN_KERNEL void make_rows(std::array<Row<Real>, kCoordinates>& rows) const {
        const JointAxes<Real> axes = view_.joints.axes[joint_];
        const Quaternion<Real> frame = a_.rotation * axes.a;
        const Matrix3<Real> basis = to_matrix(frame);
        // A rail reaches to wherever body b has got.
        const bool pinned = (header_.locked & kTravels) == kTravels;
        const Vector3<Real> arm = pinned ? a_.arm : a_.arm + apart_;
        rows[kAlongX] = along(pinned ? unit_axis<Real>(0) : basis.x, arm);
        rows[kAlongY] = along(pinned ? unit_axis<Real>(1) : basis.y, arm);
        rows[kAlongZ] = along(pinned ? unit_axis<Real>(2) : basis.z, arm);
        if (header_.kind == JointKind::Distance) rows[kAlongX] = distance_row(basis.x);

        const Turns turns = turns_of(inverse(frame) * (b_.rotation * axes.b));
        CAIRN_UNROLL
        for (int k = 0; k < 3; ++k) rows[kHeading + k] = about(basis * turns[k].xyz(), turns[k].w);
    }

private:
    // For the heading, the elevation and the twist: an axis in a's frame, and in w the angle.
    using Turns = std::array<Vector4<Real>, 3>;

    [[nodiscard]] CAIRN_KERNEL Turns turns_of(const Quaternion<Real>& relative) const {
        const Vector3<Real> x = rotate(relative, unit_axis<Real>(0));
        const Real twist = header_.locks(kTwist) && (header_.locked & kSwings) == kSwings
                               ? relative.x * Real(relative.w < 0 ? -2 : 2)
                               : wrap_angle(2 * arctangent(relative.x, relative.w));
        if ((header_.locked & kSwings) == kSwings) return {{{0, 1, 0, -x.z}, {0, 0, 1, x.y}, {1, 0, 0, twist}}};

        constexpr Real kLeast = Real(1e-3);  // keeps the rows finite where an angle has no meaning
        const Vector4<Real> of_twist = pack((x + unit_axis<Real>(0)) * (1 / greater(1 + x.x, kLeast)), twist);
        const bool is_cone = header_.kind != JointKind::Frames;
        const Real size = sqrt(fma(x.z, x.z, square(is_cone ? x.y : x.x)));
        const Real angle = is_cone ? arctangent(size, x.x) : arctangent(-x.z, x.x);
        if (size < kLeast) return {{{0, 1, 0, angle}, {0, 0, 1, x.y * kPi<Real> / 2}, of_twist}};
        if (is_cone) return {{{0, -x.z / size, x.y / size, angle}, {}, of_twist}};
        const Real lean = x.y / square(size);
        return {{{-lean * x.x, 1, -lean * x.z, angle}, {-x.z / size, 0, x.x / size, arctangent(x.y, size)}, of_twist}};
    }

    [[nodiscard]] CAIRN_KERNEL Row<Real> distance_row(const Vector3<Real>& otherwise) const {
        const Real distance = length(apart_);
        Row<Real> row = along(square(distance) > kTiny<Real> ? apart_ * (1 / distance) : otherwise, a_.arm);
        if (header_.locks(kAlongX)) row.gap -= view_.joints.anchors[joint_].b.w;
        return row;
    }

    [[nodiscard]] CAIRN_KERNEL End end_of(int body, const Placement<Real>& place, Real time) const {
        if (body == kFixed) return {view_.joints.world_anchor[joint_], {}, Quaternion<Real>::identity(), {}, {}};
        End end{place.position, {}, place.rotation, {}, {}};
        if (place.is_dynamic() && time > 0) {
            end.travel = view_.problem.bodies.travel[body].linear.xyz();
            end.rotation = view_.problem.bodies.mass[body].frame;
        } else if (place.motion == Motion::Kinematic) {
            end.given_velocity = unpack(view_.bodies.velocity[body]);
            end.travel = end.given_velocity.linear * time;
            end.rotation = spun(place.rotation, end.given_velocity.angular, time);
        }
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

    const StepView<Real>& view_;
    int joint_;
    JointHeader header_;
    End a_, b_;
    Vector3<Real> apart_;  // from a's anchor to b's
};

/// A twist goes on past ±π. Returns how many whole turns to add to one that is within that.
template <class Real>
CAIRN_KERNEL int turns_at(const JointMemory& memory, Real twist) {
    const Real change = twist - Real(memory.twist);
    return memory.turns + int(change < -kPi<Real>) - int(change > kPi<Real>);
}

}  // namespace cairn
