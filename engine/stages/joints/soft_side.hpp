// A body as its soft joints see it, and the sum of their impulses on it.
#pragma once

#include "stages/joints/joint_frames.hpp"
#include "state/views.hpp"

namespace cairn {

/// One of a soft joint's bodies. All but its pose is zeros if it is not dynamic.
template <class Real>
struct SoftSide {
    BodyPose<Real> pose;
    Matrix3<Real> axes;  // of its moments
    InverseMass<Real> inverse;
    Real shares;  // into which its mass is split

    [[nodiscard]] CAIRN_KERNEL bool is_locked() const { return least_of(inverse.inertia_root) == 0; }

    /// A torque, whitened but along `axes`.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> whitened(const Vector3<Real>& torque) const {
        return multiply_each(transposed_times(axes, torque), inverse.inertia_root);
    }

    /// The velocity that an impulse at the end of an arm gives that point of its share.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> bend(const Vector3<Real>& arm, const Spatial<Real>& impulse) const {
        const Vector3<Real> spin =
            axes * multiply_each(whitened(force_from(impulse, arm).angular), inverse.inertia_root);
        return add_scaled(cross(spin, arm), impulse.linear, inverse.mass) * shares;
    }

    /// `pull` is the size of the impulse's linear part, times the substep.
    [[nodiscard]] CAIRN_KERNEL SoftImpulse<Real> impulse_at(const Vector3<Real>& arm, const Spatial<Real>& impulse,
                                                            Real pull) const {
        const Vector3<Real>& root = inverse.inertia_root;
        const Vector3<Real> levers = pull_levers(transposed_times(axes, arm));
        return {{impulse.linear, axes * whitened(force_from(impulse, arm).angular)},
                pull * greatest_of(multiply_each(levers, multiply_each(root, root)))};
    }
};

/// The sum of the soft joints' impulses on a body, whose angular part is whitened, as the body's `spin` is.
///
/// A pull that is too stiff for the body's inertia would make it oscillate, so their torque then acts as if the body
/// had the inertia that it lacks. Far past that, its spin is damped too. More substeps make both rare.
template <class Real>
CAIRN_KERNEL Spatial<Real> soft_impulse_on(const SolveView<Real>& view, int body, const Vector3<Real>& spin) {
    constexpr Real kDrainingPull = 4;
    constexpr int kAtOnce = 4;  // loads that are issued together, so that their latencies overlap
    const Range sides = view.figures.of_body[body].soft_sides;
    Spatial<Real> sum{};
    Real pull = 0;
    for (int first = sides.begin; first < sides.end; first += kAtOnce) {
        std::array<SoftImpulse<Real>, kAtOnce> some;
        CAIRN_UNROLL
        for (int k = 0; k < kAtOnce; ++k)
            some[k] = gather(view.joint_work.soft_impulses, first + k < sides.end ? first + k : kFixed);
        CAIRN_UNROLL
        for (const SoftImpulse<Real>& side : some) {
            sum = sum + side.impulse;
            pull += side.pull;
        }
    }
    if (pull > Real(kSoftJointPull))
        sum.angular =
            add_scaled(sum.angular * (Real(kSoftJointPull) / pull), spin, lesser(kDrainingPull / pull, Real(1)) - 1);
    return sum;
}

}  // namespace cairn
