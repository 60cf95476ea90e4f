// The rows of gears and custom joints. Their linear parts are not opposite, so they are stored, and solved one at a
// time.
#pragma once

#include "lcp/adcfm_b.hpp"
#include "lcp/inv_mjt.hpp"
#include "stages/joints/joint_ends.hpp"
#include "state/substep.hpp"

namespace cairn {

template <class Real>
struct WideRows {
    const SolveView<Real>& view;
    Substep<Real> substep;
    Real time;  // since the step began
    int joint;
    JointHeader header;
    Block block;
    Mobility<Real> mobility;

    /// Makes and stores the rows of a block, keeping their impulses. It is rare, so it is kept out of its caller's
    /// code.
    CAIRN_OUTLINED static void make(const SolveView<Real>& view, int index, Substep<Real> substep, Real time) {
        const Problem<Real>& problem = view.problem;
        const WideRows rows{view,
                            substep,
                            time,
                            problem.graph.item_of[index],
                            view.joint_blocks.header[index],
                            problem.graph.blocks[index],
                            problem.mobility[index]};
        if (rows.header.kind == JointKind::Gear) return rows.make_gear();
        bool is_driven = false;
        for (int k = 0; k < rows.block.rows; ++k) is_driven |= rows.make_custom(k);
        view.joint_history[rows.joint].is_driven = is_driven;
    }

private:
    // A gear ties the main coordinates C₁ and C₂ of two other joints, whose rows are J₁ and J₂.
    //     C = C₂ − ratio·C₁, from where they stood when the gear was added
    //     Ċ = J₂·v − ratio·J₁·v
    //     J = J₂ − ratio·J₁, on the gear's own two bodies
    // The terms of the joints' housings go to the right-hand side. C is summed from changes, since an angle wraps.
    CAIRN_KERNEL void make_gear() const {
        Gearing& gearing = view.gearing[joint];
        Row<Real> row{};
        for (int side = 0; side < 2; ++side) {
            const int geared = gearing.joints[side];
            const JointHeader its = view.joints.header[geared];
            const JointAtStart<Real> start{view.bodies, view.joints, geared, its};
            const auto rows = JointEnds<Real>::of_joint(view, its, time)
                                  .frames(its, start.anchors(), start.between_centres())
                                  .rows(view.joints.axes[geared]);
            const Row<Real> main = its.main() == kTwist ? rows[kTwist] : rows[kAlongX];
            const double weight = side == 0 ? -gearing.ratio : 1;
            add_term(row, its.a, main.a, Real(weight));
            add_term(row, its.b, main.b, Real(weight));
            double& last = gearing.last_position[side];
            const double change = last == kNotYetSeen ? 0 : double(main.gap) - last;
            gearing.error = fma(weight, its.main() == kTwist ? wrap_angle(change) : change, gearing.error);
            last = main.gap;
        }
        row.gap = Real(gearing.error);
        row.lambda = lambda(0);
        whiten(row);
        store(0, row, true);
    }

    // The user gives J, which stays fixed in the world's frame, and a speed s.
    //     Ċ = J·v − s
    // If the row has an error C too, that is integrated over the substeps and held at 0 as a locked row's is. Without
    // one, the row is rigid and holds only Ċ. Returns whether s drives the joint.
    [[nodiscard]] CAIRN_KERNEL bool make_custom(int k) const {
        CustomEquation<Real>& equation = view.equations[joint][k];
        Row<Real> row{{}, {}, equation.speed, 0, lambda(k), 0, 0};
        add_term(row, header.a, equation.a, 1);
        add_term(row, header.b, equation.b, 1);
        whiten(row);
        const SolverBodies<Real>& bodies = view.problem.bodies;
        if (equation.has_error && time > 0) {
            const Real speed =
                row.speed(unpack(gather(bodies.velocity, block.a)), unpack(gather(bodies.velocity, block.b)));
            equation.error = fma(speed - row.rhs, substep.h, equation.error);
        }
        row.gap = equation.error;
        // The bounds are forces, unless they multiply another row's impulse.
        const Real scale = equation.friction_row < 0 ? substep.h : Real(1);
        view.problem.rows.bounds[block.row(k)] = {equation.lower * scale, equation.upper * scale,
                                                  equation.friction_row};
        store(k, row, equation.has_error);
        return equation.speed != 0;
    }

    // Adds one body's Jacobian to a row. If the block can't move that body, its term of J·v goes to the right-hand
    // side.
    CAIRN_KERNEL void add_term(Row<Real>& row, int body, const Spatial<Real>& jacobian, Real weight) const {
        const Spatial<Real> term{jacobian.linear * weight, jacobian.angular * weight};
        if (body != kFixed && body == block.a) {
            row.a = row.a + term;
        } else if (body != kFixed && body == block.b) {
            row.b = row.b + term;
        } else {
            const Spatial<Real> velocity = velocity_of(body);
            row.rhs -= dot(term.linear, velocity.linear) + dot(term.angular, velocity.angular);
        }
    }

    [[nodiscard]] CAIRN_KERNEL Spatial<Real> velocity_of(int body) const {
        if (body == kFixed) return {};
        if (time == 0 || !view.bodies.placement[body].is_dynamic()) return unpack(view.motion.velocity[body]);
        return view.problem.bodies.mass[body].unwhiten(unpack(view.problem.bodies.velocity[body]));
    }

    [[nodiscard]] CAIRN_KERNEL Real lambda(int k) const { return view.problem.rows.lambda[block.row(k)]; }

    CAIRN_KERNEL void whiten(Row<Real>& row) const {
        const BodyMass<Real>* mass = view.problem.bodies.mass;
        ComputeInvMJT<Real>{gather(mass, block.a), gather(mass, block.b)}(row);
    }

    CAIRN_KERNEL void store(int k, Row<Real> row, bool soft) const {
        ComputeAdcfmB<Real>{mobility, 1}(row, 0, soft ? substep.joint().compliance : Real(0));
        view.problem.rows.store(block.row(k), row, true);
    }
};

}  // namespace cairn
