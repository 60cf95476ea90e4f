#pragma once

#include "state/views.hpp"

namespace cairn {

/// What became of a contact's points, once the substeps have been taken.
template <class Real>
class SolvedContact {
public:
    /// All along the normal.
    struct Point {
        Real first_speed;  // of approach, when the step began
        Real closed;       // how far its gap closed
        Real last_gap;
        Real acceleration;  // with which gravity closes the gap
    };

    CAIRN_KERNEL SolvedContact(const StepInputs<Real>& view, const PackedSpatial<Real>* delta_poses, const Block& block)
        : time_step_(view.time_step()),
          gravity_(view.motion.gravity[block.a].acceleration - gather(view.motion.gravity, block.b).acceleration),
          first_a_(first_velocity(view, block.a)),
          first_b_(first_velocity(view, block.b)),
          delta_a_(unpack(delta_poses[block.a])),
          delta_b_(unpack(gather(delta_poses, block.b))) {}

    /// From a normal row as it is stored, with its `rhs` and its `gap` multiplied by Ad.
    [[nodiscard]] CAIRN_KERNEL Point of(const Row<Real>& row) const {
        const Real of_fixed_body = row.rhs / row.ad;
        const Real closed = fma(of_fixed_body, time_step_, -row.speed(delta_a_, delta_b_));
        return {of_fixed_body - row.speed(first_a_, first_b_), closed, row.gap / row.ad - closed,
                -dot(gravity_, row.a.linear)};
    }

private:
    CAIRN_KERNEL static Spatial<Real> first_velocity(const StepInputs<Real>& view, int body) {
        return body == kFixed ? Spatial<Real>{} : view.bodies.mass(body).whiten(unpack(view.motion.velocity[body]));
    }

    Real time_step_;
    Vector3<Real> gravity_;
    Spatial<Real> first_a_, first_b_, delta_a_, delta_b_;  // whitened
};

}  // namespace cairn
