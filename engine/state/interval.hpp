// The stretch of a step for which contacts are found and their rows made: all of it or, in an island that refreshes its
// contacts, one substep.
#pragma once

#include "state/moving_pair.hpp"

namespace cairn {

/// A body as a substep begins.
template <class Real>
struct SubstepStart {
    Quaternion<Real> rotation;
    PackedSpatial<Real> velocity;    // in the world's frame
    PackedSpatial<Real> delta_pose;  // the solver's
};

template <class Real>
struct Interval {
    const StepInputs<Real>& view;
    const SubstepStart<Real>* starts = nullptr;  // for each dynamic body; null for the whole step
    Real begin = 0;                              // in seconds since the step began
    Real duration = view.time_step();

    [[nodiscard]] CAIRN_KERNEL bool is_whole_step() const { return starts == nullptr; }
    [[nodiscard]] CAIRN_KERNEL Real end() const { return begin + duration; }

    [[nodiscard]] CAIRN_KERNEL MovingPair<Real> pair(const PairKey& key) const {
        if (is_whole_step()) return {view, key};
        return {view, key, path_of(key.a), path_of(key.b), duration};
    }

    /// Whitened, or zeros for kFixed.
    [[nodiscard]] CAIRN_KERNEL Spatial<Real> first_velocity(int body) const {
        if (body == kFixed) return {};
        if (is_whole_step()) return view.bodies.mass(body).whiten(unpack(view.motion.velocity[body]));
        const BodyPath<Real> path = path_of(body);
        return mass_of(path.place, view.bodies.inverse_mass[body]).whiten(unpack(path.velocity));
    }

    [[nodiscard]] CAIRN_KERNEL Spatial<Real> first_delta_pose(int body) const {
        return is_whole_step() || body == kFixed ? Spatial<Real>{} : unpack(starts[body].delta_pose);
    }

private:
    [[nodiscard]] CAIRN_KERNEL BodyPath<Real> path_of(int body) const {
        Placement<Real> place = view.bodies.placement[body];
        const PackedSpatial<Real>& velocity = place.is_dynamic() ? starts[body].velocity : view.motion.velocity[body];
        place.position += vector_cast<double>(place.is_dynamic() ? starts[body].delta_pose.linear.xyz()
                                                                 : velocity.linear.xyz() * begin);
        place.rotation =
            place.is_dynamic() ? starts[body].rotation : spun(place.rotation, velocity.angular.xyz(), begin);
        return {place, ClosingSpeed<Real>::of(view.shapes[place.shape].collider, place.rotation, unpack(velocity)),
                velocity};
    }
};

}  // namespace cairn
