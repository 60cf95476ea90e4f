// Lets a contact on a link meet the mass of the whole tree, and not just the link's.
//
// A sweep solves the contacts of all links at once, as if each touched link were a loose body with a 6 × 6 inertia H.
// The tree then takes the impulses that they gave. That is stable if no motion of the tree has less kinetic energy than
// those bodies would have, so the tree's inertia is shared out among them, with no part of it counted twice:
//   - A branch that touches nothing passes its inertia up to its parent.
//   - From the roots down, each link keeps half of what it has if it is touched, and passes the rest on, in equal
//     parts, to its touched branches.
// Whatever passes a joint loses its parts along the coordinates that could yield. A link that is the only one touched
// so gets its exact operational-space inertia.
#pragma once

#include "stages/articulations/tree_solver.hpp"

namespace cairn {

/// The index of element (i, j ≤ i) in ContactMass::root.
CAIRN_KERNEL constexpr int lower_entry(int i, int j) {
    return i * (i + 1) / 2 + j;
}

/// L⁻¹·J of a row's side: the row for the velocity Lᵀ·v, whose inertia is the identity.
template <class Real>
CAIRN_KERNEL Spatial<Real> whitened_by(const ContactMass<Real>& mass, const Spatial<Real>& jacobian) {
    JointVector<Real> x = JointVector<Real>::of(jacobian);
    CAIRN_UNROLL
    for (int i = 0; i < 6; ++i) {
        CAIRN_UNROLL
        for (int j = 0; j < i; ++j) x[i] = fma(-mass.root[lower_entry(i, j)], x[j], x[i]);
        x[i] *= mass.root[lower_entry(i, i)];
    }
    return x.spatial();
}

/// The whitened velocity of a link whose mass is shared, from the solver's, which is Lᵀ times the change since it was
/// lent.
template <class Real>
CAIRN_KERNEL Spatial<Real> swept_velocity(const ContactMass<Real>& mass, const Spatial<Real>& in_solver) {
    JointVector<Real> x = JointVector<Real>::of(in_solver);
    CAIRN_UNROLL
    for (int i = 5; i >= 0; --i) {
        CAIRN_UNROLL
        for (int j = i + 1; j < 6; ++j) x[i] = fma(-mass.root[lower_entry(j, i)], x[j], x[i]);
        x[i] *= mass.root[lower_entry(i, i)];
    }
    return mass.velocity + x.spatial();
}

template <class Real>
struct LinkContacts {
    const Links<Real>& links;

    /// For the present pose. It borrows Link::for_parent, which only a factorisation needs.
    CAIRN_KERNEL void share_out_inertia() const {
        links.from_leaves([&](int i) { gather_branches(i); });
        links.from_roots([&](int i) { take_share(i); });
        links.each([&](int i) { decompose_share(i); });
    }

    /// Gives a sweep the link's present solution. If its mass is shared, the solver's velocity is just the change that
    /// the sweep makes, times Lᵀ.
    CAIRN_KERNEL void lend(int i) const {
        Link<Real>& link = links[i];
        if (!link.is_touched) return;
        const int body = links.place(i).body;
        const SolverBodies<Real>& bodies = links.view.problem.bodies;
        const Spatial<Real> velocity = links.mass(i).whiten(bodies.with_locks(body, link.velocity + link.change));
        link.contact_mass.velocity = velocity;
        bodies.velocity[body] = pack(link.is_shared ? Spatial<Real>{} : velocity);
    }

    /// Takes the impulse that the sweep gave. Returns whether there was any.
    CAIRN_KERNEL bool take_back(int i) const {
        Link<Real>& link = links[i];
        if (!link.is_touched) return false;
        const Spatial<Real> swept = unpack(links.view.problem.bodies.velocity[links.place(i).body]);
        const Spatial<Real> change = swept - link.contact_mass.velocity;
        const Spatial<Real> impulse = link.is_shared ? times_root(link.contact_mass, swept)
                                                     : Spatial<Real>{change.linear * link.own.mass, change.angular};
        link.contact_impulse = link.contact_impulse + impulse;
        link.applied = link.applied + links.mass(i).whiten(impulse);
        return dot(impulse, impulse) > 0;
    }

private:
    // What passes a joint is scaled down to at most this many times the receiver's own inertia. Past that, its rounding
    // in float would show along the coordinates that are free.
    static constexpr Real kMostRatio = Real(1e5);
    // A fixed body offers this many times a link's own inertia.
    static constexpr Real kFixedRatio = Real(1e4);

    [[nodiscard]] CAIRN_KERNEL bool is_touched_branch(int i) const {
        return links[i].is_touched || links[i].touched_branches > 0;
    }

    // What is left of an inertia at the anchor of link i, once it has passed that joint on its way to another link.
    [[nodiscard]] CAIRN_KERNEL SpatialInertia<Real> passed(int i, SpatialInertia<Real> inertia,
                                                           const PrincipalMass<Real>& receiver,
                                                           const Vector3<Real>& arm) const {
        const Link<Real>& link = links[i];
        if (link.joint.header.breakable) return {};
        if (link.locked == kEveryCoordinate) return inertia.from(arm);
        const Real ratio = greater(
            inertia.linear.trace() / receiver.mass,
            fma(inertia.linear.trace(), length_squared(arm), inertia.angular.trace()) / least_of(receiver.moments));
        if (ratio > kMostRatio) inertia = inertia * (kMostRatio / ratio);
        const LinkFrame<Real> frame = link.frame;
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            if (link.locked >> k & 1) continue;
            const Real of_drive = link.drives >> k & 1 ? links.drive(i, k).sure_inertia() : 0;
            // A little more keeps the pivot above rounding, where the inertia has already lost this direction.
            eliminate(inertia, frame, k, fma(Real(1e-3), k < 3 ? receiver.mass : least_of(receiver.moments), of_drive));
        }
        return inertia.from(arm);
    }

    CAIRN_KERNEL void gather_branches(int i) const {
        Link<Real>& link = links[i];
        const LinkPlace place = links.place(i);
        SpatialInertia<Real> inertia = links.own_inertia(i);
        int touched = 0;
        for (int c = place.children.begin; c < place.children.end; ++c) {
            if (is_touched_branch(c)) ++touched;
            if (!is_touched_branch(c)) inertia = inertia + links[c].for_parent;
        }
        link.touched_branches = touched;
        const bool passes_up = !is_touched_branch(i) && place.parent != kNone;
        link.for_parent = passes_up
                              ? passed(i, inertia.from(-link.frame.arm), links[place.parent].own, link.frame.parent_arm)
                              : inertia;
    }

    CAIRN_KERNEL void take_share(int i) const {
        Link<Real>& link = links[i];
        if (!is_touched_branch(i)) return;
        const LinkPlace place = links.place(i);
        SpatialInertia<Real> inertia = link.for_parent;
        if (place.joint != kNone) {
            const Real moment = fma(link.own.mass, length_squared(link.frame.arm), greatest_of(link.own.moments));
            const SpatialInertia<Real> offered =
                place.parent != kNone
                    ? links[place.parent].for_parent.from(-link.frame.parent_arm)
                    : SpatialInertia<Real>{{splat(link.own.mass), {}}, {}, {splat(moment), {}}} * kFixedRatio;
            inertia = inertia + passed(i, offered, link.own, link.frame.arm);
        }
        if (link.touched_branches > 0) link.for_parent = inertia * ((1 - kept_part(i)) / Real(link.touched_branches));
        if (link.is_shared) link.share = inertia;
    }

    [[nodiscard]] CAIRN_KERNEL Real kept_part(int i) const {
        const Link<Real>& link = links[i];
        return !link.is_touched ? 0 : link.touched_branches > 0 && link.is_shared ? Real(0.5) : 1;
    }

    CAIRN_KERNEL void decompose_share(int i) const {
        Link<Real>& link = links[i];
        if (link.is_shared) decompose(link.contact_mass, link.share * kept_part(i), links.mass(i), kept_part(i));
    }

    // Cholesky, for whitened velocities. The inertia is at least `kept` times the link's own, and so are the pivots.
    CAIRN_KERNEL static void decompose(ContactMass<Real>& out, const SpatialInertia<Real>& inertia,
                                       const BodyMass<Real>& own, Real kept) {
        const Matrix3<Real> s = own.whitening();
        std::array<Real, 21> l;
        CAIRN_UNROLL
        for (int i = 0; i < 6; ++i) {
            const Spatial<Real> column =
                i < 3 ? Spatial<Real>{inertia.linear.whole()[i], {}}
                      : Spatial<Real>{inertia.coupling * s[i - 3], s * (inertia.angular * s[i - 3])};
            const JointVector<Real> row = JointVector<Real>::of(column);
            CAIRN_UNROLL
            for (int j = 0; j <= i; ++j) {
                Real sum = row[j];
                CAIRN_UNROLL
                for (int k = 0; k < j; ++k) sum = fma(-l[lower_entry(i, k)], l[lower_entry(j, k)], sum);
                l[lower_entry(i, j)] =
                    j < i ? sum * l[lower_entry(j, j)] : 1 / sqrt(greater(sum, i < 3 ? kept / own.inverse.mass : kept));
            }
        }
        out.root = l;
    }

    CAIRN_KERNEL static Spatial<Real> times_root(const ContactMass<Real>& mass, const Spatial<Real>& whitened) {
        const JointVector<Real> x = JointVector<Real>::of(whitened);
        JointVector<Real> product;
        CAIRN_UNROLL
        for (int i = 0; i < 6; ++i) {
            product[i] = x[i] / mass.root[lower_entry(i, i)];
            CAIRN_UNROLL
            for (int j = 0; j < i; ++j) product[i] = fma(mass.root[lower_entry(i, j)], x[j], product[i]);
        }
        return product.spatial();
    }
};

}  // namespace cairn
