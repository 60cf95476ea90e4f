// Materials on the device, and how two of them make a contact's.
#pragma once

#include <cairn/shape.hpp>

#include "math/scalar.hpp"

namespace cairn {

/// A Material, in the world's precision.
template <class Real>
struct alignas(16) PartMaterial {
    Real friction, static_friction, restitution, rolling_resistance;
    int friction_priority;
    std::uint32_t id;
    Combine friction_rule, restitution_rule;

    CAIRN_KERNEL static PartMaterial plain(Real friction, Real restitution, Real rolling_resistance) {
        return {friction, friction, restitution, rolling_resistance, 0, 0, Combine::Default, Combine::Default};
    }
};

template <class Real>
struct PairMaterial {
    Real friction, static_friction, restitution, rolling_resistance;
    std::uint32_t id_a, id_b;

    CAIRN_KERNEL PairMaterial(const PartMaterial<Real>& a, const PartMaterial<Real>& b)
        : friction(friction_of(a, b, a.friction, b.friction)),
          static_friction(a.static_friction == a.friction && b.static_friction == b.friction
                              ? friction
                              : friction_of(a, b, a.static_friction, b.static_friction)),
          restitution(combined(lesser(a.restitution_rule, b.restitution_rule), a.restitution, b.restitution,
                               greater(a.restitution, b.restitution))),
          rolling_resistance(greater(a.rolling_resistance, b.rolling_resistance)),
          id_a(a.id),
          id_b(b.id) {}

    CAIRN_KERNEL bool operator==(const PairMaterial& other) const {
        return friction == other.friction && static_friction == other.static_friction &&
               restitution == other.restitution && rolling_resistance == other.rolling_resistance &&
               id_a == other.id_a && id_b == other.id_b;
    }

private:
    CAIRN_KERNEL static Real combined(Combine rule, Real a, Real b, Real by_default) {
        if (rule == Combine::Default) return by_default;
        if (rule == Combine::Mean) return (a + b) / 2;
        return rule == Combine::Min ? lesser(a, b) : rule == Combine::Max ? greater(a, b) : a * b;
    }

    CAIRN_KERNEL static Real friction_of(const PartMaterial<Real>& a, const PartMaterial<Real>& b, Real of_a,
                                         Real of_b) {
        if (a.friction_priority != b.friction_priority) return a.friction_priority > b.friction_priority ? of_a : of_b;
        return combined(lesser(a.friction_rule, b.friction_rule), of_a, of_b, sqrt(of_a * of_b));
    }
};

}  // namespace cairn
