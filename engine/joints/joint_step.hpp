// A joint's rows change with every substep. Each sweep makes them afresh in registers, which costs less than to store
// them and read them back. Only their impulses are kept, along the joint's own coordinates.
#pragma once

#include "joints/drive_step.hpp"
#include "joints/independent_rows.hpp"
#include "joints/joint_ends.hpp"
#include "lcp/inv_mjt.hpp"
#include "lcp/strided_reduction.hpp"

namespace cairn {

/// `Site` is a ScalarBlock or a SimdBlock.
template <class Real, class Site, class T = typename Site::Value>
class JointStep {
public:
    CAIRN_KERNEL JointStep(const StepView<Real>& view, const SweepSetting<Real>& setting, const Site& site,
                           const JointHeader& header, const Mobility<T>& mobility)
        : view_(view), setting_(setting), site_(site), header_(header) {
        const JointBlocks<Real>& blocks = view.joints.blocks;
        const JointAnchors<T> anchors = site.own(blocks.anchors);
        const Vector4<T> apart = site.own(blocks.apart);
        const JointAxes<T> axes = turns() ? site.own(blocks.axes) : JointAxes<T>{};
        if (turns()) progress_ = site.own(blocks.progress);
        const JointForces<T> impulses = load_impulses();
        if (header.drive_rows != 0) drive_.load(view, site, header, first_driven(header.drive_rows));
        const JointEnds<T> ends = site.record_of(
            [&](int i, const Block& block) { return JointEnds<Real>::of(view, i, block, setting.elapsed); });

        joint_.rows = ends.frames(header, anchors, apart.xyz()).rows(axes);
        if (any(site.has_fixed_body())) follow_kinematic_body();
        measure(1 / anchors.a.w);
        const ComputeInvMJT<T> whiten{ends.a.mass, ends.b.mass};
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            if (header.uses(k)) whiten(joint_.rows[k]);
            joint_.rows[k].lambda = impulses[k];
        }
        joint_.make(header, mobility, setting.joint.compliance, least_turn_mobility(ends.a.mass, ends.b.mass));
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            if (header.locks(k)) setting.template joint_aim<T>()(joint_.rows[k], false);
        }
    }

    CAIRN_KERNEL void solve(BodyPair<T>& pair) {
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            Row<T>& row = joint_.rows[k];
            if (header_.locks(k)) pair.push(row, unclamped(row, row.speed(pair.a, pair.b)));
        }
        for (unsigned left = header_.drive_rows; left != 0;) {
            const int coordinate = first_driven(left);
            solve_drive(coordinate, pair);
            left &= ~(15U << kDriveRows * coordinate);
            if (left != 0) drive_.load(view_, site_, header_, first_driven(left));
        }
    }

    CAIRN_KERNEL void store() {
        const JointForces<T> impulses = joint_.impulses(header_);
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            if (header_.locks(k)) site_.set_lambda(header_.row_of(k), impulses[k]);
        }
        progress_.driven = drive_.driven;
        if (!setting_.soft && setting_.only == 0 && (turns() || setting_.ends_step))
            site_.set_own(view_.joints.blocks.progress, progress_);
    }

    [[nodiscard]] CAIRN_KERNEL BlockImpulse<T> impulse() const {
        BlockImpulse<T> sum;
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            if (header_.uses(k)) sum.add(joint_.rows[k]);
        }
        return sum;
    }

private:
    // Fixed joints and servos make beams, along which a small bend is a large droop.
    static constexpr Real kBeamLever = 8;
    static constexpr Real kIdleShare = Real(1e-4);

    [[nodiscard]] CAIRN_KERNEL bool turns() const { return header_.kind != JointKind::Point; }

    [[nodiscard]] CAIRN_KERNEL int first_driven(unsigned drive_rows) const {
        return header_.locked == (kTravels | kSwings) ? kTwist : lowest_bit(drive_rows) / kDriveRows;
    }

    [[nodiscard]] CAIRN_KERNEL JointForces<T> load_impulses() const {
        JointForces<T> impulses;
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k)
            impulses[k] = header_.locks(k) ? site_.lambda(header_.row_of(k)) : drive_.net_impulse(site_, header_, k);
        return impulses;
    }

    // A body that the solver can't move gives its speed to the right-hand side.
    CAIRN_KERNEL void follow_kinematic_body() {
        const PackedSpatial<T> given = site_.record_of([&](int i, const Block& block) {
            const JointHeader& header = view_.joints.blocks.header[i];
            const int body = block.a == kFixed ? header.a : block.b == kFixed ? header.b : kFixed;
            if (body == kFixed || view_.bodies.placement[body].motion != Motion::Kinematic)
                return PackedSpatial<Real>{};
            PackedSpatial<Real> velocity = view_.bodies.velocity[body];
            velocity.linear.w = Real(block.a == kFixed);
            return velocity;
        });
        const auto on = [&](const Spatial<T>& side) {
            return dot(side.linear, given.linear.xyz()) + dot(side.angular, given.angular.xyz());
        };
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            Row<T>& row = joint_.rows[k];
            if (header_.uses(k)) row.rhs = T(0) - select(given.linear.w > T(0), on(row.a), on(row.b));
        }
    }

    // Strain is taken from the gaps, so it also shows where the sweeps have not converged.
    CAIRN_KERNEL void measure(T per_metre) {
        per_metre_ = per_metre;
        const T per_radian(header_.locked == kEveryCoordinate ? kBeamLever : Real(1));
        T sum = 0;
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            positions_[k] = joint_.rows[k].gap;
            if (header_.locks(k)) sum += square(positions_[k] * (k < kHeading ? per_metre : per_radian));
        }
        const bool is_rope = header_.kind == JointKind::Distance && header_.has_row(kAlongX, kUpperRow);
        progress_.strain = is_rope ? drive_.excess(positions_[kAlongX]) * per_metre : sqrt(sum);
        if (!turns()) return;
        progress_.turns = turns_at(positions_[kTwist], progress_.twist, progress_.turns);
        progress_.twist = positions_[kTwist];
        positions_[kTwist] = fma(progress_.turns, T(2 * kPi<Real>), positions_[kTwist]);
    }

    // Where neither body can turn freely, a row about an axis may be left with nothing to move but rounding errors.
    CAIRN_KERNEL static T least_turn_mobility(const BodyMass<T>& a, const BodyMass<T>& b) {
        const T most = greater(greatest_of(a.inverse.xyz()), greatest_of(b.inverse.xyz()));
        return select(a.is_locked() && b.is_locked(), kIdleShare * square(most), T(0));
    }

    // Every index is a constant, so that the rows stay in registers.
    CAIRN_KERNEL void solve_drive(int coordinate, BodyPair<T>& pair) {
        Row<T> axis = joint_.rows[kTwist];
        T position = positions_[kTwist];
        CAIRN_UNROLL
        for (int k = 0; k < kTwist; ++k) {
            axis = select(k == coordinate, joint_.rows[k], axis);
            position = select(k == coordinate, positions_[k], position);
        }
        const T net = drive_.solve(site_, setting_, axis, position, pair);
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k)
            joint_.rows[k].lambda = select(k == coordinate, net, joint_.rows[k].lambda);
        if (header_.has_row(coordinate, kMotorRow))
            progress_.strain =
                greater(progress_.strain, drive_.sag * (coordinate < kHeading ? per_metre_ : T(kBeamLever)));
    }

    const StepView<Real>& view_;
    const SweepSetting<Real>& setting_;
    const Site& site_;
    JointHeader header_;
    IndependentRows<T> joint_;
    JointForces<T> positions_;
    JointProgress<T> progress_{};
    DriveStep<Real, Site> drive_;
    T per_metre_;
};

}  // namespace cairn
