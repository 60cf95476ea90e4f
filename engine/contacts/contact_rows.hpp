// A contact's rows. With n from b to a, and a point at r from each centre, a normal row keeps
//     n·(va + ωa × ra − vb − ωb × rb) ≥ 0
// once its gap has closed. Friction acts at the middle of the touching points. Its rows are multiplied by their
// coefficients, so that the sum of the normals' impulses bounds them all.
#pragma once

#include "contacts/contact_facts.hpp"
#include "lcp/adcfm_b.hpp"
#include "lcp/inv_mjt.hpp"
#include "lcp/scalar_block.hpp"

namespace cairn {

/// `Site` is a ScalarBlock or a SimdBlock.
template <class Site, class T = typename Site::Value>
class AssembleContact {
public:
    CAIRN_KERNEL AssembleContact(const Site& site, const ContactFacts<T>& facts, T time_step)
        : site_(site),
          block_(site.block),
          facts_(facts),
          time_step_(time_step),
          whiten_(facts.mass_a, facts.mass_b),
          scale_{facts.mobility, 1},
          placed_(facts.moment, block_.leading) {}

    CAIRN_KERNEL void operator()() {
        const auto slots = site_.slots();
        add_normals(facts_.forces);
        add_friction(facts_.forces);
        site_.fill_slots(slots, impulse_, facts_.mobility);
    }

private:
    [[nodiscard]] CAIRN_KERNEL Row<T> push_row(const Vector3<T>& direction, const Vector3<T>& arm) const {
        return with_jacobian({direction, cross(arm, direction)}, {-direction, cross(direction, arm + placed_.offset)});
    }

    [[nodiscard]] CAIRN_KERNEL Row<T> turn_row(const Vector3<T>& axis) const {
        return with_jacobian({{}, axis}, {{}, -axis});
    }

    [[nodiscard]] CAIRN_KERNEL Row<T> with_jacobian(const Spatial<T>& a, const Spatial<T>& b) const {
        const T of_b = dot(b.linear, facts_.velocity_b.linear.xyz()) + dot(b.angular, facts_.velocity_b.angular.xyz());
        return {a, b, select(site_.has_fixed_body(), -of_b, T(0)), 0, 0, 0, 0};
    }

    CAIRN_KERNEL void store(int k, const Row<T>& row) {
        site_.set_row(k, row);
        impulse_.add(row);
    }

    CAIRN_KERNEL void add_normals(const ContactForces<T>& forces) {
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) {
            if (k >= block_.leading) continue;
            Row<T> row = push_row(placed_.normal, placed_.points[k].position);
            // The gap is taken back to the start of the step, along the row.
            const T speed = row.speed(unpack(facts_.velocity_a), unpack(facts_.velocity_b));
            row.gap = fma(greater(-speed, T(0)), placed_.lead, placed_.points[k].gap);
            row.lambda = forces.normal[k] * facts_.substep;
            whiten_(row);
            scale_(row, 0, facts_.compliance);
            store(k, row);
        }
    }

    // The middle of the points, and in w their mean distance from it. A point counts for less the further it is
    // from touching.
    [[nodiscard]] CAIRN_KERNEL Vector4<T> friction_patch() const {
        if (block_.leading == 1) return pack(placed_.points[0].position);
        T least_gap = placed_.points[0].gap;
        CAIRN_UNROLL
        for (int k = 1; k < kMaxPoints; ++k)
            least_gap = k < block_.leading ? lesser(least_gap, placed_.points[k].gap) : least_gap;
        const T fade = 1 / (2 * facts_.belt.w);
        const T touching = greater(least_gap, T(0));
        std::array<T, kMaxPoints> weights{};
        Vector3<T> middle{};
        T total = 0;
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) {
            if (k < block_.leading) weights[k] = clamp(fma(touching - placed_.points[k].gap, fade, T(1)), T(0), T(1));
            middle = add_scaled(middle, placed_.points[k].position, weights[k]);
            total += weights[k];
        }
        middle = middle * (1 / total);
        T spread = 0;
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k)
            spread = fma(weights[k], length(placed_.points[k].position - middle), spread);
        return pack(middle, spread / total);
    }

    CAIRN_KERNEL void add_disc(int k, Row<T> u, Row<T> v, T force_u, T force_v) {
        u.lambda = force_u * facts_.substep;
        v.lambda = force_v * facts_.substep;
        whiten_(u);
        whiten_(v);
        scale_(u, v);
        store(k, u);
        store(k + 1, v);
    }

    // Rows are straight for the whole step. A body that rides round on another must follow the chord of its circle,
    // since the tangent would take it outwards.
    [[nodiscard]] CAIRN_KERNEL Vector3<T> bend_of_path() const {
        if (block_.leading < 3) return {};
        const Vector3<T> of_a = facts_.velocity_a.angular.xyz();
        const Vector3<T> of_b = facts_.velocity_b.angular.xyz();
        const Vector3<T> shared = of_b * clamp(dot(of_a, of_b) / (length_squared(of_b) + T(kTiny<double>)), T(0), T(1));
        return cross(shared, cross(shared, placed_.offset)) * (time_step_ / 2);
    }

    CAIRN_KERNEL void add_friction(const ContactForces<T>& forces) {
        const Vector4<T> patch = friction_patch();
        const Vector3<T> u = perpendicular(placed_.normal);
        const Vector3<T> v = cross(placed_.normal, u);
        const Vector3<T> belt = facts_.belt.xyz() + bend_of_path();
        const auto sliding = [&](const Vector3<T>& tangent) {
            Row<T> row = push_row(tangent * facts_.friction, patch.xyz());
            row.rhs += dot(row.a.linear, belt);
            return row;
        };
        add_disc(block_.leading, sliding(u), sliding(v), dot(forces.sliding.xyz(), u), dot(forces.sliding.xyz(), v));
        if (block_.rows == block_.leading + 2) return;

        Row<T> twist = turn_row(placed_.normal * greater(facts_.friction * patch.w, facts_.rolling_resistance));
        twist.lambda = forces.sliding.w * facts_.substep;
        whiten_(twist);
        scale_(twist, 0, 0);
        store(block_.leading + 2, twist);
        if (block_.rows == block_.leading + 3) return;

        add_disc(block_.leading + 3, turn_row(u * facts_.rolling_resistance), turn_row(v * facts_.rolling_resistance),
                 dot(forces.rolling.xyz(), u), dot(forces.rolling.xyz(), v));
    }

    const Site& site_;
    const Block& block_;
    const ContactFacts<T>& facts_;
    T time_step_;
    ComputeInvMJT<T> whiten_;
    ComputeAdcfmB<T> scale_;
    PlacedManifold<T> placed_;
    BlockImpulse<T> impulse_;
};

}  // namespace cairn
