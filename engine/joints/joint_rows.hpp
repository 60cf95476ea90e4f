// Makes a joint's rows, at the start of a step and again after each substep.
//
// The rows are made independent of each other (Gram–Schmidt, with M⁻¹ as the inner product), so one pass of the sweep
// solves the joint exactly, however thin its bodies. With J = L·J′, the impulses of the new rows are λ′ = Lᵀ·λ.
#pragma once

#include "dynamics/substep.hpp"
#include "joints/joint_frames.hpp"
#include "lcp/adcfm_b.hpp"
#include "lcp/inv_mjt.hpp"

namespace cairn {

/// `kSize` is 3 for a ball joint, and 6 for the rest.
template <class Real, int kSize>
class JointRows {
public:
    CAIRN_KERNEL JointRows(const StepView<Real>& view, int index, Substep<Real> substep)
        : view_(view),
          block_(view.problem.graph.blocks[index]),
          joint_(view.problem.graph.source[index]),
          header_(view.joints.header[joint_]),
          mobility_(view.problem.mobility[index]),
          substep_(substep) {}

    /// The impulses so far, along the joint's own rows.
    [[nodiscard]] CAIRN_KERNEL JointForces<Real> impulses() const {
        const Real* lambda = view_.problem.rows.lambda;
        JointForces<Real> impulses{};
        int row = block_.leading;
        CAIRN_UNROLL
        for (int k = 0; k < kAxialRows; ++k) {
            if (kSize == 6 && header_.has(k)) impulses.axial[k] = lambda[block_.row(row++)];
        }
        CAIRN_UNROLL
        for (int j = kSize - 1; j >= 0; --j) {
            impulses.locked[j] = j < block_.leading ? lambda[block_.row(j)] : net(impulses.axial);
            CAIRN_UNROLL
            for (int k = j + 1; k < kSize; ++k)
                impulses.locked[j] = fma(-coupling().at(k, j), impulses.locked[k], impulses.locked[j]);
        }
        return impulses;
    }

    CAIRN_KERNEL void make(Real time, const JointForces<Real>& impulses) const {
        const JointFrames<Real> frames(view_, joint_, header_, time);
        std::array<Row<Real>, kSize> rows;
        if constexpr (kSize == 3) {
            frames.make_rows(rows);
        } else {
            frames.make_rows(rows, header_.kind, view_.joints.axes[joint_]);
        }
        note_strain(rows);
        const Real position = rows[kSize - 1].gap;
        make_independent(rows, impulses);
        CAIRN_UNROLL
        for (int k = 0; k < kSize; ++k) {
            if (k < block_.leading) store(k, rows[k], substep_.joint().compliance);
        }
        if (kSize == 6 && header_.axial_rows != 0) add_axial_rows(rows[kSize - 1], follow(position), impulses);
    }

private:
    // A servo closes this share of its error in a substep, and plans to brake with this share of its force.
    static constexpr Real kServoGain = Real(0.25);
    static constexpr Real kServoBraking = Real(0.5);
    // Fixed joints make beams, along which a small bend is a large droop.
    static constexpr Real kBeamLever = 8;

    [[nodiscard]] CAIRN_KERNEL Coupling<Real>& coupling() const { return view_.joints.coupling[joint_]; }

    CAIRN_KERNEL static Real net(const std::array<Real, kAxialRows>& axial) {
        return axial[kMotorRow] + axial[kLowerRow] - axial[kUpperRow];
    }

    // Taken from the gaps, it also shows where the sweeps have not converged.
    CAIRN_KERNEL void note_strain(const std::array<Row<Real>, kSize>& rows) const {
        const Real per_metre = 1 / view_.joints.anchors[joint_].a.w;
        const Real per_radian = header_.kind == JointKind::Fixed ? kBeamLever : Real(1);
        Real sum = 0;
        CAIRN_UNROLL
        for (int k = 0; k < kSize; ++k) {
            const bool is_linear = (k < 3) != (header_.kind == JointKind::Slider);
            if (k < block_.leading) sum += square(rows[k].gap * (is_linear ? per_metre : per_radian));
        }
        view_.joints.memory[joint_].strain = float(sqrt(sum) * Real(square(substep_.count)));
    }

    CAIRN_KERNEL void make_independent(std::array<Row<Real>, kSize>& rows, const JointForces<Real>& impulses) const {
        const ComputeInvMJT<Real> whiten{gather(view_.problem.bodies.mass, block_.a),
                                         gather(view_.problem.bodies.mass, block_.b)};
        CAIRN_UNROLL
        for (int k = 0; k < kSize; ++k) {
            whiten(rows[k]);
            rows[k].lambda = impulses.locked[k];
        }
        CAIRN_UNROLL
        for (int j = 0; j + 1 < kSize; ++j) {
            const Real inverse_diagonal = 1 / mobility_.product(rows[j], rows[j]);
            CAIRN_UNROLL
            for (int k = j + 1; k < kSize; ++k) {
                const Real share = mobility_.product(rows[k], rows[j]) * inverse_diagonal;
                coupling().at(k, j) = share;
                rows[k].subtract(rows[j], share);
                rows[j].lambda = fma(share, rows[k].lambda, rows[j].lambda);
            }
        }
    }

    CAIRN_KERNEL void store(int k, Row<Real> row, Real compliance) const {
        ComputeAdcfmB<Real>{mobility_, 1}(row, 0, compliance);
        view_.problem.rows.store(block_.row(k), row);
    }

    // A hinge's angle goes on past ±π.
    [[nodiscard]] CAIRN_KERNEL Real follow(Real position) const {
        JointMemory& memory = view_.joints.memory[joint_];
        const Real change = position - Real(memory.angle);
        if (header_.kind == JointKind::Hinge) memory.turns += int(change < -kPi<Real>) - int(change > kPi<Real>);
        memory.angle = float(position);
        return fma(Real(memory.turns), 2 * kPi<Real>, position);
    }

    // A servo is a speed motor that is steered by its error, and is never faster than it could stop from.
    [[nodiscard]] CAIRN_KERNEL Real servo_speed(Real error, Real most_acceleration) const {
        const Real speed =
            lesser(abs(error) * (kServoGain / substep_.h), sqrt(2 * kServoBraking * most_acceleration * abs(error)));
        return error < 0 ? -speed : speed;
    }

    CAIRN_KERNEL void add_axial_rows(const Row<Real>& axis, Real position, const JointForces<Real>& impulses) const {
        const JointAxes<Real>& axes = view_.joints.axes[joint_];
        int k = block_.leading;
        CAIRN_UNROLL
        for (int kind = 0; kind < kAxialRows; ++kind) {
            if (!header_.has(kind)) continue;
            Row<Real> row = kind == kUpperRow ? axis.reversed() : axis;
            row.lambda = impulses.axial[kind];
            row.gap = kind == kMotorRow ? 0 : kind == kLowerRow ? position - axes.lower : axes.upper - position;
            RowBounds<Real> bounds{0, kInfinity<Real>, -1};
            if (kind == kMotorRow) {
                const Real most_acceleration = axes.max_force * mobility_.product(row, row);
                row.rhs += header_.is_servo ? servo_speed(axes.goal - position, most_acceleration) : axes.goal;
                bounds = {-axes.max_force * substep_.h, axes.max_force * substep_.h, -1};
            }
            view_.problem.rows.bounds[block_.row(k)] = bounds;
            store(k++, row, kind == kMotorRow ? 0 : substep_.joint().compliance);
        }
    }

    const StepView<Real>& view_;
    Block block_;
    int joint_;
    JointHeader header_;
    Mobility<Real> mobility_;
    Substep<Real> substep_;
};

/// Calls work(rows) with the JointRows that suit a block.
template <class Real, class Work>
CAIRN_KERNEL void with_joint_rows(const StepView<Real>& view, int index, Substep<Real> substep, const Work& work) {
    view.problem.graph.blocks[index].leading == 3 ? work(JointRows<Real, 3>(view, index, substep))
                                                  : work(JointRows<Real, 6>(view, index, substep));
}

template <class Real>
CAIRN_KERNEL JointForces<Real> scaled(JointForces<Real> forces, Real scale) {
    CAIRN_UNROLL
    for (Real& force : forces.locked) force *= scale;
    CAIRN_UNROLL
    for (Real& force : forces.axial) force *= scale;
    return forces;
}

template <class Real>
CAIRN_KERNEL void assemble_joint(const StepView<Real>& view, int index, Substep<Real> substep) {
    const Problem<Real>& problem = view.problem;
    const Block block = problem.graph.blocks[index];
    problem.mobility[index] = problem.mobility_of(block);
    const JointForces<Real> impulses = scaled(view.joints.forces[problem.graph.source[index]], substep.h);
    with_joint_rows(view, index, substep, [&](const auto& rows) { rows.make(0, impulses); });
}

/// Fits a joint's rows to the poses at `time`.
template <class Real>
CAIRN_KERNEL void refresh_joint(const StepView<Real>& view, int index, Substep<Real> substep, Real time) {
    with_joint_rows(view, index, substep, [&](const auto& rows) { rows.make(time, rows.impulses()); });
}

/// Keeps a solved block's forces and colour for the next step.
template <class Real>
CAIRN_KERNEL void remember_joint(const StepView<Real>& view, int index, Substep<Real> substep) {
    const int joint = view.problem.graph.source[index];
    with_joint_rows(view, index, substep,
                    [&](const auto& rows) { view.joints.forces[joint] = scaled(rows.impulses(), 1 / substep.h); });
    view.joints.memory[joint].tag = view.problem.graph.tags[joint];
}

}  // namespace cairn
