// The equations of each kind of joint. A row measures body b relative to body a: along a direction u,
//     u·(vb + ωb × rb − va − ωa × ra),   with the gap u·(pb − pa),
// and about it, u·(ωb − ωa). The gap of a free coordinate's row is its position.
#pragma once

#include "joints/joints.hpp"
#include "lcp/rows.hpp"
#include "math/functions.hpp"

namespace cairn {

/// `T` is a scalar, or a SIMD lane type.
template <class T>
class JointFrames {
public:
    /// `apart` is from a's centre to b's.
    CAIRN_KERNEL JointFrames(const JointHeader& header, const JointAnchors<T>& anchors, const Quaternion<T>& of_a,
                             const Quaternion<T>& of_b, const Vector3<T>& apart)
        : header_(header),
          of_a_(of_a),
          of_b_(of_b),
          arm_a_(rotate(of_a, anchors.a.xyz())),
          arm_b_(rotate(of_b, anchors.b.xyz())),
          apart_(apart + (arm_b_ - arm_a_)),
          length_(anchors.b.w) {}

    [[nodiscard]] CAIRN_KERNEL const Vector3<T>& arm_a() const { return arm_a_; }
    [[nodiscard]] CAIRN_KERNEL const Vector3<T>& arm_b() const { return arm_b_; }

    [[nodiscard]] CAIRN_KERNEL std::array<Row<T>, kCoordinates> rows(const JointAxes<T>& axes) const {
        const Quaternion<T> frame = of_a_ * axes.a;
        const Matrix3<T> basis = to_matrix(frame);
        // A rail reaches to wherever body b has got.
        const bool pinned = (header_.locked & kTravels) == kTravels;
        const Vector3<T> arm = pinned ? arm_a_ : arm_a_ + apart_;
        const Turns turns = turns_of(inverse(frame) * (of_b_ * axes.b));
        const Vector3<T> first = pinned ? unit_axis<T>(0) : basis.x;
        return {header_.kind == JointKind::Distance ? distance_row(basis.x) : along(first, arm),
                along(pinned ? unit_axis<T>(1) : basis.y, arm),
                along(pinned ? unit_axis<T>(2) : basis.z, arm),
                about(basis * turns[0].xyz(), turns[0].w),
                about(basis * turns[1].xyz(), turns[1].w),
                about(basis * turns[2].xyz(), turns[2].w)};
    }

private:
    using Real = ScalarOf<T>;
    // For the heading, the elevation and the twist: an axis in a's frame, and in w the angle.
    using Turns = std::array<Vector4<T>, 3>;

    [[nodiscard]] CAIRN_KERNEL Turns turns_of(const Quaternion<T>& relative) const {
        const Vector3<T> x = rotate(relative, unit_axis<T>(0));
        const bool swings = (header_.locked & kSwings) != kSwings;
        const T twist = header_.locks(kTwist) && !swings ? relative.x * select(relative.w < T(0), T(-2), T(2))
                                                         : wrap_angle(2 * arctangent(relative.x, relative.w));
        if (!swings) return {{{0, 1, 0, -x.z}, {0, 0, 1, x.y}, {1, 0, 0, twist}}};

        const T least(Real(1e-3));  // keeps the rows finite where an angle has no meaning
        const bool is_cone = header_.kind != JointKind::Frames;
        const T size = sqrt(fma(x.z, x.z, square(is_cone ? x.y : x.x)));
        const T angle = arctangent(is_cone ? size : -x.z, x.x);
        const T scale = 1 / greater(size, least);
        const T lean = x.y * square(scale);
        const Vector4<T> heading =
            is_cone ? Vector4<T>{0, -x.z * scale, x.y * scale, angle} : Vector4<T>{-lean * x.x, 1, -lean * x.z, angle};
        const Vector4<T> elevation =
            is_cone ? Vector4<T>{} : Vector4<T>{-x.z * scale, 0, x.x * scale, arctangent(x.y, size)};
        return {select_each(size < least, Vector4<T>{0, 1, 0, angle}, heading),
                select_each(size < least, Vector4<T>{0, 0, 1, x.y * (kPi<Real> / 2)}, elevation),
                pack((x + unit_axis<T>(0)) * (1 / greater(1 + x.x, least)), twist)};
    }

    [[nodiscard]] CAIRN_KERNEL Row<T> distance_row(const Vector3<T>& otherwise) const {
        const T distance = length(apart_);
        const Vector4<T> direction = pack(apart_ * (1 / greater(distance, T(kTiny<Real>))));
        Row<T> row = along(select_each(square(distance) > T(kTiny<Real>), direction, pack(otherwise)).xyz(), arm_a_);
        if (header_.locks(kAlongX)) row.gap = row.gap - length_;
        return row;
    }

    [[nodiscard]] CAIRN_KERNEL Row<T> along(const Vector3<T>& u, const Vector3<T>& arm_a) const {
        return {{-u, cross(u, arm_a)}, {u, cross(arm_b_, u)}, 0, dot(u, apart_), 0, 0, 0};
    }

    CAIRN_KERNEL static Row<T> about(const Vector3<T>& u, T angle) {
        return {{-Vector3<T>{}, -u}, {{}, u}, 0, angle, 0, 0, 0};
    }

    JointHeader header_;
    Quaternion<T> of_a_, of_b_;
    Vector3<T> arm_a_, arm_b_;
    Vector3<T> apart_;  // from a's anchor to b's
    T length_;
};

/// A twist goes on past ±π. Returns how many whole turns to add to one that is within that, given the last such pair.
template <class T>
CAIRN_KERNEL T turns_at(T twist, T last_twist, T last_turns) {
    const T half_turn(kPi<ScalarOf<T>>);
    const T change = twist - last_twist;
    return last_turns + select(change < -half_turn, T(1), select(change > half_turn, T(-1), T(0)));
}

}  // namespace cairn
