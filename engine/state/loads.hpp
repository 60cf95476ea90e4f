// What fluids and wheels do to bodies in a step. Their forces are worked out once, and hold through it.
//
// Such a force may be too stiff for that: it may fall by more than it would take to stop the body, for each unit of
// speed that the body gains in the step. The solve then gives the body a mass of that rate times the step. The
// step so becomes like one of backward Euler, together with the body's contacts and joints, and where forces balance
// the added mass changes nothing.
#pragma once

#include "compute/counters.hpp"
#include "state/bodies.hpp"

namespace cairn {

template <class Real>
struct alignas(16) BodyLoad {
    Spatial<Real> force;        // about the centre of mass
    int flags;                  // kSupported and kAwake, of IslandFlag
    Immersion<Real> immersion;  // to be kept once the step is taken
};

/// The sum of what wheels do to one body. It is in fixed point, so that the order does not matter, and is scaled by the
/// body's mass and size, so that it suits any. It is zeros between steps.
struct WheelLoads {
    std::array<Bits64, 6> force;
    Bits64 least_mass, least_inertia;  // that the body needs, for those forces to be stable
    int flags;

    template <class Real>
    struct Scale {
        Real inverse_mass, radius;
    };

    template <class Real>
    CAIRN_KERNEL void add_force(const Spatial<Real>& more, Scale<Real> scale) {
        for (int k = 0; k < 3; ++k) {
            accumulate(force[k], fixed(more.linear[k] * scale.inverse_mass));
            accumulate(force[3 + k], fixed(more.angular[k] * scale.inverse_mass / scale.radius));
        }
    }

    /// `lever` is how far from the body's centre that mass is needed.
    template <class Real>
    CAIRN_KERNEL void add_least_mass(Real mass, Real lever, Scale<Real> scale) {
        accumulate(least_mass, fixed(mass * scale.inverse_mass));
        accumulate(least_inertia, fixed(mass * scale.inverse_mass * square(lever / scale.radius)));
    }

    template <class Real>
    [[nodiscard]] CAIRN_KERNEL Spatial<Real> total_force(Scale<Real> scale) const {
        const auto three = [&](int k) {
            return Vector3<Real>{value<Real>(force[k]), value<Real>(force[k + 1]), value<Real>(force[k + 2])};
        };
        return {three(0) * (1 / scale.inverse_mass), three(3) * (scale.radius / scale.inverse_mass)};
    }

    template <class Real>
    [[nodiscard]] CAIRN_KERNEL Real total_mass(Scale<Real> scale) const {
        return value<Real>(least_mass) / scale.inverse_mass;
    }

    template <class Real>
    [[nodiscard]] CAIRN_KERNEL Real total_inertia(Scale<Real> scale) const {
        return value<Real>(least_inertia) * square(scale.radius) / scale.inverse_mass;
    }

private:
    static constexpr double kUnit = 1 << 22;
    static constexpr double kLargest = 1e10;

    CAIRN_KERNEL static Bits64 fixed(double x) {
        return Bits64(static_cast<long long>(abs(x) < kLargest ? x * kUnit
                                             : x > 0           ? kLargest * kUnit
                                                               : -kLargest * kUnit));
    }

    template <class Real>
    CAIRN_KERNEL static Real value(Bits64 sum) {
        return Real(double(static_cast<long long>(sum)) / kUnit);
    }
};

}  // namespace cairn
