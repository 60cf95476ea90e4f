#pragma once

#include "world/step_view.hpp"

namespace cairn {

/// What became of a contact's points, once the substeps have been taken.
template <class Real>
class ContactHistory {
public:
    /// Along the normal.
    struct Point {
        Real first_speed;  // of approach, when the step began
        Real closed;       // how far its gap closed
        Real last_gap;
        Real fall;  // the acceleration with which gravity closes it
    };

    CAIRN_KERNEL ContactHistory(const StepView<Real>& view, const Block& block)
        : time_step_(view.time_step()),
          gravity_(view.gravity_on(block.a).xyz() - gather(view.bodies.gravity, block.b).xyz()),
          first_a_(first_velocity(view, block.a)),
          first_b_(first_velocity(view, block.b)),
          travel_a_(unpack(view.problem.bodies.travel[block.a])),
          travel_b_(unpack(gather(view.problem.bodies.travel, block.b))) {}

    [[nodiscard]] CAIRN_KERNEL Point of(const Row<Real>& row) const {
        const Real target = row.rhs / row.ad;
        const Real closed = fma(target, time_step_, -row.speed(travel_a_, travel_b_));
        return {target - row.speed(first_a_, first_b_), closed, row.gap / row.ad - closed,
                -dot(gravity_, row.a.linear)};
    }

private:
    CAIRN_KERNEL static Spatial<Real> first_velocity(const StepView<Real>& view, int body) {
        return body == kFixed ? Spatial<Real>{} : view.bodies.mass(body).whiten(unpack(view.bodies.velocity[body]));
    }

    Real time_step_;
    Vector3<Real> gravity_;
    Spatial<Real> first_a_, first_b_, travel_a_, travel_b_;
};

}  // namespace cairn
