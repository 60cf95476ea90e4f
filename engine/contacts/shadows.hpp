#pragma once

#include "contacts/placed_manifold.hpp"
#include "contacts/seams.hpp"

namespace cairn {

/// A fast body gets a contact with everything on its path, even behind a wall. The solver has too few sweeps to take
/// back all that it first gives such a contact. A contact is in shadow if one of its bodies would have to be wholly
/// through a wall to make it. If the wall turns that body aside, the sweep of deflected bodies finds what it meets.
template <class Real>
struct Shadows {
    const StepView<Real>& view;

    [[nodiscard]] CAIRN_KERNEL bool is_in_shadow(const PairKey key, Real lead) const {
        return lead > 0 && (is_stopped(key.a, key.b, lead) || is_stopped(key.b, key.a, lead));
    }

private:
    // A dynamic body is a wall to one that is this many times lighter.
    static constexpr Real kWallMass = 16;

    [[nodiscard]] CAIRN_OUTLINED bool is_stopped(int body, int target, Real time) const {
        if (!view.bodies.placement[body].is_dynamic()) return false;
        for (int i = view.pairs.first_of[body]; i < view.pairs.first_of[body + 1]; ++i) {
            const int manifold = view.pairs.manifold[i];
            const PairKey key = view.pairs.keys[i];
            if (manifold == kNoManifold || key.b == target || view.manifolds.header[manifold].count == 0) continue;
            if (kWallMass * view.bodies.inverse_mass[key.b].w > view.bodies.inverse_mass[body].w) continue;
            if (stops(manifold, key, time)) return true;
        }
        return false;
    }

    [[nodiscard]] CAIRN_KERNEL bool stops(int manifold, const PairKey& key, Real time) const {
        const MovingPair<Real> pair{view, key};
        if (pair.has_sensor()) return false;
        const PlacedManifold<Real> wall(pair, manifold);
        const int count = view.manifolds.header[manifold].count;
        Vector3<Real> middle{};
        Real gap = kHuge<Real>;
        for (int k = 0; k < count; ++k) {
            middle = add_scaled(middle, wall.points[k].position, 1 / Real(count));
            gap = lesser(gap, wall.points[k].gap);
        }
        const Collider<Real>& collider = view.shapes[pair.a.shape].collider;
        const Real depth = -fma(dot(pair.velocity, wall.normal), time - wall.lead, gap);
        // A blow far from its centre may only spin the body.
        const bool is_square = length(cross(middle, wall.normal)) <= collider.outer_radius / 2;
        return time > wall.lead && depth > collider.outer_radius && is_square &&
               (pair.b.is_dynamic() || !Seams<Real>{view}.is_at_seam(manifold, key));
    }
};

}  // namespace cairn
