// What concerns an articulation as one rigid body. It is seldom needed, so one lane works it out.
#pragma once

#include "stages/articulations/links.hpp"

namespace cairn {

template <class Real>
class WholeFigure {
public:
    Real mass = 0;
    Vector3<Real> centre{};      // from where the first link began the step
    Symmetric3<Real> inertia{};  // about that

    CAIRN_KERNEL explicit WholeFigure(const Links<Real>& links) : links_(links) {
        for (int i = links.runs.links.begin; i < links.runs.links.end; ++i) {
            mass += links[i].own.mass;
            centre = add_scaled(centre, position(i), links[i].own.mass);
        }
        centre = centre * (1 / mass);
        for (int i = links.runs.links.begin; i < links.runs.links.end; ++i)
            inertia = inertia + links.own_inertia(i).from(position(i) - centre).angular;
    }

    /// About its centre.
    [[nodiscard]] CAIRN_KERNEL Spatial<Real> momentum() const {
        Spatial<Real> sum{};
        for (int i = links_.runs.links.begin; i < links_.runs.links.end; ++i)
            sum = sum + force_from(links_.own_inertia(i) * links_[i].velocity, position(i) - centre);
        return sum;
    }

    /// If it floats, adds the rigid motion that gives it this momentum.
    CAIRN_KERNEL void restore(const Spatial<Real>& wanted) const {
        if (!floats()) return;
        const Spatial<Real> motion = motion_for(wanted - momentum());
        for (int i = links_.runs.links.begin; i < links_.runs.links.end; ++i)
            links_[i].velocity = links_[i].velocity + at_link(motion, i);
    }

    /// Makes up for the inertia that steadying added in the last solve. To the links, that was an impulse from outside,
    /// so a figure that floats gets it back. And once the addition matters beside the whole, it calls for more
    /// substeps.
    CAIRN_KERNEL void make_up_for_steadying() const {
        Spatial<Real> lost{};
        Real added_mass = 0;
        Real added_moment = 0;
        for (int i = links_.runs.links.begin; i < links_.runs.links.end; ++i) {
            Link<Real>& link = links_[i];
            const PrincipalMass<Real> added{link.steadied.moments - link.own.moments,
                                            link.steadied.mass - link.own.mass};
            const Spatial<Real> taken =
                links_.inertia_of(i, added, to_matrix(links_.axes_of(i))) * link.change - link.steadying_impulse;
            link.last_steadying_work = -dot(taken, add_scaled(link.velocity, link.change, Real(0.5)));
            lost = lost + force_from(taken, position(i) - centre);
            added_mass += added.mass;
            added_moment += greatest_of(added.moments);
        }
        const int first = links_.runs.links.begin;
        const bool is_free = floats();
        const Real reach = is_free ? 0 : length_squared(from_anchor());
        const Real share = greater(added_mass / mass, added_moment / fma(mass, reach, inertia.trace() / 2));
        Real& strain = links_.view.joint_work.progress[some_joint()].strain;
        strain = greater(strain, share * kStrainOfSteadying * Real(square(links_.substep.count)));
        if (!is_free) return;

        const Spatial<Real> motion = motion_for(lost);
        for (int i = first; i < links_.runs.links.end; ++i) links_[i].change = links_[i].change + at_link(motion, i);
    }

    /// Locked coordinates do no work. If they seem to have done some in this step, a light link has whipped round
    /// faster than the substeps could follow. So it asks for more, unless contacts are draining it anyway. A gain,
    /// by that or by steadying, is taken out of its motion again.
    CAIRN_KERNEL void answer_false_work() const {
        Real work = 0;
        Real of_steadying = 0;
        bool is_touched = false;
        for (int i = links_.runs.links.begin; i < links_.runs.links.end; ++i) {
            work += links_[i].false_work;
            of_steadying += links_[i].steadying_work;
            is_touched |= links_[i].is_touched;
        }
        for (int r = links_.runs.loop_rows.begin; r < links_.runs.loop_rows.end; ++r)
            work += links_.view.joint_work.loop_rows[r].false_work;
        const Spatial<Real> kept = carrying_motion();
        const Real energy = energy_beside(kept);

        // At the end of a swing, its energy is in its height.
        const Real swing = floats() ? 0 : length(links_.acceleration(links_.runs.links.begin)) * length(from_anchor());
        const Real excess = abs(work) / (kTolerableWork * fma(mass, swing + square(kLeastSpeed), energy));
        Real& demand = links_.view.joint_work.progress[some_joint()].demand;
        if (!is_touched)
            demand = greater(demand, lesser(Real(square(links_.substep.count)) * sqrt(excess), square(kMostSubsteps)));

        const Real gain = work + of_steadying;
        // Near rest, what seems to be a gain is the give and the rounding under a standing load.
        if (!(gain > kRemovedWork * fma(mass, square(Real(kSleepSpeed)), energy)) || energy == 0) return;
        const Real slowing = sqrt(greater(1 - gain / energy, Real(0.25))) - 1;
        for (int i = links_.runs.links.begin; i < links_.runs.links.end; ++i)
            links_[i].velocity = add_scaled(links_[i].velocity, links_[i].velocity - at_link(kept, i), slowing);
    }

    /// Both are false work in a step, as a share of its kinetic energy. Smaller gains than the second come and go, and
    /// to remove them would drain it.
    static constexpr Real kTolerableWork = Real(3e-4), kRemovedWork = Real(0.005);

private:
    // False work asks for no more substeps than this, and none for motion that is slower than this many metres a
    // second.
    static constexpr Real kMostSubsteps = 32;
    static constexpr Real kLeastSpeed = Real(0.15);
    // As a strain, so that the added inertia is kept to about 1%.
    static constexpr Real kStrainOfSteadying = Real(0.8);

    [[nodiscard]] CAIRN_KERNEL Vector3<Real> position(int i) const {
        const auto at_start = [&](int link) { return links_.view.bodies.placement[links_.place(link).body].position; };
        return vector_cast<Real>(at_start(i) - at_start(links_.runs.links.begin)) +
               solved_pose(links_.view, links_.place(i).body).displacement;
    }

    // To its centre, from the joint of its first link.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> from_anchor() const {
        const int first = links_.runs.links.begin;
        return centre - (position(first) + links_[first].frame.arm);
    }

    // The kinetic energy of its motion relative to a rigid one.
    [[nodiscard]] CAIRN_KERNEL Real energy_beside(const Spatial<Real>& rigid) const {
        Real energy = 0;
        for (int i = links_.runs.links.begin; i < links_.runs.links.end; ++i) {
            const Spatial<Real> own = links_[i].velocity - at_link(rigid, i);
            energy += dot(own, links_.own_inertia(i) * own) / 2;
        }
        return energy;
    }

    // The rigid motion on which the rest rides, and which its joints allow. Unless it floats, that is the motion of
    // what it hangs from, or of its root if that has most of the mass, as a cart has.
    [[nodiscard]] CAIRN_KERNEL Spatial<Real> carrying_motion() const {
        if (floats()) return motion_for(momentum());
        const int first = links_.runs.links.begin;
        const Link<Real>& root = links_[first];
        const Vector3<Real> to_centre = centre - position(first);
        const Spatial<Real> parent = links_.place(first).joint == kNone
                                         ? Spatial<Real>{}
                                         : fixed_velocity(links_.view, links_.parent_body(first));
        const Spatial<Real> of_parent = motion_at(parent, root.frame.parent_arm - root.frame.arm + to_centre);
        const Spatial<Real> of_root = motion_at(root.velocity, to_centre);
        return 2 * root.own.mass > mass && links_.runs.links.size() > 1 ? of_root : of_parent;
    }

    // The rigid motion that has this momentum. Both are about the centre.
    [[nodiscard]] CAIRN_KERNEL Spatial<Real> motion_for(const Spatial<Real>& momentum) const {
        const Real scale = 1 / inertia.trace();
        const Symmetric3<Real> scaled = inertia * scale + Symmetric3<Real>{splat(8 * kEpsilon<Real>), {}};
        return {momentum.linear * (1 / mass), dual_of(scaled.whole()) * momentum.angular * scale};
    }

    [[nodiscard]] CAIRN_KERNEL Spatial<Real> at_link(const Spatial<Real>& motion, int i) const {
        return motion_at(motion, position(i) - centre);
    }

    [[nodiscard]] CAIRN_KERNEL int some_joint() const {
        return links_.has_loops() ? links_.view.figures.loop_rows[links_.runs.loop_rows.begin].joint
                                  : links_.place(links_.runs.links.end - 1).joint;
    }

    // Whether nothing but contacts holds it.
    [[nodiscard]] CAIRN_KERNEL bool floats() const {
        const SolveView<Real>& view = links_.view;
        for (int i = links_.runs.links.begin; i < links_.runs.links.end; ++i) {
            const LinkPlace place = links_.place(i);
            if (links_[i].has_locks || (place.parent == kNone && place.joint != kNone && !links_.progress(i).is_broken))
                return false;
        }
        for (int r = links_.runs.loop_rows.begin; r < links_.runs.loop_rows.end; ++r) {
            const Sides& sides = view.joint_work.loop_rows[r].links;
            if (sides[0] == kNone || sides[1] == kNone) return false;
        }
        return true;
    }

    const Links<Real>& links_;
};

}  // namespace cairn
