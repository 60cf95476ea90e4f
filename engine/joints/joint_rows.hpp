// Makes a joint's rows, at the start of a step and again after each substep.
//
// The rows are made independent of the locked ones (Gram–Schmidt, with M⁻¹ as the inner product), so one pass of the
// sweep solves the joint exactly, however thin its bodies. With J = L·J′, the impulses of the new rows are λ′ = Lᵀ·λ.
#pragma once

#include "joints/drive_rows.hpp"
#include "joints/joint_frames.hpp"

namespace cairn {

/// `kSize` is 3 for JointKind::Point, and 6 for the rest.
template <class Real, int kSize>
struct JointRows {
    const JointSite<Real>& site;

    /// The impulses so far, along the joint's own coordinates.
    [[nodiscard]] CAIRN_KERNEL JointForces<Real> impulses() const {
        Coupling<Real> coupling{};
        copy(stored_coupling(), coupling);
        JointForces<Real> impulses{};
        CAIRN_UNROLL
        for (int k = 0; k < kSize; ++k) impulses[k] = locks(k) ? site.lambda(row_of(k)) : Real(0);
        CAIRN_UNROLL
        for (int k = 0; k < kSize; ++k) {
            if (!locks(k)) impulses[k] = DriveRows<Real>{site}.net_impulse(k);
        }
        CAIRN_UNROLL
        for (int j = kSize - 1; j >= 0; --j) {
            CAIRN_UNROLL
            for (int k = 0; k < kSize; ++k) {
                if (locks(j) && follows(k, j)) impulses[j] = fma(-coupling.at(k, j), impulses[k], impulses[j]);
            }
        }
        return impulses;
    }

    CAIRN_KERNEL void make(Real time, const JointForces<Real>& impulses) const {
        std::array<Row<Real>, kSize> rows;
        JointMemory memory = site.view.joints.memory[site.joint];
        const ComputeInvMJT<Real> whiten = site.whitening();
        JointFrames<Real>(site.view, site.joint, site.header, time).make_rows(rows);
        memory.strain = strain_of(rows);
        std::array<Real, kSize> positions;
        CAIRN_UNROLL
        for (int k = 0; k < kSize; ++k) positions[k] = rows[k].gap;
        if constexpr (kSize == kCoordinates) {
            memory.turns = turns_at(memory, positions[kTwist]);
            memory.twist = float(positions[kTwist]);
            positions[kTwist] = fma(Real(memory.turns), 2 * kPi<Real>, positions[kTwist]);
        }
        copy(make_independent(rows, whiten, impulses), stored_coupling());
        bool is_driven = false;
        CAIRN_UNROLL
        for (int k = 0; k < kSize; ++k) {
            if (locks(k)) site.store(row_of(k), rows[k], true);
            if (locks(k) || !uses(k)) continue;
            const auto effort = DriveRows<Real>{site}.make(k, rows[k], positions[k]);
            const Real sag = effort.sag * (k < kHeading ? per_metre() : kBeamLever);
            memory.strain = greater(memory.strain, float(sag * Real(square(site.substep.count))));
            is_driven |= effort.is_driven;
        }
        memory.is_driven = is_driven;
        site.view.joints.memory[site.joint] = memory;
    }

private:
    // Fixed joints and servos make beams, along which a small bend is a large droop.
    static constexpr Real kBeamLever = 8;
    static constexpr Real kIdleShare = Real(1e-4);

    [[nodiscard]] CAIRN_KERNEL bool locks(int k) const { return kSize == 3 || site.header.locks(k); }
    [[nodiscard]] CAIRN_KERNEL bool uses(int k) const { return kSize == 3 || site.header.uses(k); }
    [[nodiscard]] CAIRN_KERNEL int row_of(int k) const {
        return kSize == 3 ? k : count_bits(site.header.locked & ((1U << k) - 1));
    }
    // Whether coordinate k is made independent of the locked j.
    [[nodiscard]] CAIRN_KERNEL bool follows(int k, int j) const { return k != j && uses(k) && (k > j || !locks(k)); }
    [[nodiscard]] CAIRN_KERNEL Coupling<Real>& stored_coupling() const { return site.view.joints.coupling[site.joint]; }

    CAIRN_KERNEL void copy(const Coupling<Real>& from, Coupling<Real>& to) const {
        if constexpr (kSize == 3) {
            CAIRN_UNROLL
            for (int k = 0; k < 4; ++k) to.after.entries[k] = from.after.entries[k];
        } else {
            to.after = from.after;
            const bool locks_the_first = (site.header.locked & (site.header.locked + 1)) == 0;
            if (!locks_the_first) to.before = from.before;
        }
    }

    [[nodiscard]] CAIRN_KERNEL Real per_metre() const { return 1 / site.view.joints.anchors[site.joint].a.w; }

    // Taken from the gaps, it also shows where the sweeps have not converged.
    [[nodiscard]] CAIRN_KERNEL float strain_of(const std::array<Row<Real>, kSize>& rows) const {
        const Real per_radian = site.header.locked == kEveryCoordinate ? kBeamLever : Real(1);
        Real sum = 0;
        CAIRN_UNROLL
        for (int k = 0; k < kSize; ++k) {
            if (locks(k)) sum += square(rows[k].gap * (k < kHeading ? per_metre() : per_radian));
        }
        if (kSize > 3 && site.header.kind == JointKind::Distance && (site.header.rows_of(kAlongX) >> kUpperRow) != 0)
            sum = square(greater(rows[0].gap - site.view.joints.drives[site.joint][kAlongX].upper, Real(0)) *
                         per_metre());
        return float(sqrt(sum) * Real(square(site.substep.count)));
    }

    // Where neither body can turn freely, a row about an axis may be left with nothing to move but rounding errors.
    [[nodiscard]] CAIRN_KERNEL Real least_turn_mobility() const {
        const BodyMass<Real> a = gather(site.view.problem.bodies.mass, site.block.a);
        const BodyMass<Real> b = gather(site.view.problem.bodies.mass, site.block.b);
        if (!a.is_locked() || !b.is_locked()) return 0;
        return kIdleShare * square(greater(greatest_of(a.inverse.xyz()), greatest_of(b.inverse.xyz())));
    }

    CAIRN_KERNEL void drop_if_idle(int k, Row<Real>& row, Real least) const {
        if (k >= kHeading && least > 0 && site.mobility.product(row, row) < least) row = {};
    }

    CAIRN_KERNEL Coupling<Real> make_independent(std::array<Row<Real>, kSize>& rows, const ComputeInvMJT<Real>& whiten,
                                                 const JointForces<Real>& impulses) const {
        const Real least = kSize > 3 ? least_turn_mobility() : 0;
        Coupling<Real> coupling{};
        CAIRN_UNROLL
        for (int k = 0; k < kSize; ++k) {
            if (uses(k)) whiten(rows[k]);
            rows[k].lambda = impulses[k];
        }
        CAIRN_UNROLL
        for (int j = 0; j < kSize; ++j) {
            if (!locks(j)) continue;
            drop_if_idle(j, rows[j], least);
            const Real diagonal = site.mobility.product(rows[j], rows[j]);
            const Real inverse_diagonal = diagonal > kTiny<Real> ? 1 / diagonal : Real(0);
            CAIRN_UNROLL
            for (int k = 0; k < kSize; ++k) {
                if (!follows(k, j)) continue;
                const Real share = site.mobility.product(rows[k], rows[j]) * inverse_diagonal;
                coupling.at(k, j) = share;
                rows[k].subtract(rows[j], share);
                rows[j].lambda = fma(share, rows[k].lambda, rows[j].lambda);
            }
        }
        CAIRN_UNROLL
        for (int k = kHeading; k < kSize; ++k) {
            if (!locks(k) && uses(k)) drop_if_idle(k, rows[k], least);
        }
        return coupling;
    }
};

}  // namespace cairn
