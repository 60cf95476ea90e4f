// What a box of fluid does to one convex part of a body. With ρ the density, V the volume that is in it, s that
// volume's share of the part's, and v and ω the motion of that volume's centre against the fluid:
//
//     buoyancy   −ρ·V·g
//     drag       −½·ρ·C·s·|v|·A_i·v_i along each of the part's axes, where A_i is its area seen along that axis
//                −½·ρ·C·s·|ω|·h_i·(h_j⁴ + h_k⁴)·ω_i about each, where h are its half extents
//     damping    −ρ·V·k·v, and the torque of the same on each bit of the part
//     waves      −2ζ·√(K·ρ·V·(1 − s))·v along gravity, and likewise, where K = ρ·g·(area at the surface). For a
//                float too light for the step to follow, the mass that it needs for K takes the place of ρ·V·(1 − s)
//
// Half the displaced mass moves with the part, as it does with a sphere. The volume is that of the pose to which the
// present velocities lead by the end of the step, as backward Euler has it. A part that goes further than
// its own size takes the mean of several poses on the way.
#pragma once

#include "stages/loads/loads.hpp"
#include "stages/loads/submerged.hpp"

namespace cairn {

/// The sum over a body's parts and fluids.
template <class Real>
struct FluidLoad {
    Spatial<Real> force{};    // about the centre of mass
    Spatial<Real> damping{};  // its part that is in proportion to the displaced mass and the speed
    Real damping_rate = 0;    // that part, for a unit of speed
    Vector3<Real> drag{};     // all but the buoyancy
    Real displaced_mass = 0;
    Vector3<Real> carried_inertia{};  // of the fluid that moves with it, about the body's axes
    Real least_mass = 0;              // that it needs, for these forces to be stable
    Vector3<Real> least_inertia{};

    [[nodiscard]] CAIRN_KERNEL Real carried_mass() const { return displaced_mass * Real(kCarriedShare); }
};

template <class Real>
class PartInFluid {
public:
    /// At the end of one of so many equal pieces of the step, counting from 1.
    CAIRN_KERNEL PartInFluid(const LoadView<Real>& view, const PairKey& key, int piece, int pieces)
        : view_(view),
          fluid_(view.bodies.fluid[key.b]),
          part_(view.shapes.part(view.bodies.placement[key.a].shape, key.child_a)),
          collider_(part_.shape->collider),
          gravity_(view.gravity[view.bodies.identity[key.a].world]),
          velocity_(unpack(view.motion.velocity[key.a])),
          of_fluid_(unpack(view.motion.velocity[key.b])) {
        const Placement<Real>& body = view.bodies.placement[key.a];
        const Placement<Real>& box = view.bodies.placement[key.b];
        const Real dt = view.time_step() * Real(piece) / Real(pieces);
        fluid_.density /= Real(pieces);
        pose_ = part_.on(spun(body.rotation, velocity_.angular, dt));
        from_fluid_ = body.position - box.position + vector_cast<double>((velocity_.linear - of_fluid_.linear) * dt);
        cut(spun(box.rotation, of_fluid_.angular, dt), view.shapes[box.shape].collider.half_extents);
    }

    CAIRN_KERNEL void add_to(FluidLoad<Real>& load) const {
        if (share_ == 0 && stiffness_ == 0) return;
        const Real dt = view_.time_step();
        const Real displaced = fluid_.density * volume_ * share_;
        const Vector3<Real> arm = pose_ * centre_;
        const Vector3<Real> flow =
            fluid_.velocity + of_fluid_.linear + cross(of_fluid_.angular, vector_cast<Real>(from_fluid_) + arm);
        const Vector3<Real> v = unrotate(pose_.rotation, velocity_.linear + cross(velocity_.angular, arm) - flow);
        const Vector3<Real> w = unrotate(pose_.rotation, velocity_.angular - of_fluid_.angular);

        const Real pressure = fluid_.density * fluid_.drag * share_ / 2;
        const Vector3<Real> seen = areas();
        const Vector3<Real> of_speed =
            greater_each(seen, splat(kLeastArea * greatest_of(seen))) * (pressure * length(v));
        const Vector3<Real> of_spin = swept_areas() * (pressure * length(w));
        const Real damping = displaced * fluid_.damping;
        const Real waves = 2 * fluid_.wave_damping *
                           sqrt(stiffness_ * greater(displaced * (1 - share_), kSteepest * stiffness_ * square(dt)));
        const Vector3<Real> down =
            unrotate(pose_.rotation, gravity_.acceleration) * (1 / (gravity_.magnitude + kTiny<Real>));
        const Vector3<Real> force = add_scaled(multiply_each(of_speed, v) + v * damping, down, waves * dot(down, v));
        const Vector3<Real> tilt = add_scaled(w, down, -dot(down, w));
        const Vector3<Real> levers = gyration(collider_.half_extents);
        const Vector3<Real> torque =
            multiply_each(of_spin, w) + multiply_each(levers, add_scaled(w * damping, tilt, waves));

        const Vector3<Real> drag = -rotate(pose_.rotation, force);
        const Vector3<Real> total = add_scaled(drag, gravity_.acceleration, -displaced);
        load.force = load.force + Spatial<Real>{total, cross(arm, total) - rotate(pose_.rotation, torque)};
        const Vector3<Real> of_damping = rotate(pose_.rotation, v) * -damping;
        load.damping =
            load.damping +
            Spatial<Real>{of_damping, add_scaled(cross(arm, of_damping),
                                                 rotate(pose_.rotation, multiply_each(levers, w)), -damping)};
        load.damping_rate += damping;
        load.drag += drag;
        load.displaced_mass += displaced;

        const Real mass = dt * (2 * greatest_of(of_speed) + damping + waves + dt * kSteepest * stiffness_);
        const Transform<Real> in_body = part_.on(Quaternion<Real>::identity());
        const Vector3<Real> reach =
            gyration(rotated_extents(collider_.half_extents, in_body.rotation)) + gyration(in_body * centre_) * Real(3);
        const Real of_turning = dt * (2 * greatest_of(of_spin) + dt * displaced * gravity_.magnitude * length(arm));
        load.carried_inertia += reach * (displaced * Real(kCarriedShare));
        load.least_mass += mass;
        load.least_inertia += add_scaled(splat(of_turning), reach, mass);
    }

private:
    // The area at the surface is taken as the part's volume over its height, and is at most about this many times that.
    static constexpr Real kSteepest = 2;
    // As a share of its largest. A sheet that goes edgeways still drags, by its skin and its flutter.
    static constexpr Real kLeastArea = Real(0.1);

    // The squares of a box's radii of gyration.
    CAIRN_KERNEL static Vector3<Real> gyration(const Vector3<Real>& half) {
        const Vector3<Real> s = multiply_each(half, half);
        return Vector3<Real>{s.y + s.z, s.z + s.x, s.x + s.y} * (1 / Real(3));
    }

    // The fluid is three slabs. The part's share in each is exact, and the three shares are multiplied.
    CAIRN_KERNEL void cut(const Quaternion<Real>& rotation, const Vector3<Real>& half) {
        const Vector3<double> centre =
            unrotate(normalised(quaternion_cast<double>(rotation)), from_fluid_ + vector_cast<double>(pose_.position));
        const Matrix3<Real> normals = to_matrix(inverse(pose_.rotation) * rotation);
        const Vector3<Real> gravity = unrotate(rotation, gravity_.acceleration);
        const Real fall = gravity_.magnitude * square(view_.time_step());
        volume_ = volume_of(view_.shapes.colliders, collider_);
        for (int axis = 0; axis < 3 && share_ > 0; ++axis) {
            const Real reach = lesser(dot(abs_each(normals[axis]), collider_.half_extents), collider_.outer_radius);
            Submerged<Real> within{volume_, {}};
            for (int sign = -1; sign <= 1; sign += 2) {
                const auto depth = Real(double(half[axis]) - sign * centre[axis]);
                if (abs(depth) < reach + fall)
                    stiffness_ += fluid_.density * abs(gravity[axis]) * volume_ / (2 * reach);
                if (depth >= reach) continue;
                within.volume -= volume_;
                if (depth > -reach)
                    within += submerged_part(view_.shapes.colliders, collider_, normals[axis] * Real(sign), depth);
            }
            const bool is_dry = within.volume <= 4 * kEpsilon<Real> * volume_;
            share_ = is_dry ? 0 : share_ * lesser(within.volume / volume_, Real(1));
            if (!is_dry) centre_ = add_scaled(centre_, within.moment, 1 / within.volume);
        }
        centre_ = greater_each(lesser_each(centre_, collider_.half_extents), -collider_.half_extents);
    }

    // Seen along each of its axes. A hull's are those of its box, less what its volume suggests.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> areas() const {
        const Vector3<Real> h = collider_.half_extents;
        const Vector3<Real> of_box = Vector3<Real>{h.y * h.z, h.z * h.x, h.x * h.y} * Real(4);
        if (collider_.kind == ShapeKind::Box) return of_box;
        if (collider_.kind == ShapeKind::Hull) return of_box * ((1 + volume_ / (2 * h.x * of_box.x)) / 2);
        const Real disc = kPi<Real> * square(h.x);
        const Real side = collider_.kind == ShapeKind::Cylinder ? of_box.x : fma(4 * h.x, h.y - h.x, disc);
        return {side, disc, side};
    }

    // A round part meets no drag as it turns about its axis.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> swept_areas() const {
        if (collider_.kind == ShapeKind::Sphere) return {};
        const Vector3<Real> h = collider_.half_extents;
        const Vector3<Real> p{square(square(h.x)), square(square(h.y)), square(square(h.z))};
        const bool is_round = collider_.kind == ShapeKind::Capsule || collider_.kind == ShapeKind::Cylinder;
        return {h.x * (p.y + p.z), is_round ? 0 : h.y * (p.z + p.x), h.z * (p.x + p.y)};
    }

    const LoadView<Real>& view_;
    FluidProperties<Real> fluid_;  // with this piece's share of the density
    ShapePart<Real> part_;
    Collider<Real> collider_;
    Gravity<Real> gravity_;
    Spatial<Real> velocity_, of_fluid_;
    Transform<Real> pose_{};        // of the part, from its body's centre
    Vector3<double> from_fluid_{};  // from the fluid's centre to the body's
    Real volume_ = 0;               // of the whole part
    Real share_ = 1;
    Vector3<Real> centre_{};  // of that share, in the part's frame
    Real stiffness_ = 0;      // K
};

}  // namespace cairn
