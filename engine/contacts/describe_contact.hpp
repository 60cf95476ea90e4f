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
        const ManifoldHeader header = view.manifolds.header[manifold];
        const Real lead = view.manifolds.points[manifold].lead;
        load_together();
        const PairKey key = view.pairs.keys[header.pair];
        const Side a = side(key.a);
        const Side b = side(key.b);
        const Vector4<Real> gravity = view.gravity_on(key.a);
        const std::uint32_t hash = hash_of(view.bodies, key);
        load_together();
        const bool dynamic = b.motion == Motion::Dynamic;
        if (header.count == 0 || a.role == Role::Sensor || b.role == Role::Sensor ||
            (dynamic ? Shadows<Real>{view}.is_in_shadow(key, lead) : Seams<Real>{view}.is_at_seam(manifold, key))) {
            graph.constraints[constraint] = {};
            view.manifolds.header[manifold].tag = {};
            view.manifolds.header[manifold].touch = Touch::None;
            if (header.count > 0) view.manifolds.forces[manifold] = {};
            return;
        }
        const Piece<Real> piece_b = view.shapes.piece(b.shape, key.child_b);
        const PairMaterial<Real> material(*view.shapes.piece(a.shape, key.child_a).shape, *piece_b.shape);
        const Real size = contact_size(view.shapes[a.shape], view.shapes[dynamic ? b.shape : a.shape]);
        const auto points = unsigned(header.count);
        const Constraint c{key.a, dynamic ? key.b : kFixed, hash, unsigned(material.rows(points)), points, points - 1,
                           1};
        const bool is_new = header.tag.rule == ColourRule::None;
        const Burden burden =
            is_new ? expected_burden(c, gravity.xyz(), normal_of(header.pair, key.b, piece_b)) : header.burden;
        const Load load{burden.force, strain_of(Real(burden.acceleration), !dynamic, size, view.time_step())};
        const int flags = (!dynamic && !b.is_still ? kAwake : 0) | (b.motion == Motion::Static ? kRooted : 0);
        graph.constraints[constraint] = c;
        graph.tags[constraint] = header.tag;
        view.islands.links[constraint] = {load, is_new ? load.strain : 0,
                                          stir(a.velocity - b.velocity, gravity.w, size), std::uint16_t(flags)};
        accumulate(view.counts->contacts, 1);
    }

private:
    // A contact is fully stirred at the speed of a fall through this share of its size.
    static constexpr Real kStirringFall = Real(0.05);

    struct Side {
        int shape;
        Motion motion;
        Role role;
        bool is_still;
        Vector3<Real> velocity;
    };

    [[nodiscard]] CAIRN_KERNEL Side side(int body) const {
        const Placement<Real>& place = view.bodies.placement[body];
        return {place.shape, place.motion, place.role, view.bodies.is(body, kStill),
                Vector4<Real>(view.bodies.sweep[body]).xyz()};
    }

    // The size against which strain is measured: the thickness of the thinner dynamic body, or more for a small one.
    CAIRN_KERNEL static Real contact_size(const Shape<Real>& a, const Shape<Real>& b) {
        const Real size = 2 * lesser(a.collider.inner_radius, b.collider.inner_radius);
        return greater(size, lesser(Real(kLeastStrainSize), Real(kMostStrainSizes) * size));
    }

    CAIRN_KERNEL static std::uint16_t stir(const Vector3<Real>& velocity, Real gravity, Real size) {
        const Real speed_squared = length_squared(velocity);
        const Real full = 2 * kStirringFall * gravity * size;
        return std::uint16_t(speed_squared < full ? kFullStir * speed_squared / full : Real(kFullStir));
    }

    [[nodiscard]] CAIRN_KERNEL Vector3<Real> normal_of(int pair, int b, const Piece<Real>& piece_b) const {
        return rotate(piece_b.on(view.bodies.placement[b].rotation).rotation, view.pairs.axis[pair]);
    }

    // A new contact has carried nothing yet, but will at least carry the upper body.
    [[nodiscard]] CAIRN_KERNEL Burden expected_burden(const Constraint& c, const Vector3<Real>& gravity,
                                                      const Vector3<Real>& normal) const {
        const Real down = -dot(gravity, normal);
        const Real inverse_a = view.bodies.inverse_mass[c.a].w;
        const Real inverse_b = gather(view.bodies.inverse_mass, c.b).w;
        const Real force = down > 0 ? down / inverse_a : c.b == kFixed ? 0 : -down / inverse_b;
        return {float(force), float(force * (inverse_a + inverse_b))};
    }
};

}  // namespace cairn
