// A breakable joint may give an impulse of its strength times the step's length. In the substep in which it would give
// more, it gives what is left of that, and lets go.
#pragma once

#include "state/views.hpp"

namespace cairn {

template <class Real>
class ImpulseBudget {
public:
    /// Impulses are as JointProgress has them. The rows of a gear or a custom joint may be forces or torques, so they
    /// are taken together, and compared with the lower of the two strengths.
    CAIRN_KERNEL ImpulseBudget(const SolveView<Real>& view, int joint)
        : spent_(view.joint_work.progress[joint].impulse),
          force_(view.joints.strength[joint].force * view.time_step()),
          torque_(view.joints.strength[joint].torque * view.time_step()),
          is_wide_(view.joints.header[joint].is_wide()) {}

    /// The share of another impulse that the joint can give, which is under 1 if that breaks it.
    [[nodiscard]] CAIRN_KERNEL Real share_of(const Spatial<Real>& more) const {
        if (is_wide_) return share_within(lesser(force_, torque_), spent_, more);
        return lesser(share_within(force_, spent_.linear, more.linear),
                      share_within(torque_, spent_.angular, more.angular));
    }

private:
    // Solves |spent + t·more| = most for t.
    template <class Vector>
    CAIRN_KERNEL static Real share_within(Real most, const Vector& spent, const Vector& more) {
        if (!(dot(spent + more, spent + more) > square(most))) return 1;
        const Real size = sqrt(greater(dot(more, more), kTiny<Real>));
        const Real along = dot(spent, more) / size;
        const Real left = sqrt(greater(fma(along, along, square(most) - dot(spent, spent)), Real(0))) - along;
        return clamp(left / size, Real(0), 1 - kEpsilon<Real>);
    }

    Spatial<Real> spent_;
    Real force_, torque_;
    bool is_wide_;
};

}  // namespace cairn
