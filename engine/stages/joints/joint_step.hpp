// Solves one joint in a sweep. Its rows change with every substep, so each sweep makes them afresh in registers, which
// costs less than to store them and load them again. Only their impulses are kept, along the joint's own coordinates.
#pragma once

#include "lcp/inv_mjt.hpp"
#include "lcp/strided_reduction.hpp"
#include "stages/joints/drive_step.hpp"
#include "stages/joints/joint_ends.hpp"
#include "stages/joints/joint_impulses.hpp"

namespace cairn {

/// A joint's rows, one for each coordinate, made orthogonal to the locked ones by Gram–Schmidt, with M⁻¹ as the inner
/// product. One pass over them then solves the joint exactly, however thin its bodies. With J = L·J′, the impulses of
/// the new rows J′ are λ′ = Lᵀ·λ.
template <class T>
class OrthogonalRows {
public:
    std::array<Row<T>, kCoordinates> rows;

    /// Takes whitened rows, and leaves the locked ones scaled. An angular row whose K is under `least` is dropped.
    CAIRN_KERNEL void make(const JointHeader& header, const Mobility<T>& mobility, T compliance, T least) {
        CAIRN_UNROLL
        for (int j = 0; j < kCoordinates; ++j) {
            if (!header.locks(j)) continue;
            if (j >= kHeading) drop_if_immovable(rows[j], mobility, least);
            Row<T> scaled = rows[j];
            ComputeAdcfmB<T>{mobility, 1}(scaled, 0, compliance);
            const T inverse_diagonal = fma(scaled.ad, compliance, scaled.ad);
            CAIRN_UNROLL
            for (int k = 0; k < kCoordinates; ++k) {
                if (!follows(header, k, j)) continue;
                shares_[k][j] = mobility.product(rows[k], rows[j]) * inverse_diagonal;
                rows[k].subtract(rows[j], shares_[k][j]);
                scaled.lambda = fma(shares_[k][j], rows[k].lambda, scaled.lambda);
            }
            rows[j] = scaled;
        }
        CAIRN_UNROLL
        for (int k = kHeading; k < kCoordinates; ++k) {
            if (header.drive_rows_of(k) != 0) drop_if_immovable(rows[k], mobility, least);
        }
    }

    /// The impulses λ of the original rows, from those of the orthogonal ones.
    [[nodiscard]] CAIRN_KERNEL JointForces<T> impulses(const JointHeader& header) const {
        JointForces<T> impulses;
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) impulses[k] = rows[k].lambda;
        CAIRN_UNROLL
        for (int j = kCoordinates - 1; j >= 0; --j) {
            CAIRN_UNROLL
            for (int k = 0; k < kCoordinates; ++k) {
                if (header.locks(j) && follows(header, k, j))
                    impulses[j] = fma(-shares_[k][j], impulses[k], impulses[j]);
            }
        }
        return impulses;
    }

private:
    // Whether coordinate k is made orthogonal to the locked j.
    CAIRN_KERNEL static bool follows(const JointHeader& header, int k, int j) {
        return header.locks(k) ? k > j : header.drive_rows_of(k) != 0;
    }

    CAIRN_KERNEL static void drop_if_immovable(Row<T>& row, const Mobility<T>& mobility, T least) {
        if (!any(least > T(0))) return;
        const T kept = select(mobility.product(row, row) < least, T(0), T(1));
        row.a = {row.a.linear * kept, row.a.angular * kept};
        row.b = {-row.a.linear, row.b.angular * kept};
        row.rhs *= kept;
        row.gap *= kept;
        row.lambda *= kept;
    }

    std::array<std::array<T, kCoordinates>, kCoordinates> shares_{};  // L: [k][j] is how much of row j was taken from k
};

/// The velocity of a joint's kinematic body, or zeros if it has none.
template <class T>
struct alignas(Vector4<T>) KinematicEnd {
    Vector3<T> linear;
    T is_a;  // 1 or 0
    Vector4<T> angular;
};

/// One sweep's work on a joint; see SorLcp. `BlockAccess` is a ScalarBlock or a SimdBlock.
template <class Real, class BlockAccess, class T = typename BlockAccess::Value>
class JointStep {
public:
    CAIRN_KERNEL JointStep(const SolveView<Real>& view, const SweepSettings<Real>& settings, const BlockAccess& access,
                           const JointHeader& header, const Mobility<T>& mobility)
        : view_(view), settings_(settings), access_(access), header_(header) {
        const JointBlocks<Real>& blocks = view.joint_blocks;
        const JointAnchors<T> anchors = access.own(blocks.anchors);
        const Vector4<T> between_centres = access.own(blocks.between_centres);
        const JointAxes<T> axes = has_angles() ? access.own(blocks.axes) : JointAxes<T>{};
        if (has_angles()) progress_ = access.own(blocks.progress);
        const JointForces<T> impulses = load_impulses();
        if (header.drive_rows != 0) drive_.load(view, access, header, first_with_drive(header.drive_rows));
        const JointEnds<T> ends = access.record_of(
            [&](int i, const Block& block) { return JointEnds<Real>::of_block(view, i, block, settings.elapsed); });

        joint_.rows = ends.frames(header, anchors, between_centres.xyz()).rows(axes);
        if (any(access.has_fixed_body())) follow_kinematic_body();
        measure(1 / anchors.strain_size);
        const ComputeInvMJT<T> whiten{ends.a.mass, ends.b.mass};
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            if (header.uses(k)) whiten(joint_.rows[k]);
            joint_.rows[k].lambda = impulses[k];
        }
        joint_.make(header, mobility, settings.joint.compliance, least_angular_mobility(ends.a.mass, ends.b.mass));
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            if (header.locks(k)) settings.template joint_bias<T>()(joint_.rows[k], false);
        }
    }

    CAIRN_KERNEL void solve(BodyPair<T>& pair) {
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            Row<T>& row = joint_.rows[k];
            if (header_.locks(k)) pair.apply_impulse(row, unclamped(row, row.speed(pair.a, pair.b)));
        }
        for (unsigned left = header_.drive_rows; left != 0;) {
            const int coordinate = first_with_drive(left);
            solve_drive(coordinate, pair);
            left &= ~(15U << kDriveRows * coordinate);
            if (left != 0) drive_.load(view_, access_, header_, first_with_drive(left));
        }
    }

    CAIRN_KERNEL void store() {
        const JointForces<T> impulses = joint_.impulses(header_);
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            if (header_.locks(k)) access_.set_lambda(header_.row_of(k), impulses[k]);
        }
        progress_.driven = drive_.driven;
        if (!settings_.soft && !settings_.only_selected && (has_angles() || settings_.ends_step))
            access_.set_own(view_.joint_blocks.progress, progress_);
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
    // Welds and servos make beams, along which a small bend is a large droop. So a radian of their error counts as this
    // much strain.
    static constexpr Real kBeamLever = 8;
    static constexpr Real kImmovableShare = Real(1e-4);

    [[nodiscard]] CAIRN_KERNEL bool has_angles() const { return header_.kind != JointKind::Point; }

    [[nodiscard]] CAIRN_KERNEL int first_with_drive(unsigned drive_rows) const {
        return header_.locked == (kTranslations | kSwings) ? kTwist : lowest_bit(drive_rows) / kDriveRows;
    }

    [[nodiscard]] CAIRN_KERNEL JointForces<T> load_impulses() const {
        JointForces<T> impulses;
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k)
            impulses[k] = header_.locks(k) ? access_.lambda(header_.row_of(k)) : net_drive_impulse(access_, header_, k);
        return impulses;
    }

    // The solver sees a kinematic body as at rest, so its term of J·v is moved to the right-hand side.
    CAIRN_KERNEL void follow_kinematic_body() {
        const KinematicEnd<T> given = access_.record_of([&](int i, const Block& block) -> KinematicEnd<Real> {
            const JointHeader& header = view_.joint_blocks.header[i];
            const int body = block.a == kFixed ? header.a : block.b == kFixed ? header.b : kFixed;
            if (body == kFixed || view_.bodies.placement[body].motion != Motion::Kinematic) return {};
            const PackedSpatial<Real> velocity = view_.motion.velocity[body];
            return {velocity.linear.xyz(), Real(block.a == kFixed), velocity.angular};
        });
        const auto on = [&](const Spatial<T>& side) {
            return dot(side.linear, given.linear) + dot(side.angular, given.angular.xyz());
        };
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k) {
            Row<T>& row = joint_.rows[k];
            if (header_.uses(k)) row.rhs = T(0) - select(given.is_a > T(0), on(row.a), on(row.b));
        }
    }

    // Notes the coordinates' positions and the joint's strain. The strain is taken from the gaps, and not from the
    // forces, so it also shows where the sweeps have not converged.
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
        if (!has_angles()) return;
        progress_.revolutions = revolutions_at(positions_[kTwist], progress_.twist, progress_.revolutions);
        progress_.twist = positions_[kTwist];
        positions_[kTwist] = fma(progress_.revolutions, T(2 * kPi<Real>), positions_[kTwist]);
    }

    // The K under which an angular row is dropped. If both bodies have locked rotation, a row's axis may be one that
    // neither can rotate about, and its K is then only rounding error. Otherwise this is 0.
    CAIRN_KERNEL static T least_angular_mobility(const BodyMass<T>& a, const BodyMass<T>& b) {
        const T most = greater(greatest_of(a.inverse.inertia_root), greatest_of(b.inverse.inertia_root));
        return select(a.is_locked() && b.is_locked(), kImmovableShare * square(most), T(0));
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
        const T net = drive_.solve(access_, settings_, axis, position, pair);
        CAIRN_UNROLL
        for (int k = 0; k < kCoordinates; ++k)
            joint_.rows[k].lambda = select(k == coordinate, net, joint_.rows[k].lambda);
        if (header_.has_row(coordinate, kMotorRow))
            progress_.strain =
                greater(progress_.strain, drive_.sag * (coordinate < kHeading ? per_metre_ : T(kBeamLever)));
    }

    const SolveView<Real>& view_;
    const SweepSettings<Real>& settings_;
    const BlockAccess& access_;
    JointHeader header_;
    OrthogonalRows<T> joint_;
    JointForces<T> positions_;
    JointProgress<T> progress_{};
    DriveStep<Real, BlockAccess> drive_;
    T per_metre_;
};

}  // namespace cairn
