// A contact's rows. With n from b to a, and a point at r from each centre, a normal row keeps
//     n·(va + ωa × ra − vb − ωb × rb) ≥ 0
// once its gap has closed. Friction acts at the middle of the touching points. Its rows are multiplied by their
// coefficients, so that the sum of the normals' impulses bounds them all.
#pragma once

#include "contacts/contact.hpp"
#include "contacts/placed_manifold.hpp"
#include "dynamics/substep.hpp"
#include "islands/substep_choice.hpp"
#include "lcp/adcfm_b.hpp"
#include "lcp/inv_mjt.hpp"
#include "lcp/strided_reduction.hpp"

namespace cairn {

template <class Real>
class AssembleContact {
public:
    CAIRN_KERNEL AssembleContact(const StepView<Real>& view, int index, Substep<Real> substep)
        : view_(view),
          index_(index),
          block_(view.problem.graph.blocks[index]),
          manifold_(view.problem.graph.source[index] - view.setting->joints),
          pair_{view, view.pairs.keys[view.manifolds.header[manifold_].pair]},
          substep_(substep),
          whiten_(view.bodies.mass(pair_.key.a), view.bodies.mass(pair_.key.b)),
          scale_{view.problem.mobility_of(block_), 1},
          placed_(pair_, manifold_) {
        if (block_.b == kFixed) fixed_velocity_ = unpack(view.bodies.velocity[pair_.key.b]);
    }

    CAIRN_KERNEL void operator()() {
        const ContactForces<Real> forces = view_.manifolds.forces[manifold_];
        add_normals(forces);
        add_friction(forces);
        view_.problem.mobility[index_] = scale_.mobility;
        impulse_.write_slots(view_.problem, index_, scale_.mobility);
    }

private:
    [[nodiscard]] CAIRN_KERNEL Row<Real> push_row(const Vector3<Real>& direction, const Vector3<Real>& arm) const {
        return with_jacobian({direction, cross(arm, direction)}, {-direction, cross(direction, arm + placed_.offset)});
    }

    [[nodiscard]] CAIRN_KERNEL Row<Real> turn_row(const Vector3<Real>& axis) const {
        return with_jacobian({{}, axis}, {{}, -axis});
    }

    [[nodiscard]] CAIRN_KERNEL Row<Real> with_jacobian(const Twist<Real>& a, const Twist<Real>& b) const {
        return {a, b, -(dot(b.linear, fixed_velocity_.linear) + dot(b.angular, fixed_velocity_.angular)), 0, 0, 0, 0};
    }

    CAIRN_KERNEL void store(int k, const Row<Real>& row) {
        view_.problem.rows.store(block_.row(k), row);
        impulse_.add(row);
    }

    CAIRN_KERNEL void add_normals(const ContactForces<Real>& forces) {
        const Real compliance =
            (block_.b == kFixed ? substep_.ground() : substep_.contact()).for_contact(block_).compliance;
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) {
            if (k >= block_.leading) continue;
            Row<Real> row = push_row(placed_.normal, placed_.points[k].xyz());
            row.gap = placed_.points[k].w;
            if (placed_.lead > 0) {
                // The gap is taken back to the start of the step, along the row.
                const Real speed =
                    row.speed(unpack(view_.bodies.velocity[pair_.key.a]), unpack(view_.bodies.velocity[pair_.key.b]));
                row.gap = fma(greater(-speed, Real(0)), placed_.lead, row.gap);
            }
            row.lambda = forces.normal[k] * substep_.h;
            whiten_(row);
            scale_(row, 0, compliance);
            store(k, row);
        }
    }

    // The middle of the points, and in w their mean distance from it. A point counts for less the further it is
    // from touching.
    [[nodiscard]] CAIRN_KERNEL Vector4<Real> friction_patch() const {
        if (block_.leading == 1) return pack(placed_.points[0].xyz());
        Real least_gap = placed_.points[0].w;
        CAIRN_UNROLL
        for (int k = 1; k < kMaxPoints; ++k)
            least_gap = k < block_.leading ? lesser(least_gap, placed_.points[k].w) : least_gap;
        const Real fade = 1 / (2 * pair_.slop());
        const Real touching = greater(least_gap, Real(0));
        std::array<Real, kMaxPoints> weights{};
        Vector3<Real> middle{};
        Real total = 0;
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) {
            if (k < block_.leading)
                weights[k] = clamp(fma(touching - placed_.points[k].w, fade, Real(1)), Real(0), Real(1));
            middle = add_scaled(middle, placed_.points[k].xyz(), weights[k]);
            total += weights[k];
        }
        middle = middle * (1 / total);
        Real spread = 0;
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) spread = fma(weights[k], length(placed_.points[k].xyz() - middle), spread);
        return pack(middle, spread / total);
    }

    CAIRN_KERNEL void add_disc(int k, Row<Real> u, Row<Real> v, Real force_u, Real force_v) {
        u.lambda = force_u * substep_.h;
        v.lambda = force_v * substep_.h;
        whiten_(u);
        whiten_(v);
        scale_(u, v);
        store(k, u);
        store(k + 1, v);
    }

    // Rows are straight for the whole step. A body that rides round on another must follow the chord of its circle,
    // since the tangent would take it outwards.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> bend_of_path() const {
        if (block_.leading < 3) return {};
        const Vector3<Real> of_a = view_.bodies.velocity[pair_.key.a].angular.xyz();
        const Vector3<Real> of_b = view_.bodies.velocity[pair_.key.b].angular.xyz();
        const Vector3<Real> shared =
            of_b * clamp(dot(of_a, of_b) / (length_squared(of_b) + kTiny<Real>), Real(0), Real(1));
        return cross(shared, cross(shared, placed_.offset)) * (view_.time_step() / 2);
    }

    CAIRN_KERNEL void add_friction(const ContactForces<Real>& forces) {
        const PairMaterial<Real> material(pair_.shape_a(), pair_.shape_b());
        const Vector4<Real> patch = friction_patch();
        const Vector3<Real> u = perpendicular(placed_.normal);
        const Vector3<Real> v = cross(placed_.normal, u);
        const Vector3<Real> belt = rotate(pair_.b.rotation, view_.bodies.surface_velocity[pair_.key.b].xyz()) -
                                   rotate(pair_.a.rotation, view_.bodies.surface_velocity[pair_.key.a].xyz()) +
                                   bend_of_path();
        const auto sliding = [&](const Vector3<Real>& tangent) {
            Row<Real> row = push_row(tangent * material.friction, patch.xyz());
            row.rhs += dot(row.a.linear, belt);
            return row;
        };
        add_disc(block_.leading, sliding(u), sliding(v), dot(forces.sliding.xyz(), u), dot(forces.sliding.xyz(), v));
        if (block_.rows == block_.leading + 2) return;

        Row<Real> twist = turn_row(placed_.normal * greater(material.friction * patch.w, material.rolling_resistance));
        twist.lambda = forces.sliding.w * substep_.h;
        whiten_(twist);
        scale_(twist, 0, 0);
        store(block_.leading + 2, twist);
        if (block_.rows == block_.leading + 3) return;

        add_disc(block_.leading + 3, turn_row(u * material.rolling_resistance),
                 turn_row(v * material.rolling_resistance), dot(forces.rolling.xyz(), u), dot(forces.rolling.xyz(), v));
    }

    const StepView<Real>& view_;
    int index_;
    Block block_;
    int manifold_;
    MovingPair<Real> pair_;
    Substep<Real> substep_;
    ComputeInvMJT<Real> whiten_;
    ComputeAdcfmB<Real> scale_;
    PlacedManifold<Real> placed_;
    Twist<Real> fixed_velocity_{};
    BlockImpulse<Real> impulse_;
};

/// Keeps a solved block's forces, load and colour for the next step.
template <class Real>
CAIRN_KERNEL void remember_contact(const StepView<Real>& view, int index, Substep<Real> substep) {
    const Rows<Real>& rows = view.problem.rows;
    const Block block = view.problem.graph.blocks[index];
    const int constraint = view.problem.graph.source[index];
    const Real per_second = 1 / substep.h;
    const auto force = [&](int k) { return k < block.rows ? rows.lambda[block.row(k)] * per_second : Real(0); };

    ContactForces<Real> forces{};
    Real total = 0;
    Real work = 0;
    CAIRN_UNROLL
    for (int k = 0; k < kMaxPoints; ++k) {
        if (k >= block.leading) continue;
        forces.normal[k] = force(k);
        total += forces.normal[k];
        work = fma(forces.normal[k], forces.normal[k] / rows.angular_a[block.row(k)].w, work);
    }
    const Vector4<Real> normal = rows.linear[block.row(0)];
    const Vector3<Real> u = perpendicular(normal.xyz());
    const Vector3<Real> v = cross(normal.xyz(), u);
    forces.sliding = pack(add_scaled(u * force(block.leading), v, force(block.leading + 1)), force(block.leading + 2));
    forces.rolling = pack(add_scaled(u * force(block.leading + 3), v, force(block.leading + 4)));

    // K = (1 − Adcfm)/Ad, so this is the mean of f·K over the points, weighted by their forces.
    const Real acceleration = total > 0 ? work * (1 - normal.w) / total * Real(block.softening()) : Real(0);
    const float strain =
        strain_of(acceleration, block.b == kFixed, contact_size(view, block.a, block.b), view.time_step());
    const int manifold = constraint - view.setting->joints;
    view.manifolds.forces[manifold] = forces;
    view.manifolds.header[manifold].tag = view.problem.graph.tags[constraint];
    view.manifolds.header[manifold].load = {
        float(total), block.has(kSplitA | kSplitB) ? substep_choice::kHubStrain * strain : strain};
}

}  // namespace cairn
