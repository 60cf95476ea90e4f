// The equations of a contact. They are made once for each Interval, and keep their Jacobians through it.
//
// Each row has Ċ = J·v, where v = [v_a, ω_a, v_b, ω_b]. If b is fixed, its terms go to the right-hand side.
//     n          the normal, from b to a
//     t₁, t₂     two tangents
//     r_a, r_b   from the centres of mass to a point
//     Λ          the sum of the impulses of the normal rows
//
// Normal, at each point. C is the gap there, between p_a on a's surface and p_b on b's.
//     C = n·(p_a − p_b)
//     Ċ = n·(v_a + ω_a × r_a − v_b − ω_b × r_b)
//     J = [n, r_a × n, −n, n × r_b]                  C ≥ 0, λ ≥ 0, and one of them is 0
//
// As bodies turn, the true Jacobians change. A contact that bears a load takes those of the middle of the step (see
// find_points.hpp), or if it is refreshed, allows for their change (see chord.hpp).
//
// The rows of friction have no C: they hold Ċ at 0, as far as their bounds allow. Each is multiplied by its
// coefficient, so that Λ bounds them all. They act at the centre of pressure. ρ is the mean distance of the load from
// there. Sliding and torsion share their bound; see limit_surface.hpp.
//
// Sliding, with the coefficient μ. s is the velocity of b's surface against a's, as on a conveyor belt.
//     Ċ = μ·t·(v_a + ω_a × r_a − v_b − ω_b × r_b − s)
//     J = μ·[t, r_a × t, −t, t × r_b]                λ₁² + λ₂² ≤ Λ²
//
// Torsion, with k the greater of μ·ρ and μ_r.
//     Ċ = k·n·(ω_a − ω_b)
//     J = k·[0, n, 0, −n]                            |λ| ≤ Λ
//
// Rolling, with the rolling resistance μ_r, which is a length.
//     Ċ = μ_r·t·(ω_a − ω_b)
//     J = μ_r·[0, t, 0, −t]                          λ₁² + λ₂² ≤ Λ²
#pragma once

#include "lcp/adcfm_b.hpp"
#include "lcp/inv_mjt.hpp"
#include "lcp/scalar_block.hpp"
#include "stages/contacts/wedge.hpp"
#include "stages/contacts/world_manifold.hpp"
#include "state/interval.hpp"

namespace cairn {

/// From 0 for static friction to 1 for sliding, by the fastest point that touches as an interval begins. `of_surfaces`
/// is as in ContactInputs.
template <class Real>
CAIRN_KERNEL Real share_of_sliding(const MovingPair<Real>& pair, const WorldManifold<Real>& contact, int count,
                                   const Vector3<Real>& of_surfaces) {
    Real least_gap = kHuge<Real>;
    CAIRN_UNROLL
    for (int k = 0; k < kMaxPoints; ++k) least_gap = k < count ? lesser(least_gap, contact.points[k].gap) : least_gap;
    Real fastest = 0;
    CAIRN_UNROLL
    for (int k = 0; k < kMaxPoints; ++k) {
        if (k >= count || contact.points[k].gap > least_gap + pair.slop()) continue;
        const Vector3<Real> arm = contact.points[k].position;
        const Vector3<Real> slip = pair.velocity - of_surfaces + cross(pair.path_a.velocity.angular.xyz(), arm) -
                                   cross(pair.path_b.velocity.angular.xyz(), arm + contact.offset);
        fastest = greater(fastest, length(cross(slip, contact.normal)));
    }
    return clamp((fastest - Real(kStickingSpeed)) / Real(kSlidingSpeed - kStickingSpeed), Real(0), Real(1));
}

/// All that a contact's rows are made from. Gathering it needs branches, so it is done for one block at a time. Making
/// the rows from it needs none, so AssembleContact can run in SIMD lanes.
template <class T>
struct ContactInputs {
    ManifoldPose<T> manifold;
    BodyMass<T> mass_a, mass_b;
    PackedSpatial<T> velocity_a, velocity_b;
    ContactForces<T> forces;
    Mobility<T> mobility;
    Vector3<T> surface_velocity;  // of b's surface, less that of a's
    T slop;
    T friction, rolling_resistance;
    T substep, compliance;
    Vector3<T> chord;  // see chord.hpp; zeros unless the contact is refreshed
    T least_radius;    // of its patch

    CAIRN_KERNEL static ContactInputs of(const SolveView<T>& view, int index, const Interval<T>& interval) {
        const Block block = view.problem.graph.blocks[index];
        const int manifold = view.problem.graph.item_of[index];
        const ManifoldPoints<T> made = view.manifolds.points[manifold].first(block.points());
        const ContactForces<T>& last = view.manifolds.forces[manifold];
        const ContactForces<T> forces{last.normal, last.sliding, last.torsion,
                                      block.rows > block.points() + 3 ? last.rolling : Vector4<T>{}};
        const int pair_index = view.manifolds.header[manifold].pair;
        const ContactLoad load = view.manifolds.header[manifold].load;
        const auto substep = view.substep_of(block);
        load_together();
        const MovingPair<T> pair = interval.pair(view.pairs.keys[pair_index]);
        const PairMaterial<T> material = pair.material();
        const BodyMass<T> mass_a = mass_of(pair.a(), view.bodies.inverse_mass[pair.key.a]);
        const BodyMass<T> mass_b = mass_of(pair.b(), view.bodies.inverse_mass[pair.key.b]);
        const auto surface = [&](int body, const Placement<T>& place) {
            const Vector3<T> local =
                view.uses(kSurfaceVelocity) ? view.bodies.surface_velocity[body].xyz() : Vector3<T>{};
            return length_squared(local) > 0 ? rotate(place.rotation, local) : Vector3<T>{};
        };
        // Most contacts' rows do not depend on the velocities, which saves loading them.
        const bool needs_velocities = made.time != 0 || block.b == kFixed;
        const bool is_pinched = block.rows > block.points() + 2 && is_wedged(view, pair.key, load);
        const ManifoldPose<T> pose = ManifoldPose<T>::of(pair, made, view.pairs.axis[pair_index]);
        const Vector3<T> of_surfaces = surface(pair.key.b, pair.b()) - surface(pair.key.a, pair.a());
        T friction = material.static_friction;
        if (material.friction != friction)
            friction += (material.friction - friction) *
                        share_of_sliding(pair, {pose, block.points()}, block.points(), of_surfaces);
        return {pose,
                mass_a,
                mass_b,
                needs_velocities ? pair.path_a.velocity : PackedSpatial<T>{},
                needs_velocities ? pair.path_b.velocity : PackedSpatial<T>{},
                forces,
                view.problem.mobility_of(block, mass_a.inverse.mass, block.b == kFixed ? 0 : mass_b.inverse.mass),
                of_surfaces,
                pair.slop(),
                friction,
                material.rolling_resistance,
                substep.h,
                (block.b == kFixed ? substep.ground() : substep.contact()).for_contact(block).compliance,
                {},
                is_pinched ? wedge_radius(pair.shape_a().collider, made.least_gap(block.points())) : 0};
    }
};

/// `BlockAccess` is a ScalarBlock or a SimdBlock.
template <class BlockAccess, class T = typename BlockAccess::Value>
class AssembleContact {
public:
    CAIRN_KERNEL AssembleContact(const BlockAccess& access, const ContactInputs<T>& inputs)
        : access_(access),
          block_(access.block),
          inputs_(inputs),
          whiten_(inputs.mass_a, inputs.mass_b),
          scale_{inputs.mobility, 1},
          manifold_(inputs.manifold, block_.points()) {}

    CAIRN_KERNEL void operator()() {
        const auto partials = access_.partials();
        add_normals(inputs_.forces);
        add_friction(inputs_.forces);
        access_.write_partials(partials, impulse_, inputs_.mobility);
        access_.set_impulse_sum({});
    }

private:
    [[nodiscard]] CAIRN_KERNEL Row<T> linear_row(const Vector3<T>& direction, const Vector3<T>& arm) const {
        return with_jacobian({direction, cross(arm, direction)},
                             {-direction, cross(direction, arm + manifold_.offset)});
    }

    [[nodiscard]] CAIRN_KERNEL Row<T> angular_row(const Vector3<T>& axis) const {
        return with_jacobian({{}, axis}, {{}, -axis});
    }

    [[nodiscard]] CAIRN_KERNEL Row<T> with_jacobian(const Spatial<T>& a, const Spatial<T>& b) const {
        const T of_b =
            dot(b.linear, inputs_.velocity_b.linear.xyz()) + dot(b.angular, inputs_.velocity_b.angular.xyz());
        return {a, b, select(access_.has_fixed_body(), -of_b, T(0)), 0, 0, 0, 0};
    }

    CAIRN_KERNEL void store(int k, const Row<T>& row) {
        access_.set_row(k, row);
        impulse_.add(row);
    }

    CAIRN_KERNEL void add_normals(const ContactForces<T>& forces) {
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) {
            if (k >= block_.points()) continue;
            Row<T> row = linear_row(manifold_.normal, manifold_.points[k].position);
            // Adding what closes before the manifold's time gives the gap at the start. Before an impact, none opens.
            const T speed = row.speed(unpack(inputs_.velocity_a), unpack(inputs_.velocity_b));
            row.gap = fma(select(manifold_.time < T(0), speed, greater(-speed, T(0))), manifold_.time,
                          manifold_.points[k].gap);
            row.rhs += dot(manifold_.normal, inputs_.chord);
            row.lambda = forces.normal[k] * inputs_.substep;
            whiten_(row);
            scale_(row, 0, inputs_.compliance);
            store(k, row);
        }
    }

    static constexpr double kUnloadedWeight = 1e-4;

    struct FrictionPatch {
        Vector3<T> middle;
        T radius;  // ρ
    };

    // A mean of the points that touch, weighted by the forces that they last bore. If they bore none, they count alike.
    // A point's weight fades out over two slops of gap, counted from touching, or from the nearest point's gap if none
    // touches.
    [[nodiscard]] CAIRN_KERNEL FrictionPatch friction_patch(const ContactForces<T>& forces) const {
        if (block_.points() == 1) return {manifold_.points[0].position, 0};
        T least_gap = manifold_.points[0].gap;
        CAIRN_UNROLL
        for (int k = 1; k < kMaxPoints; ++k)
            least_gap = k < block_.points() ? lesser(least_gap, manifold_.points[k].gap) : least_gap;
        const T fade = 1 / (2 * inputs_.slop);
        const T touching = greater(least_gap, T(0));
        const T load = (forces.normal[0] + forces.normal[1]) + (forces.normal[2] + forces.normal[3]);
        const T per_load = 1 / (load + T(kTiny<double>));
        std::array<T, kMaxPoints> weights{};
        Vector3<T> middle{};
        T total = 0;
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) {
            if (k < block_.points())
                weights[k] = clamp(fma(touching - manifold_.points[k].gap, fade, T(1)), T(0), T(1)) *
                             fma(forces.normal[k], per_load, T(kUnloadedWeight));
            middle = add_scaled(middle, manifold_.points[k].position, weights[k]);
            total += weights[k];
        }
        middle = middle * (1 / total);
        T spread = 0;
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k)
            spread = fma(weights[k], length(manifold_.points[k].position - middle), spread);
        return {middle, spread / total};
    }

    CAIRN_KERNEL void add_disc(int k, Row<T> u, Row<T> v, T force_u, T force_v) {
        u.lambda = force_u * inputs_.substep;
        v.lambda = force_v * inputs_.substep;
        whiten_(u);
        whiten_(v);
        scale_(u, v);
        store(k, u);
        store(k + 1, v);
    }

    CAIRN_KERNEL void add_friction(const ContactForces<T>& forces) {
        const FrictionPatch patch = friction_patch(forces);
        const Vector3<T> u = perpendicular(manifold_.normal);
        const Vector3<T> v = cross(manifold_.normal, u);
        const Vector3<T> surface_velocity = inputs_.surface_velocity + inputs_.chord;
        const auto sliding = [&](const Vector3<T>& tangent) {
            Row<T> row = linear_row(tangent * inputs_.friction, patch.middle);
            row.rhs += dot(row.a.linear, surface_velocity);
            return row;
        };
        add_disc(block_.points(), sliding(u), sliding(v), dot(forces.sliding, u), dot(forces.sliding, v));
        if (block_.rows == block_.points() + 2) return;

        Row<T> torsion =
            angular_row(manifold_.normal * greater(inputs_.friction * greater(patch.radius, inputs_.least_radius),
                                                   inputs_.rolling_resistance));
        whiten_(torsion);
        scale_(torsion, 0, 0);
        torsion.lambda = select(torsion.ad > T(0), forces.torsion * inputs_.substep, T(0));
        store(block_.points() + 2, torsion);
        if (block_.rows == block_.points() + 3) return;

        add_disc(block_.points() + 3, angular_row(u * inputs_.rolling_resistance),
                 angular_row(v * inputs_.rolling_resistance), dot(forces.rolling.xyz(), u),
                 dot(forces.rolling.xyz(), v));
    }

    const BlockAccess& access_;
    const Block& block_;
    const ContactInputs<T>& inputs_;
    ComputeInvMJT<T> whiten_;
    ComputeAdcfmB<T> scale_;
    WorldManifold<T> manifold_;
    BlockImpulse<T> impulse_;
};

}  // namespace cairn
