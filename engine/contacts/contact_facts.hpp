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
    PackedTwist<T> velocity_a, velocity_b;
    ContactForces<T> forces;
    Mobility<T> mobility;
    Vector4<T> belt;  // the velocity of b's surface, less that of a's; w is the slop
    T friction, rolling_resistance;
    T substep, compliance;

    CAIRN_KERNEL static ContactFacts of(const StepView<T>& view, int index) {
        const Block block = view.problem.graph.blocks[index];
        const int manifold = view.problem.graph.source[index] - view.setting->joints;
        const MovingPair<T> pair{view, view.pairs.keys[view.manifolds.header[manifold].pair]};
        const PairMaterial<T> material(pair.shape_a(), pair.shape_b());
        const auto substep = Substep<T>::of_group(view, view.problem.graph.group_of[block.a]);
        const auto surface = [&](int body, const Placement<T>& place) {
            const Vector3<T> local = view.bodies.surface_velocity[body].xyz();
            return length_squared(local) > 0 ? rotate(place.rotation, local) : Vector3<T>{};
        };
        return {ManifoldMoment<T>::of(pair, manifold),
                view.bodies.mass(pair.key.a),
                view.bodies.mass(pair.key.b),
                view.bodies.velocity[pair.key.a],
                view.bodies.velocity[pair.key.b],
                view.manifolds.forces[manifold],
                view.problem.mobility_of(block),
                pack(surface(pair.key.b, pair.b) - surface(pair.key.a, pair.a), pair.slop()),
                material.friction,
                material.rolling_resistance,
                substep.h,
                (block.b == kFixed ? substep.ground() : substep.contact()).for_contact(block).compliance};
    }
};

}  // namespace cairn
