// When walls leave a body no room, one of them has to pass through it. That is the least firm: the press, and not the
// ground.
#pragma once

#include "state/views.hpp"

namespace cairn {

/// Static bodies are the firmest. Then come kinematic ones, the slowest first, and then dynamic ones, the largest
/// first.
template <class Real>
struct Firmness {
    int rank;
    Real within_rank;

    CAIRN_KERNEL static Firmness of(const StepInputs<Real>& view, int body) {
        const Placement<Real>& place = view.bodies.placement[body];
        const Real radius = view.shapes[place.shape].collider.outer_radius;
        if (place.is_dynamic()) return {1, radius};
        const Spatial<Real> velocity = unpack(view.motion.velocity[body]);
        return {place.motion == Motion::Static ? 3 : 2,
                -fma(length(velocity.angular), radius, length(velocity.linear))};
    }

    CAIRN_KERNEL bool operator<(const Firmness& other) const {
        return rank < other.rank || (rank == other.rank && within_rank < other.within_rank);
    }
};

}  // namespace cairn
