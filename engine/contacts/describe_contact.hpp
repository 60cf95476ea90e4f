#pragma once

#include "contacts/contact.hpp"
#include "contacts/seams.hpp"
#include "contacts/shadows.hpp"
#include "dynamics/substep.hpp"

namespace cairn {

/// Enters a manifold in the graph of constraints.
template <class Real>
struct DescribeContact {
    const StepView<Real>& view;

    CAIRN_KERNEL void operator()(int constraint) const {
        const Graph& graph = view.problem.graph;
        const int manifold = constraint - view.setting->joints;
        ManifoldHeader& header = view.manifolds.header[manifold];
        const PairKey key = view.pairs.keys[header.pair];
        const Placement<Real>& b = view.bodies.placement[key.b];
        const Placement<Real>& a = view.bodies.placement[key.a];
        if (header.count == 0 || a.role == Role::Sensor || b.role == Role::Sensor ||
            (b.is_dynamic() ? Shadows<Real>{view}.is_in_shadow(manifold, key)
                            : Seams<Real>{view}.is_at_seam(manifold, key))) {
            graph.constraints[constraint] = {};
            header.tag = {};
            header.touch = Touch::None;
            if (header.count > 0) view.manifolds.forces[manifold] = {};
            return;
        }
        const Piece<Real> piece_b = view.shapes.piece(b.shape, key.child_b);
        const PairMaterial<Real> material(*view.shapes.piece(a.shape, key.child_a).shape, *piece_b.shape);
        const auto points = unsigned(header.count);
        const Constraint c{key.a,
                           b.is_dynamic() ? key.b : kFixed,
                           hash_of(view.bodies, key),
                           unsigned(material.rows(points)),
                           points,
                           points - 1,
                           1};
        graph.constraints[constraint] = c;
        graph.tags[constraint] = header.tag;
        const bool is_new = header.tag.rule == ColourRule::None;
        const Load load = is_new
                              ? expected_load(c, rotate(piece_b.on(b.rotation).rotation, view.pairs.axis[header.pair]))
                              : header.load;
        const int flags = (!b.is_dynamic() && !view.bodies.is(key.b, kStill) ? kAwake : 0) |
                          (b.motion == Motion::Static ? kRooted : 0);
        view.islands.links[constraint] = {load, is_new ? load.strain : 0, stir(c, key), std::uint16_t(flags)};
        accumulate(view.counts->contacts, 1);
    }

private:
    // A contact is fully stirred at the speed of a fall through this share of its size.
    static constexpr Real kStirringFall = Real(0.05);

    [[nodiscard]] CAIRN_KERNEL std::uint16_t stir(const Constraint& c, const PairKey& key) const {
        const Real speed_squared = length_squared(view.bodies.sweep[key.a].xyz() - view.bodies.sweep[key.b].xyz());
        const Real full = 2 * kStirringFall * view.gravity_on(c.a).w * contact_size(view, c.a, c.b);
        return std::uint16_t(speed_squared < full ? kFullStir * speed_squared / full : Real(kFullStir));
    }

    // A new contact has carried nothing yet, but will at least carry the upper body.
    [[nodiscard]] CAIRN_KERNEL Load expected_load(const Constraint& c, const Vector3<Real>& normal) const {
        const Real down = -dot(view.gravity_on(c.a).xyz(), normal);
        const Real inverse_a = view.bodies.inverse_mass[c.a].w;
        const Real inverse_b = gather(view.bodies.inverse_mass, c.b).w;
        const Real force = down > 0 ? down / inverse_a : c.b == kFixed ? 0 : -down / inverse_b;
        const Real size = contact_size(view, c.a, c.b);
        return {float(force), strain_of(force * (inverse_a + inverse_b), c.b == kFixed, size, view.time_step())};
    }
};

}  // namespace cairn
