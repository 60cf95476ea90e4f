// The rows of gears and custom joints, whose linear parts are not opposite.
#pragma once

#include "joints/joint_ends.hpp"
#include "joints/joint_site.hpp"
#include "lcp/inv_mjt.hpp"

namespace cairn {

template <class Real>
struct WideRows {
    const JointSite<Real>& site;

    /// It makes its own site, so that the caller's can stay in registers.
    CAIRN_OUTLINED static void make(const StepView<Real>& view, int index, Substep<Real> substep, Real time) {
        const JointSite<Real> site{view, index, substep};
        if (site.header.kind == JointKind::Gear) return WideRows{site}.make_gear(time);
        bool is_driven = false;
        for (int k = 0; k < site.block.rows; ++k) is_driven |= WideRows{site}.make_custom(k, time);
        view.joints.memory[site.joint].is_driven = is_driven;
    }

private:
    CAIRN_KERNEL void whiten(Row<Real>& row) const {
        const BodyMass<Real>* mass = site.view.problem.bodies.mass;
        ComputeInvMJT<Real>{gather(mass, site.block.a), gather(mass, site.block.b)}(row);
    }

    CAIRN_KERNEL void store(int k, Row<Real> row, bool soft) const {
        ComputeAdcfmB<Real>{site.mobility, 1}(row, 0, soft ? site.substep.joint().compliance : Real(0));
        site.view.problem.rows.store(site.block.row(k), row, true);
    }

    [[nodiscard]] CAIRN_KERNEL Spatial<Real> velocity_of(int body, Real time) const {
        if (body == kFixed) return {};
        if (time == 0 || !site.view.bodies.placement[body].is_dynamic()) return unpack(site.view.bodies.velocity[body]);
        return site.view.problem.bodies.mass[body].unwhiten(unpack(site.view.problem.bodies.velocity[body]));
    }

    // A body that the block can't move gives its speed to the right-hand side.
    CAIRN_KERNEL void add_term(Row<Real>& row, int body, const Spatial<Real>& jacobian, Real weight, Real time) const {
        const Spatial<Real> term{jacobian.linear * weight, jacobian.angular * weight};
        if (body != kFixed && body == site.block.a) {
            row.a = row.a + term;
        } else if (body != kFixed && body == site.block.b) {
            row.b = row.b + term;
        } else {
            const Spatial<Real> velocity = velocity_of(body, time);
            row.rhs -= dot(term.linear, velocity.linear) + dot(term.angular, velocity.angular);
        }
    }

    CAIRN_KERNEL void make_gear(Real time) const {
        Gearing& gearing = site.view.joints.gearing[site.joint];
        Row<Real> row{};
        for (int side = 0; side < 2; ++side) {
            const JointHeader header = site.view.joints.header[gearing.joints[side]];
            const auto rows = frames_of(site.view, gearing.joints[side], header, time)
                                  .rows(site.view.joints.axes[gearing.joints[side]]);
            const Row<Real> main = header.main() == kTwist ? rows[kTwist] : rows[kAlongX];
            const double weight = side == 0 ? -gearing.ratio : 1;
            add_term(row, header.a, main.a, Real(weight), time);
            add_term(row, header.b, main.b, Real(weight), time);
            const double change = gearing.last[side] == kUnseen ? 0 : double(main.gap) - gearing.last[side];
            gearing.error = fma(weight, header.main() == kTwist ? wrap_angle(change) : change, gearing.error);
            gearing.last[side] = main.gap;
        }
        row.gap = Real(gearing.error);
        row.lambda = site.lambda(0);
        whiten(row);
        store(0, row, true);
    }

    [[nodiscard]] CAIRN_KERNEL bool make_custom(int k, Real time) const {
        CustomEquation<Real>& equation = site.view.joints.equations[site.joint][k];
        Row<Real> row{{}, {}, equation.speed, 0, site.lambda(k), 0, 0};
        add_term(row, site.header.a, equation.a, 1, time);
        add_term(row, site.header.b, equation.b, 1, time);
        whiten(row);
        const SolverBodies<Real>& bodies = site.view.problem.bodies;
        if (equation.has_error && time > 0) {
            const Real speed =
                row.speed(unpack(gather(bodies.velocity, site.block.a)), unpack(gather(bodies.velocity, site.block.b)));
            equation.error = fma(speed - row.rhs, site.substep.h, equation.error);
        }
        row.gap = equation.error;
        const Real scale = equation.friction_row < 0 ? site.substep.h : Real(1);
        site.view.problem.rows.bounds[site.block.row(k)] = {equation.lower * scale, equation.upper * scale,
                                                            equation.friction_row};
        store(k, row, equation.has_error);
        return equation.speed != 0;
    }
};

}  // namespace cairn
