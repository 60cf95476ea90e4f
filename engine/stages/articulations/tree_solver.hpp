// Solves the trees of an articulation exactly, in linear time, by Featherstone's articulated-body recursion.
//
// The unknowns are the changes ΔV of the links' velocities. At a link's anchor, with W its parent's change there,
//     ΔV = W + Σ s·Δq        over the six coordinates, where s is the motion of each
//     F = I·ΔV − p           the joint's impulse, where I and p are the inertia and the impulse of all that hangs from
//     it
// A held coordinate has a known Δq. A free one has a known impulse, s·F = t − D·Δq, where the slope D is that of its
// armature and its spring. From the leaves up, with z = I·(Σ s·Δq of the held ones) − p, each free one is eliminated:
//     u = I·s     d = s·u + D     y = (t − s·z)/d        and then        I −= u·uᵀ/d     z += u·y
// What is left is F = I·W + z, which the parent takes on. From the roots down, and in the opposite order,
//     Δq = y − u·W/d        and then        W += s·Δq
#pragma once

#include "stages/articulations/links.hpp"

namespace cairn {

/// What a solve responds to.
enum class Forcing {
    All,    // the applied impulses, the joints' equations and the loop rows' impulses
    Loops,  // only the last of those
    Give,   // only a give of the locked coordinates, in proportion to their impulses in the solve before
};

/// Rounding leaves errors of this share of its diagonal in an inertia. It is added, so that no pivot can be too small.
template <class Real>
inline constexpr Real kInertiaRounding = 4 * kEpsilon<Real>;

/// The pull to steady for next. It falls slowly, since a step's first impulse is only half of what the others are.
template <class Real>
CAIRN_KERNEL Real next_pull(Real pull, Real last_impulse) {
    return greater(last_impulse, Real(0.8) * pull);
}

/// Frees one coordinate of an articulated inertia.
template <class Real>
CAIRN_KERNEL Pivot<Real> eliminate(SpatialInertia<Real>& inertia, const LinkFrame<Real>& frame, int k, Real slope) {
    const Vector3<Real>& s = k < 3 ? frame.along[k] : frame.about[k - 3];
    const Spatial<Real> u = k < 3 ? Spatial<Real>{inertia.linear * s, transposed_times(inertia.coupling, s)}
                                  : Spatial<Real>{inertia.coupling * s, inertia.angular * s};
    const Real rounding = kInertiaRounding<Real> * dot(multiply_each(s, s), abs_each(k < 3 ? inertia.linear.diagonal
                                                                                           : inertia.angular.diagonal));
    const Real inverse_d = 1 / (greater(frame.part_of(u, k), rounding + kTiny<Real>) + slope);
    inertia = inertia.plus_outer(u, -inverse_d);
    return {u, inverse_d};
}

template <class Real>
struct TreeSolver {
    const Links<Real>& links;

    CAIRN_KERNEL void factorise() const {
        links.each([&](int i) { steady(i); });
        links.from_leaves([&](int i) {
            damp_flutter(i);
            factorise_link(i);
        });
    }

    /// Leaves the solution in each link's `change` and `impulse`, with each Δq in `known`, and then calls solved(link).
    template <class Solved>
    CAIRN_KERNEL void respond(Forcing forcing, const Solved& solved) const {
        links.each([&](int i) { gather_terms(i, forcing); });
        links.from_leaves([&](int i) { ascend(i); });
        links.from_roots([&](int i) { descend(i); });
        links.each([&](int i) {
            Link<Real>& link = links[i];
            link.impulse = link.inertia * motion_at(link.change, link.frame.arm) - link.bias;
            solved(i);
        });
    }

private:
    // A link that is steadied has this many times the inertia at which a pull would turn it by a radian in a substep.
    static constexpr Real kSteadying = 2;
    // The factor by which its inertia may grow in a substep while it keeps its spin. Past that it keeps its momentum
    // instead, or a jerk would add energy.
    static constexpr Real kGentleGrowth = Real(2.5);
    // With this, a zigzag loses all that the added inertia holds of it in one substep.
    static constexpr Real kFlutterDamping = Real(0.5);

    [[nodiscard]] CAIRN_KERNEL DriveLine<Real> line_of(int i, int k) const {
        const DriveProgress<Real>& drive = links.drive_progress(i, k);
        return drive.law.line_of(drive.piece);
    }

    // A pull T at a lever r resists turning like a spring of T·r, and a substep takes it explicitly. That is stable
    // only if the link's inertia is over h²·T·r, so a light link under a heavy load is given that much (Andrews,
    // Teichmann and Kry 2017). A rod of length L resists swinging in the same way, with T/L.
    CAIRN_KERNEL void steady(int i) const {
        Link<Real>& link = links[i];
        const LinkPlace place = links.place(i);
        const Matrix3<Real> axes = to_matrix(links.axes_of(i));
        PrincipalMass<Real> needed{};
        const auto add = [&](Real pull, const Vector3<Real>& arm, Real rod_length) {
            const Real stiffness = kSteadying * links.substep.h * pull;
            needed.moments = add_scaled(needed.moments, pull_levers(transposed_times(axes, arm)), stiffness);
            if (rod_length > 0) needed.mass += stiffness / rod_length;
        };
        add(link.pull, link.frame.arm, link.joint.anchors.rod_length);
        for (int c = place.children.begin; c < place.children.end; ++c)
            add(links[c].pull, links[c].frame.parent_arm, links[c].joint.anchors.rod_length);
        for (int r = links.runs.loop_rows.begin; r < links.runs.loop_rows.end; ++r) {
            const LoopRow<Real>& row = links.view.joint_work.loop_rows[r];
            for (int side = 0; side < 2; ++side) {
                if (row.links[side] == i)
                    add(row.pull, row.arms[side],
                        links.view.joints.anchors[links.view.figures.loop_rows[r].joint].rod_length);
            }
        }
        const PrincipalMass<Real> own = link.own;
        const PrincipalMass<Real> steadied{greater_each(own.moments, needed.moments), greater(own.mass, needed.mass)};
        const Vector3<Real> sudden = greater_each(steadied.moments - link.last_steadied.moments * kGentleGrowth, {});
        Spatial<Real> impulse{{}, -(axes * multiply_each(sudden, transposed_times(axes, link.velocity.angular)))};
        // The added mass has no weight.
        if (steadied.mass > own.mass)
            impulse.linear = links.acceleration(i) * ((own.mass - steadied.mass) * links.substep.h);

        link.inertia = links.inertia_of(i, steadied, axes);
        link.steadied = steadied;
        link.steadying_impulse = impulse;
        unsigned free = ~link.locked & kEveryCoordinate;
        link.known = {};
        for_each_coordinate(link.drives, [&](int k) {
            const DriveLine<Real> line = line_of(i, k);
            if (line.is_held) free &= ~(1U << k);
            link.known[k] = line.slope;
        });
        link.free = std::uint8_t(free);
    }

    // Steadied neighbours that spin against each other vibrate too fast for the substeps, and changes of the added
    // inertia would pump that up. So the added inertia damps it. A chain that swings as a whole is not slowed.
    CAIRN_KERNEL void damp_flutter(int i) const {
        Link<Real>& link = links[i];
        const Vector3<Real> added = link.steadied.moments - link.own.moments;
        if (!(greatest_of(added) > 0)) return;
        const LinkPlace place = links.place(i);
        Vector3<Real> flutter{};
        const auto add = [&](const Link<Real>& other) {
            const Real share =
                lesser(greatest_of(other.steadied.moments - other.own.moments) / greatest_of(added), Real(1));
            flutter = add_scaled(flutter, link.velocity.angular - other.velocity.angular, share);
        };
        if (place.parent != kNone) add(links[place.parent]);
        for (int c = place.children.begin; c < place.children.end; ++c) add(links[c]);
        const Matrix3<Real> axes = to_matrix(links.axes_of(i));
        const Real damping = kFlutterDamping / Real(1 + greater(place.children.size(), 1));
        link.steadying_impulse.angular -= axes * multiply_each(added * damping, transposed_times(axes, flutter));
    }

    // Takes its own inertia from `inertia`, and each D from `known`.
    CAIRN_KERNEL void factorise_link(int i) const {
        Link<Real>& link = links[i];
        const LinkPlace place = links.place(i);
        const LinkFrame<Real> frame = link.frame;
        const JointVector<Real> slopes = link.known;
        const unsigned free = link.free;
        SpatialInertia<Real> inertia = link.inertia;
        for (int c = place.children.begin; c < place.children.end; ++c) inertia = inertia + links[c].for_parent;
        const Spatial<Real> at_centre = inertia.diagonal();
        inertia = inertia.from(-frame.arm);
        const Spatial<Real> rounding = (at_centre + inertia.diagonal()) * (free != 0 ? kInertiaRounding<Real> : 0);
        inertia.add_to_diagonal(rounding);
        link.inertia = inertia;
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            if (free >> k & 1) link.pivots[k] = eliminate(inertia, frame, k, slopes[k]);
        }
        if (place.parent == kNone) return;
        inertia.add_to_diagonal(rounding);
        link.for_parent = inertia.from(frame.parent_arm);
    }

    // Leaves Δq of each held coordinate and t of each free one in `known`, and the link's own impulse in `bias`.
    CAIRN_KERNEL void gather_terms(int i, Forcing forcing) const {
        Link<Real>& link = links[i];
        const LinkFrame<Real> frame = link.frame;
        const unsigned locked = link.locked;
        const unsigned drives = link.drives;
        JointVector<Real> known{};
        JointVector<Real> held{};
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            if (forcing == Forcing::Give && locked >> k & 1) {
                known[k] = -frame.part_of(link.impulse, k) * link.give[k / 3];
            } else if (forcing == Forcing::All && locked >> k & 1) {
                known[k] = -link.coasting[k];
            } else if (forcing == Forcing::All && drives >> k & 1) {
                const DriveLine<Real> line = line_of(i, k);
                known[k] = line.is_held ? line.speed - link.coasting[k]
                                        : line.at(link.coasting[k]) - links.drive_progress(i, k).applied;
            } else if (forcing == Forcing::All && link.joint.header.breakable) {
                known[k] = frame.part_of(link.parting_impulse, k);
            }
            held[k] = link.free >> k & 1 ? 0 : known[k];
        }
        Spatial<Real> p = forcing == Forcing::All ? link.applied + link.steadying_impulse : Spatial<Real>{};
        if (forcing != Forcing::Give && links.has_loops()) p = p + link.loop_impulse;
        const Spatial<Real> of_held = frame.motion_of(held);
        link.bias_for_parent = link.inertia * of_held;
        link.change = of_held;
        link.bias = p;
        link.known = known;
    }

    // Until it has run, `bias_for_parent` is the first term of z.
    CAIRN_KERNEL void ascend(int i) const {
        Link<Real>& link = links[i];
        const Range children = links.place(i).children;
        const LinkFrame<Real> frame = link.frame;
        const unsigned free = link.free;
        JointVector<Real> known = link.known;
        Spatial<Real> p = link.bias;
        Spatial<Real> z = link.bias_for_parent;
        for (int c = children.begin; c < children.end; ++c) p = p - links[c].bias_for_parent;
        p = force_from(p, -frame.arm);
        z = z - p;
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            if ((free >> k & 1) == 0) continue;
            const Pivot<Real> pivot = link.pivots[k];
            known[k] = (known[k] - frame.part_of(z, k)) * pivot.inverse_d;
            z = add_scaled(z, pivot.u, known[k]);
        }
        link.bias = p;
        link.known = known;
        link.bias_for_parent = force_from(z, frame.parent_arm);
    }

    // Until it has run, `change` is the motion of the held coordinates, and `known` has y for the free ones.
    CAIRN_KERNEL void descend(int i) const {
        Link<Real>& link = links[i];
        const int parent = links.place(i).parent;
        const LinkFrame<Real> frame = link.frame;
        const unsigned free = link.free;
        JointVector<Real> changes = link.known;
        const Spatial<Real> of_held = link.change;
        Spatial<Real> w = parent == kNone ? Spatial<Real>{} : motion_at(links[parent].change, frame.parent_arm);
        CAIRN_UNROLL
        for (int k = kCoordinates - 1; k >= 0; --k) {
            if ((free >> k & 1) == 0) continue;
            const Pivot<Real> pivot = link.pivots[k];
            changes[k] = fma(-dot(pivot.u, w), pivot.inverse_d, changes[k]);
            if (k < 3) w.linear = add_scaled(w.linear, frame.along[k], changes[k]);
            if (k >= 3) w.angular = add_scaled(w.angular, frame.about[k - 3], changes[k]);
        }
        link.known = changes;
        link.change = motion_at(w + of_held, -frame.arm);
    }
};

}  // namespace cairn
