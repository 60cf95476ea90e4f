#pragma once

#include "contacts/contact.hpp"
#include "contacts/placed_manifold.hpp"
#include "dynamics/substep.hpp"

namespace cairn {

/// All that a contact's rows are made from. Gathering it takes branches, and what follows takes none.
template <class T>
struct ContactFacts {
    ManifoldMoment<T> moment;
    BodyMass<T> mass_a, mass_b;
    PackedSpatial<T> velocity_a, velocity_b;
    ContactForces<T> forces;
    Mobility<T> mobility;
    Vector4<T> belt;  // the velocity of b's surface, less that of a's; w is the slop
    T friction, rolling_resistance;
    T substep, compliance;

    CAIRN_KERNEL static ContactFacts of(const StepView<T>& view, int index) {
        const Block block = view.problem.graph.blocks[index];
        const int manifold = view.problem.graph.source[index] - view.setting->joints;
        const ManifoldPoints<T> made = view.manifolds.points[manifold].first(block.leading);
        const ContactForces<T>& last = view.manifolds.forces[manifold];
        const ContactForces<T> forces{last.normal, last.sliding,
                                      block.rows > block.leading + 3 ? last.rolling : Vector4<T>{}};
        const int pair_index = view.manifolds.header[manifold].pair;
        const auto substep = Substep<T>::of_block(view, block);
        load_together();
        const MovingPair<T> pair{view, view.pairs.keys[pair_index]};
        const PairMaterial<T> material(pair.shape_a(), pair.shape_b());
        const BodyMass<T> mass_a = view.bodies.mass_of(pair.a, view.bodies.inverse_mass[pair.key.a]);
        const BodyMass<T> mass_b = view.bodies.mass_of(pair.b, view.bodies.inverse_mass[pair.key.b]);
        const auto surface = [&](int body, const Placement<T>& place) {
            const Vector3<T> local =
                view.uses(kSurfaceVelocity) ? view.bodies.surface_velocity[body].xyz() : Vector3<T>{};
            return length_squared(local) > 0 ? rotate(place.rotation, local) : Vector3<T>{};
        };
        // Most rows are the same whatever the velocities.
        const bool moves = made.lead > 0 || block.b == kFixed || block.leading >= 3;
        return {ManifoldMoment<T>::of(pair, made, view.pairs.axis[pair_index]),
                mass_a,
                mass_b,
                moves ? view.bodies.velocity[pair.key.a] : PackedSpatial<T>{},
                moves ? view.bodies.velocity[pair.key.b] : PackedSpatial<T>{},
                forces,
                view.problem.mobility_of(block, mass_a.inverse.w, block.b == kFixed ? 0 : mass_b.inverse.w),
                pack(surface(pair.key.b, pair.b) - surface(pair.key.a, pair.a), pair.slop()),
                material.friction,
                material.rolling_resistance,
                substep.h,
                (block.b == kFixed ? substep.ground() : substep.contact()).for_contact(block).compliance};
    }
};

}  // namespace cairn
