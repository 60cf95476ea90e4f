// Takes an articulation through a step, by SHAKE (Ryckaert, Ciccotti and Berendsen 1977). In each substep its joints
// give impulses along their present Jacobians, such that they will be closed in the poses that the links then move to.
// That keeps momentum, and energy does not drift. The poses depend on the impulses, so each pass looks ahead, corrects
// the joints' drift by what they would miss by, and solves again with the same factors.
#pragma once

#include "stages/articulations/audit.hpp"
#include "stages/articulations/close_gaps.hpp"
#include "stages/articulations/contact_mass.hpp"
#include "stages/articulations/pivoting.hpp"
#include "stages/articulations/plan_drives.hpp"
#include "stages/articulations/repeated_locks.hpp"

namespace cairn {

/// A sweep over the contacts follows each of the middle two, which lend it the links.
enum class ArticulationPhase {
    BeginStep,
    BeginSubstep,  // solves the substep with its contacts' warm start
    EndSubstep,    // takes the soft sweep's impulses, and moves the links
    EndStep,       // takes the relaxing sweep's, and leaves velocities that the joints allow in the last pose
    EndBounce,     // the same, after a sweep of restitution
};

template <class Real>
class ArticulationStep {
public:
    CAIRN_KERNEL ArticulationStep(const SolveView<Real>& view, int articulation, Squad squad, Substep<Real> substep)
        : links_{view, squad, view.figures.articulations[articulation], substep} {}

    /// `index` is that of the substep, from 0. The phases share one call of each large piece, so that a kernel has one
    /// copy of it, inline.
    CAIRN_KERNEL void operator()(ArticulationPhase phase, int index) const {
        if (phase == Phase::BeginStep) {
            links_.each([&](int i) { motion(i).load(); });
            on_loop_rows(links_, [](const LoopRowMotion<Real>& loop) { loop.load(); });
        } else {
            solve(phase, index, pose_equations(phase, index));
            if (phase != Phase::BeginSubstep && Steadying<Real>{links_}.is_in_use())
                apart(links_, [](const Links<Real>& links) { Steadying<Real>{links}.book(); });
        }
        if (phase == Phase::EndStep || phase == Phase::EndBounce) {
            on_loop_rows(links_, [](const LoopRowMotion<Real>& loop) { loop.book_impulse(kNone); });
            return amend();
        }
        if (phase == Phase::EndSubstep) {
            on_loop_rows(links_, [index](const LoopRowMotion<Real>& loop) { loop.book_impulse(index); });
            links_.each([&](int i) { motion(i).move(index); });
        }
        if (phase != Phase::BeginSubstep) settle_pose(phase == Phase::BeginStep ? 0 : index + 1);
        if (phase != Phase::BeginStep) lend();
    }

    CAIRN_KERNEL void lend() const {
        links_.each([&](int i) { contacts().lend(i); });
    }

private:
    using Phase = ArticulationPhase;

    static constexpr int kMostPasses = 8;
    // In tolerances. The first miss comes of a drift that lags the motion, and to accept it would drain energy.
    static constexpr Real kFirstMiss = Real(0.01);

    [[nodiscard]] CAIRN_KERNEL LinkMotion<Real> motion(int i) const { return {links_, i}; }
    [[nodiscard]] CAIRN_KERNEL LinkContacts<Real> contacts() const { return {links_}; }

    // Returns whether the last sweep gave the links any impulse.
    [[nodiscard]] CAIRN_KERNEL bool pose_equations(Phase phase, int index) const {
        const bool begins = phase == Phase::BeginSubstep;
        int is_pushed = 0;
        links_.each([&](int i) {
            if (!begins || index > 0) is_pushed |= int(contacts().take_back(i));
            if (begins && links_.substep.refreshes) motion(i).recall_contacts();
            if (begins) motion(i).take_forces();
            if (phase != Phase::EndSubstep) links_[i].last_steadied = links_[i].steadied;
        });
        if (phase == Phase::EndSubstep) return links_.squad.greatest(is_pushed) != 0;
        links_.each([&](int i) { motion(i).aim(begins ? index : kNone); });
        on_loop_rows(links_, [=](const LoopRowMotion<Real>& loop) { begins ? loop.aim(index) : loop.aim_at_rest(); });
        return true;
    }

    // If links turn so fast that the passes diverge, the joints hold only their velocities. That can only lose energy,
    // and the gaps that it leaves are closed afterwards.
    CAIRN_KERNEL void solve(Phase phase, int index, bool is_pushed) const {
        const bool moves = phase == Phase::EndSubstep;
        Real last_miss = kHuge<Real>;
        bool has_diverged = false;
        for (int pass = 0;; ++pass) {
            if (moves) {
                const Real miss = look_ahead(index);
                const bool is_closed = miss <= (pass == 0 ? kFirstMiss : 1) && !is_pushed;
                if (is_closed || has_diverged || (pass >= kMostPasses && miss < last_miss)) return;
                has_diverged = miss >= last_miss;
                if (has_diverged) forget_drift();
                last_miss = is_pushed ? kHuge<Real> : miss;
                is_pushed = false;
            }
            Pivoting<Real>{links_}.solve(moves || phase == Phase::EndBounce ? Factors::Kept : Factors::Stale,
                                         moves || phase == Phase::BeginSubstep);
            if (Steadying<Real>{links_}.is_in_use())
                apart(links_, [](const Links<Real>& links) { Steadying<Real>{links}.make_up(); });
            if (!moves) return;
        }
    }

    // Returns the worst miss, in tolerances.
    [[nodiscard]] CAIRN_KERNEL Real look_ahead(int index) const {
        links_.each([&](int i) { motion(i).look_ahead(); });
        Real worst = !links_.has_loops() ? 0 : apart(links_, [index](const Links<Real>& links) {
            Real of_loops = 0;
            each_loop_row(links, [&](const LoopRowMotion<Real>& loop) {
                of_loops = greater(of_loops, loop.correct_drift(index));
            });
            return of_loops;
        });
        links_.each([&](int i) { worst = greater(worst, motion(i).correct_drift(index)); });
        return links_.squad.greatest(worst);
    }

    CAIRN_KERNEL void amend() const {
        links_.each([&](int i) { motion(i).amend(); });
        if (Audit<Real>::is_due(links_)) apart(links_, [](const Links<Real>& links) { Audit<Real>{links}(); });
        links_.each([&](int i) { motion(i).publish(); });
    }

    CAIRN_KERNEL void forget_drift() const {
        links_.each([&](int i) { motion(i).forget_drift(); });
        on_loop_rows(links_, [](const LoopRowMotion<Real>& loop) { loop.forget_drift(); });
    }

    // Measures the joints after `taken` substeps, and again if their gaps had to be closed.
    CAIRN_KERNEL void settle_pose(int taken) const {
        for (bool is_first = true;; is_first = false) {
            links_.each([&](int i) { motion(i).measure(taken); });
            on_loop_rows(links_, [taken](const LoopRowMotion<Real>& loop) { loop.measure(taken); });
            if (!is_first) break;
            if (taken == 0) plan_step();
            if (!links_.any([&](int i) { return motion(i).is_open(taken); })) break;
            apart(links_, [taken](const Links<Real>& links) { CloseGaps<Real>{links, taken}(); });
        }
        if (links_.any([&](int i) { return links_[i].is_shared; })) contacts().share_out_inertia();
    }

    CAIRN_KERNEL void plan_step() const {
        if (links_.any([&](int i) { return links_[i].has_locks; }))
            apart(links_, [](const Links<Real>& links) { FindRepeatedLocks<Real>{links}(); });
        if (links_.has_loops())
            apart(links_, [](const Links<Real>& links) { LoopSolver<Real>{links}.share_out_give(); });
        PlanDrives<Real>{links_}();
    }

    Links<Real> links_;
};

}  // namespace cairn
