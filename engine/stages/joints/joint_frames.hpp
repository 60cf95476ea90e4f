// The equations of every joint but gears and custom ones, which are in wide_rows.hpp.
//
// A joint has a frame on each body, and six coordinates C that measure b's frame in a's. Each has a row with Ċ = J·v,
// where v = [v_a, ω_a, v_b, ω_b]. A locked coordinate is held at C = 0. For a free one, C is its position, and its
// drive acts along the same row. Vectors are in the world's frame unless said otherwise.
//     x_a, x_b   the centres of mass
//     r_a, r_b   from those to the anchors
//     d          from anchor to anchor, (x_b + r_b) − (x_a + r_a)
#pragma once

#include "lcp/rows.hpp"
#include "math/functions.hpp"
#include "state/joints.hpp"

namespace cairn {

/// `T` is a scalar, or a SIMD lane type.
template <class T>
class JointFrames {
public:
    /// `between_centres` is x_b − x_a.
    CAIRN_KERNEL JointFrames(const JointHeader& header, const JointAnchors<T>& anchors, const Quaternion<T>& rotation_a,
                             const Quaternion<T>& rotation_b, const Vector3<T>& between_centres)
        : header_(header),
          rotation_a_(rotation_a),
          rotation_b_(rotation_b),
          arm_a_(rotate(rotation_a, anchors.a)),
          arm_b_(rotate(rotation_b, anchors.b)),
          separation_(between_centres + (arm_b_ - arm_a_)),
          rod_length_(anchors.rod_length) {}

    [[nodiscard]] CAIRN_KERNEL const Vector3<T>& arm_a() const { return arm_a_; }
    [[nodiscard]] CAIRN_KERNEL const Vector3<T>& arm_b() const { return arm_b_; }

    /// A row for each Coordinate, with C as its gap.
    [[nodiscard]] CAIRN_KERNEL std::array<Row<T>, kCoordinates> rows(const JointAxes<T>& axes) const {
        const Quaternion<T> frame = rotation_a_ * axes.a;
        const Matrix3<T> basis = to_matrix(frame);
        const bool is_point = (header_.locked & kTranslations) == kTranslations;
        const Vector3<T> arm = is_point ? arm_a_ : arm_a_ + separation_;
        const Angles angles = angles_of(inverse(frame) * (rotation_b_ * axes.b));
        const Vector3<T> first = is_point ? unit_axis<T>(0) : basis.x;
        return {header_.kind == JointKind::Distance ? distance_row(basis.x) : linear_row(first, arm),
                linear_row(is_point ? unit_axis<T>(1) : basis.y, arm),
                linear_row(is_point ? unit_axis<T>(2) : basis.z, arm),
                angular_row(basis * angles[0].axis, angles[0].angle),
                angular_row(basis * angles[1].axis, angles[1].angle),
                angular_row(basis * angles[2].axis, angles[2].angle)};
    }

private:
    using Real = ScalarOf<T>;

    // An angle C whose rate is axis·ω. The axis is in a's joint frame, and need not have length 1.
    struct Angle {
        Vector3<T> axis;
        T angle;
    };

    using Angles = std::array<Angle, 3>;  // the heading, the elevation and the twist

    // A point constraint, with all three translations locked, has a row along each of the world's axes u.
    //     C = u·d
    //     Ċ = u·(v_b + ω_b × r_b − v_a − ω_a × r_a)
    //     J = [−u, u × r_a, u, r_b × u]
    // If any translation is free, u is an axis of a's frame instead, and rotates with it: u̇ = ω_a × u. That adds
    // (ω_a × u)·d to Ċ, which is the same as to put r_a + d in place of r_a.
    [[nodiscard]] CAIRN_KERNEL Row<T> linear_row(const Vector3<T>& u, const Vector3<T>& arm_a) const {
        return {{-u, cross(u, arm_a)}, {u, cross(arm_b_, u)}, 0, dot(u, separation_), 0, 0, 0};
    }

    // A distance joint has one row. L is a rod's length, or 0 for a rope or a spring, whose position is the distance.
    //     C = |d| − L
    //     Ċ = u·ḋ, with u = d/|d|
    //     J = [−u, u × r_a, u, r_b × u]
    [[nodiscard]] CAIRN_KERNEL Row<T> distance_row(const Vector3<T>& if_anchors_meet) const {
        const T distance = length(separation_);
        const Vector3<T> u = separation_ * (1 / greater(distance, T(kTiny<Real>)));
        Row<T> row = linear_row(choose(square(distance) > T(kTiny<Real>), u, if_anchors_meet), arm_a_);
        if (header_.locks(kAlongX)) row.gap = row.gap - rod_length_;
        return row;
    }

    // Each of the three angles has a row with the axis u that angles_of gives it.
    //     Ċ = u·(ω_b − ω_a)
    //     J = [0, −u, 0, u]
    CAIRN_KERNEL static Row<T> angular_row(const Vector3<T>& u, T angle) {
        return {{-Vector3<T>{}, -u}, {{}, u}, 0, angle, 0, 0, 0};
    }

    // Swing and twist. Here all is in a's joint frame, whose axes are e₁, e₂ and e₃. q = (q₁, q₂, q₃, q_w) is the
    // rotation of b's joint frame, and ω is ω_b − ω_a, so q̇ = ½·ω·q. q rotates e₁ to x, which is b's own x axis, and
    // ẋ = ω × x. Write q = swing·twist, where the twist is about e₁, and the swing takes e₁ to x by the shortest arc.
    //
    // Twist. The swing's axis has no part along e₁, so (q₁, q_w) is a multiple of (sin ½θ, cos ½θ), and
    //     C = θ = 2·atan2(q₁, q_w)
    //     Ċ = 2·(q_w·q̇₁ − q₁·q̇_w) / (q₁² + q_w²)
    // Put in q̇₁ = ½·(q_w·ω₁ + q₃·ω₂ − q₂·ω₃) and q̇_w = −½·(q₁·ω₁ + q₂·ω₂ + q₃·ω₃). The factors of ω₁, ω₂ and ω₃ are
    // then q₁² + q_w², q₁·q₂ + q_w·q₃ and q₁·q₃ − q_w·q₂, which are the three parts of ½·(x + e₁). So
    //     Ċ = ω·(x + e₁) / (1 + x₁)
    //
    // Swing, for a cone: the angle between the two x axes. With s = √(x₂² + x₃²),
    //     C = atan2(s, x₁)
    //     Ċ = −ẋ₁ / s = ω·(0, −x₃, x₂) / s
    //
    // Swing, otherwise: the longitude of x about e₂ and its latitude. With s = √(x₁² + x₃²),
    //     heading     C = atan2(−x₃, x₁)    Ċ = (x₃·ẋ₁ − x₁·ẋ₃) / s² = ω·(−x₁·x₂ / s², 1, −x₃·x₂ / s²)
    //     elevation   C = atan2(x₂, s)      Ċ = ẋ₂ / s = ω·(−x₃, 0, x₁) / s
    //
    // If both swings are locked, as in a hinge, x stays near e₁. The two angles are then taken to first order, as −x₃
    // and x₂, and all three axes as e₂, e₃ and e₁. If the twist is locked too, it is taken as ±2·q₁.
    [[nodiscard]] CAIRN_KERNEL Angles angles_of(const Quaternion<T>& q) const {
        const Vector3<T> x = rotate(q, unit_axis<T>(0));
        const bool swings = (header_.locked & kSwings) != kSwings;
        const T twist = header_.locks(kTwist) && !swings ? q.x * select(q.w < T(0), T(-2), T(2))
                                                         : wrap_angle(2 * arctangent(q.x, q.w));
        if (!swings) return {{{{0, 1, 0}, -x.z}, {{0, 0, 1}, x.y}, {{1, 0, 0}, twist}}};

        const T least(Real(1e-3));  // keeps the rows finite at the poles, where an angle has no meaning
        const bool is_cone = header_.kind != JointKind::Frames;
        const T s = sqrt(fma(x.z, x.z, square(is_cone ? x.y : x.x)));
        const T angle = arctangent(is_cone ? s : -x.z, x.x);
        const T per_s = 1 / greater(s, least);
        const T lean = x.y * square(per_s);
        const Vector3<T> heading_axis =
            is_cone ? Vector3<T>{0, -x.z * per_s, x.y * per_s} : Vector3<T>{-lean * x.x, 1, -lean * x.z};
        const Angle elevation = is_cone ? Angle{} : Angle{{-x.z * per_s, 0, x.x * per_s}, arctangent(x.y, s)};
        const auto at_pole = s < least;
        return {{{choose(at_pole, unit_axis<T>(1), heading_axis), angle},
                 {choose(at_pole, unit_axis<T>(2), elevation.axis),
                  select(at_pole, x.y * (kPi<Real> / 2), elevation.angle)},
                 {(x + unit_axis<T>(0)) * (1 / greater(1 + x.x, least)), twist}}};
    }

    template <class Mask>
    CAIRN_KERNEL static Vector3<T> choose(Mask condition, const Vector3<T>& a, const Vector3<T>& b) {
        return select_each(condition, pack(a), pack(b)).xyz();
    }

    JointHeader header_;
    Quaternion<T> rotation_a_, rotation_b_;
    Vector3<T> arm_a_, arm_b_;
    Vector3<T> separation_;  // d
    T rod_length_;
};

/// A joint's twist goes on past ±π. Returns how many revolutions to add to one that has been wrapped to within ±π,
/// given the last wrapped twist and its revolutions.
template <class T>
CAIRN_KERNEL T revolutions_at(T twist, T last_twist, T last_revolutions) {
    const T pi(kPi<ScalarOf<T>>);
    const T change = twist - last_twist;
    return last_revolutions + select(change < -pi, T(1), select(change > pi, T(-1), T(0)));
}

}  // namespace cairn
