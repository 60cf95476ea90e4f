// One sweep's work on a contact block. ConstraintKind::Contact lists its rows.
#pragma once

#include <array>

#include "lcp/limit_surface.hpp"
#include "lcp/row_step.hpp"
#include "lcp/strided_reduction.hpp"

namespace cairn {

/// The rows of one contact, in registers. With kKeepsRows they stay there for impulse(). Without, their registers come
/// free sooner and impulse() loads them again, which suits a world where it is seldom called.
template <class BlockAccess, bool kKeepsRows, class T = typename BlockAccess::Value>
class ContactStep {
public:
    static constexpr int kMaxNormals = 4;

    CAIRN_KERNEL explicit ContactStep(const BlockAccess& access) : access_(access), block_(access.block) {
        normals_[0] = access.row(0);
        sliding_ = access.disc(block_.points());
        CAIRN_UNROLL
        for (int k = 1; k < kMaxNormals; ++k) {
            normals_[k] = k < block_.points() ? access.row(k) : Row<T>{};
            if (!BlockAccess::kIsSlim) continue;
            normals_[k].a.linear = normals_[0].a.linear;
            normals_[k].b.linear = normals_[0].b.linear;
            normals_[k].adcfm = normals_[0].adcfm;
        }
        torsion_ = has_torsion() ? access.row(block_.points() + 2) : Row<T>{};
    }

    template <class Visit>
    CAIRN_KERNEL void for_each_normal(const Visit& visit) {
        CAIRN_UNROLL
        for (int k = 0; k < kMaxNormals; ++k) {
            if (k < block_.points()) visit(normals_[k]);
        }
    }

    /// For the last sweep of these rows: switches off the speculative points, which have an open gap and no impulse,
    /// and leaves them to the next rows. To brake for them now would spoil a bounce, and deflect a body that was going
    /// to miss. But if any point touches, those with a gap under kLevel stay on, so that rounding can't make a flat
    /// face land on one corner.
    CAIRN_KERNEL void leave_open_gaps() {
        const auto is_open = [](const Row<T>& row, T past) { return row.lambda == T(0) && row.gap > past * row.ad; };
        T level(0);
        for_each_normal([&](const Row<T>& row) { level = select(is_open(row, 0), level, T(kLevel)); });
        for_each_normal([&](Row<T>& row) { row.gap = select(is_open(row, level), T(kHuge<double>), row.gap); });
    }

    /// Works out J·M⁻¹·Jᵀ among the normal rows.
    CAIRN_KERNEL void couple(const Mobility<T>& mobility) {
        coupling_ = {};
        if (block_.points() == 1) return;
        CAIRN_UNROLL
        for (int i = 0; i < kMaxNormals; ++i) {
            CAIRN_UNROLL
            for (int j = 0; j <= i; ++j) coupling_[entry(i, j)] = mobility.product(normals_[i], normals_[j]);
        }
    }

    CAIRN_KERNEL void solve(BodyPair<T>& pair) {
        if (block_.points() == 1) {
            pair.apply_impulse(normals_[0], greater(unclamped(normals_[0], normals_[0].speed(pair.a, pair.b)), T(0)));
        } else {
            solve_normals(block_.points(), pair);
        }
        // Friction rows are scaled by their coefficients, so the normal impulse itself bounds each.
        const T most = normal_impulse();
        has_torsion() ? slide_and_twist(most, pair) : solve_disc(sliding_, most, pair);
        if (const int k = block_.points() + 3; block_.rows > k) {
            std::array<Row<T>, 2> rolling = access_.disc(k);
            solve_disc(rolling, most, pair);
            store(k, rolling);
        }
    }

    CAIRN_KERNEL void store() const {
        CAIRN_UNROLL
        for (int k = 0; k < kMaxNormals; ++k) {
            if (k < block_.points()) access_.set_lambda(k, normals_[k].lambda);
        }
        store(block_.points(), sliding_);
        if (has_torsion()) access_.set_lambda(block_.points() + 2, torsion_.lambda);
        access_.note_pressed(normal_impulse() > T(0));
    }

    /// The sum of the normal rows' λ, and the λ of the two rows of sliding.
    [[nodiscard]] CAIRN_KERNEL Vector3<T> linear_impulse() const {
        return {normal_impulse(), sliding_[0].lambda, sliding_[1].lambda};
    }

    [[nodiscard]] CAIRN_KERNEL BlockImpulse<T> impulse() const {
        BlockImpulse<T> sum;
        if constexpr (kKeepsRows) {
            CAIRN_UNROLL
            for (int k = 0; k < kMaxNormals; ++k) {
                if (k < block_.points()) sum.add(normals_[k]);
            }
            sum.add(sliding_[0]);
            sum.add(sliding_[1]);
            sum.add(torsion_);
        }
        for (int k = kKeepsRows ? block_.points() + 3 : 0; k < block_.rows; ++k) sum.add(access_.row(k));
        return sum;
    }

private:
    static constexpr int kPasses = 4;
    static constexpr double kLevel = 1e-4;  // metres; see leave_open_gaps

    // The index of element (i, j) in a symmetric matrix whose lower triangle is stored row by row.
    CAIRN_KERNEL static constexpr int entry(int i, int j) { return i >= j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i; }

    [[nodiscard]] CAIRN_KERNEL bool has_torsion() const { return block_.rows > block_.points() + 2; }

    [[nodiscard]] CAIRN_KERNEL T normal_impulse() const {
        return ((normals_[0].lambda + normals_[1].lambda) + normals_[2].lambda) + normals_[3].lambda;
    }

    // Projected Gauss–Seidel among the points. One pass would leave a net torque behind, which keeps a wall swaying and
    // throws overlapping boxes apart. More passes cost little: they update only λ and the rows' speeds, and the bodies
    // get the impulses once, at the end.
    CAIRN_KERNEL void solve_normals(int count, BodyPair<T>& pair) {
        std::array<T, kMaxNormals> speeds;
        std::array<T, kMaxNormals> before;
        CAIRN_UNROLL
        for (int i = 0; i < kMaxNormals; ++i) {
            speeds[i] = normals_[i].speed(pair.a, pair.b);
            before[i] = normals_[i].lambda;
        }
        for (int pass = 0; pass < kPasses; ++pass) {
            // The row of a point that is missing stays at zero.
            CAIRN_UNROLL
            for (int i = 0; i < kMaxNormals; ++i) {
                Row<T>& row = normals_[i];
                // Each row waits for the result of the one before, so this chain of operations is kept short. quick_max
                // may give either sign of zero, which makes no difference once it is added to λ.
                const T change = quick_max(-row.lambda, fma(-row.ad, speeds[i], fma(-row.adcfm, row.lambda, row.rhs)));
                CAIRN_UNROLL
                for (int j = 0; j < kMaxNormals; ++j) speeds[j] = fma(coupling_[entry(i, j)], change, speeds[j]);
                row.lambda += change;
            }
        }
        CAIRN_UNROLL
        for (int i = 0; i < kMaxNormals; ++i) {
            exchange(normals_[i].lambda, before[i]);
            if (i < count) pair.apply_impulse(normals_[i], before[i]);
        }
    }

    // The impulses that would stop all slip stand, if the limit surface allows both. If not, sliding gets its share of
    // the surface, or all that twist does not need, and twist gets the rest. An impulse that would stop a row, divided
    // by its Ad, is the speed that the row would have with no friction.
    CAIRN_KERNEL void slide_and_twist(T most, BodyPair<T>& pair) {
        const T tiny(kTiny<double>);
        auto& [u, v] = sliding_;
        const T along_u = unclamped(u, u.speed(pair.a, pair.b));
        const T along_v = unclamped(v, v.speed(pair.a, pair.b));
        const T twist = stopping_twist(pair);
        const T sliding = fma(along_u, along_u, along_v * along_v);
        const auto slips = most > T(0) && limit_surface::is_outside(sliding, square(twist), square(most));
        T scale = select(most > T(0), T(1), T(0));
        T most_twist = most;
        if (any(slips)) {
            const T per_most = T(1) / greater(square(most), tiny);
            const auto slip = [&](T impulse, const Row<T>& row) {
                return square(impulse * (T(1) / greater(row.ad, tiny)));
            };
            const T wanted = greater(sliding * per_most, tiny);
            const T used =
                lesser(wanted,
                       greater(limit_surface::sliding_share(slip(along_u, u) + slip(along_v, v), slip(twist, torsion_)),
                               limit_surface::left_over(lesser(square(twist) * per_most, T(1)))));
            scale = select(slips, sqrt(used / wanted), scale);
            most_twist = select(slips, most * sqrt(limit_surface::left_over(used)), most);
        }
        pair.apply_impulse(u, along_u * scale);
        pair.apply_impulse(v, along_v * scale);
        const T lambda = clamp(stopping_twist(pair), -most_twist, most_twist);
        BlockAccess::kIsSlim ? pair.apply_angular_impulse(torsion_, lambda) : pair.apply_impulse(torsion_, lambda);
    }

    [[nodiscard]] CAIRN_KERNEL T stopping_twist(const BodyPair<T>& pair) const {
        const T speed = BlockAccess::kIsSlim ? torsion_.angular_speed(pair.a, pair.b) : torsion_.speed(pair.a, pair.b);
        return fma(-torsion_.ad, speed, torsion_.lambda + torsion_.rhs);
    }

    // Two friction rows, whose impulses together are bounded by a disc.
    CAIRN_KERNEL static void solve_disc(std::array<Row<T>, 2>& disc, T radius, BodyPair<T>& pair) {
        auto& [u, v] = disc;
        T along_u = unclamped(u, u.speed(pair.a, pair.b));
        T along_v = unclamped(v, v.speed(pair.a, pair.b));
        clamp_to_disc(along_u, along_v, radius);
        pair.apply_impulse(u, along_u);
        pair.apply_impulse(v, along_v);
    }

    CAIRN_KERNEL void store(int k, const std::array<Row<T>, 2>& disc) const {
        access_.set_lambda(k, disc[0].lambda);
        access_.set_lambda(k + 1, disc[1].lambda);
    }

    const BlockAccess& access_;
    const Block& block_;
    std::array<Row<T>, kMaxNormals> normals_;
    std::array<T, kMaxNormals*(kMaxNormals + 1) / 2> coupling_;
    std::array<Row<T>, 2> sliding_;
    Row<T> torsion_;
};

}  // namespace cairn
