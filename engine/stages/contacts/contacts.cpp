#include "stages/contacts/contacts.hpp"

#include "compute/launch.hpp"
#include "lcp/colouring.hpp"
#include "stages/contacts/contact_filter.hpp"
#include "state/substep.hpp"

namespace cairn {
namespace {

template <class Real>
struct AddContact {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 8 : 4;

    ContactView<Real> view;

    CAIRN_KERNEL void operator()(int manifold) const {
        const ManifoldHeader header = view.manifolds.header[manifold];
        const Real time_of_impact = view.manifolds.points[manifold].time_of_impact;
        load_together();
        const PairKey key = view.pairs.keys[header.pair];
        const Side a = side(key.a);
        const Side b = side(key.b);
        const Gravity<Real> gravity = view.motion.gravity[key.a];
        const std::uint32_t hash = hash_of(view.bodies, key);
        load_together();
        const bool dynamic = b.motion == Motion::Dynamic;
        if (header.count == 0 || a.role == Role::Sensor || b.role == Role::Sensor ||
            (dynamic ? OccludedContacts<Real>{view}.is_occluded(key, time_of_impact)
                     : SeamContacts<Real>{view}.is_at_seam(manifold, key))) {
            view.graph.constraints[manifold] = {};
            view.headers[manifold].tag = {};
            view.headers[manifold].touch = Touch::None;
            if (header.count > 0) view.forces[manifold] = {};
            return;
        }

        const ShapePart<Real> part_b = view.shapes.part(b.shape, key.child_b);
        const PairMaterial<Real> material(*view.shapes.part(a.shape, key.child_a).shape, *part_b.shape);
        const Constraint c{.a = key.a,
                           .b = dynamic ? key.b : kFixed,
                           .hash = hash,
                           .rows = std::uint16_t(row_count(header.count, material)),
                           .kind = ConstraintKind::Contact,
                           .leading_rows = std::uint8_t(header.count),
                           .form = std::uint8_t(header.count - 1),
                           .wide = 0};
        const bool is_new = !header.is_constraint();
        const ContactLoad load =
            is_new ? expected_load(c, gravity.acceleration, normal_of(header.pair, key.b, part_b)) : header.load;
        const Real size = strain_size(view.shapes[a.shape], view.shapes[dynamic ? b.shape : a.shape]);
        const float strain = strain_of(Real(load.acceleration), !dynamic, size, view.time_step());
        const int flags = (!dynamic && !b.is_still ? kAwake : 0) | (b.motion == Motion::Static ? kHeldByStatic : 0);
        view.graph.constraints[manifold] = c;
        view.graph.tags[manifold] = header.tag;
        view.edges[manifold] = {load.force, strain, is_new ? strain : 0,
                                agitation(a.velocity - b.velocity, gravity.magnitude, size), std::uint16_t(flags)};
        count_degrees(view.graph.degree, *view.graph.counts, c);
        accumulate(*view.contact_count, 1);
    }

private:
    // Agitation grows with the square of the bodies' relative speed. It reaches kFullAgitation at the speed of a free
    // fall through this share of strain_size.
    static constexpr Real kAgitatingFall = Real(0.05);

    struct Side {
        int shape;
        Motion motion;
        Role role;
        bool is_still;
        Vector3<Real> velocity;
    };

    [[nodiscard]] CAIRN_KERNEL Side side(int body) const {
        const Placement<Real>& place = view.bodies.placement[body];
        const ClosingSpeed<Real> speed = view.motion.speed[body];
        return {place.shape, place.motion, place.role, view.motion.is(body, kStill), speed.linear};
    }

    // As ConstraintKind::Contact lists them. A lone point has no torsional friction, unless it resists rolling.
    CAIRN_KERNEL static int row_count(int points, const PairMaterial<Real>& material) {
        return points + (material.rolling_resistance > 0 ? 5 : points > 1 ? 3 : 2);
    }

    // The length against which strain is measured: the thickness of the thinner dynamic body, or more for a small one.
    CAIRN_KERNEL static Real strain_size(const Shape<Real>& a, const Shape<Real>& b) {
        const Real size = 2 * lesser(a.collider.inner_radius, b.collider.inner_radius);
        return greater(size, lesser(Real(kLeastStrainSize), Real(kMostStrainSizes) * size));
    }

    CAIRN_KERNEL static std::uint16_t agitation(const Vector3<Real>& velocity, Real gravity, Real size) {
        const Real speed_squared = length_squared(velocity);
        const Real full = 2 * kAgitatingFall * gravity * size;
        return std::uint16_t(speed_squared < full ? kFullAgitation * speed_squared / full : Real(kFullAgitation));
    }

    [[nodiscard]] CAIRN_KERNEL Vector3<Real> normal_of(int pair, int b, const ShapePart<Real>& part_b) const {
        return rotate(part_b.on(view.bodies.placement[b].rotation).rotation, view.pairs.axis[pair]);
    }

    // A new contact has carried nothing yet, but will at least carry the weight of the upper body.
    [[nodiscard]] CAIRN_KERNEL ContactLoad expected_load(const Constraint& c, const Vector3<Real>& gravity,
                                                         const Vector3<Real>& normal) const {
        const Real down = -dot(gravity, normal);
        const Real inverse_a = view.bodies.inverse_mass[c.a].mass;
        const Real inverse_b = gather(view.bodies.inverse_mass, c.b).mass;
        const Real force = down > 0 ? down / inverse_a : c.b == kFixed ? 0 : -down / inverse_b;
        return {float(force), float(force * (inverse_a + inverse_b))};
    }
};

}  // namespace

template <class Real>
void add_contacts(Device& device, const ContactView<Real>& view) {
    for_each(device, {&view.list_counts->manifolds, view.capacities.manifolds}, AddContact<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(add_contacts, ContactView);

}  // namespace cairn
