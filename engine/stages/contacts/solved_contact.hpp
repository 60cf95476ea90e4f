#pragma once

#include "state/interval.hpp"
#include "state/substep.hpp"

namespace cairn {

/// What became of a contact's points, once the substeps of its interval have been taken.
template <class Real>
class SolvedContact {
public:
    /// All along the normal.
    struct Point {
        Real first_speed;  // of approach, when the interval began
        Real closed;       // how far its gap closed
        Real last_gap;
        Real acceleration;  // with which gravity closes the gap
        Real least_bounce_speed;
    };

    CAIRN_KERNEL SolvedContact(const Interval<Real>& interval, const PackedSpatial<Real>* delta_poses,
                               const Block& block)
        : interval_(interval),
          gravity_a_(interval.view.motion.gravity[block.a].acceleration),
          gravity_b_(gather(interval.view.motion.gravity, block.b).acceleration),
          first_a_(interval.first_velocity(block.a)),
          first_b_(interval.first_velocity(block.b)),
          delta_a_(unpack(delta_poses[block.a])),
          delta_b_(unpack(gather(delta_poses, block.b))),
          moved_a_(delta_a_ - interval.first_delta_pose(block.a)),
          moved_b_(delta_b_ - interval.first_delta_pose(block.b)) {}

    /// Against the direction of any row as it is stored, with its `rhs` multiplied by Ad.
    [[nodiscard]] CAIRN_KERNEL Real first_speed(const Row<Real>& row) const {
        return row.rhs / row.ad - row.speed(first_a_, first_b_);
    }

    /// From a normal row as it is stored. Its `gap` too is multiplied by Ad.
    [[nodiscard]] CAIRN_KERNEL Point of(const Row<Real>& row) const {
        const Real of_fixed_body = row.rhs / row.ad;
        return {first_speed(row), fma(of_fixed_body, interval_.duration, -row.speed(moved_a_, moved_b_)),
                row.gap / row.ad - fma(of_fixed_body, interval_.end(), -row.speed(delta_a_, delta_b_)),
                dot(gravity_b_ - gravity_a_, row.a.linear),
                least_bounce_speed(gravity_a_, gravity_b_, row.a.linear, interval_.view.time_step())};
    }

private:
    const Interval<Real>& interval_;
    Vector3<Real> gravity_a_, gravity_b_;
    // Whitened. The delta poses are since the step began, and the last two since the interval did.
    Spatial<Real> first_a_, first_b_, delta_a_, delta_b_, moved_a_, moved_b_;
};

}  // namespace cairn
