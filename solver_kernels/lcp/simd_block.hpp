#pragma once

#include "lcp/scalar_block.hpp"
#include "math/lanes.hpp"

namespace cairn {

/// A ScalarBlock for a run of slim blocks that are alike, with one in each lane. Spare lanes repeat the last
/// block, so they compute and store the same values as its own lane does.
template <class Real>
class SimdBlock {
public:
    using Value = Lanes<Real>;
    static constexpr bool kIsSlim = true;
    static constexpr int kCount = Value::kCount;

    const Block block;  // the first

    /// Counts the blocks at the start of `range` that have the first one's layout and flags and for which passes(index)
    /// holds, up to the count of lanes. It is at least 1.
    template <class Test>
    CAIRN_KERNEL static int count_alike(const Block* blocks, Range range, const Test& passes) {
        const Block& first = blocks[range.begin];
        const int most = passes(range.begin) ? lesser(range.end - range.begin, kCount) : 1;
        int count = 1;
        for (; count < most; ++count) {
            const Block& next = blocks[range.begin + count];
            const bool alike = next.rows == first.rows && next.leading_rows == first.leading_rows &&
                               next.kind == first.kind && (next.flags | kPressed) == (first.flags | kPressed);
            if (!alike || !passes(range.begin + count)) break;
        }
        return count;
    }

    CAIRN_KERNEL SimdBlock(const Problem<Real>& problem, int first, int count)
        : block(problem.graph.blocks[first]), problem_(problem) {
        CAIRN_UNROLL
        for (int k = 0; k < kCount; ++k) {
            index_[k] = first + lesser(k, count - 1);
            const Block& own = problem.graph.blocks[index_[k]];
            a_[k] = own.a;
            b_[k] = own.b;
            first_row_[k] = own.first_row;
        }
        rows_adjoin_ = first_row_.back() - first_row_.front() == kCount - 1;
    }

    [[nodiscard]] CAIRN_KERNEL Mobility<Value> mobility() const {
        return in_lanes<Mobility, Real>([&](int k) -> const auto& { return problem_.mobility[index_[k]]; });
    }

    [[nodiscard]] CAIRN_KERNEL std::array<Spatial<Value>, 2> of_bodies(const PackedSpatial<Real>* all) const {
        return {load(all, a_), load(all, b_)};
    }

    [[nodiscard]] CAIRN_KERNEL typename Value::Mask has_fixed_body() const {
        return Value::of([&](int k) { return lesser(a_[k], b_[k]); }) < Value(Real(0));
    }

    [[nodiscard]] CAIRN_KERNEL Row<Value> row(int k) const {
        const Rows<Real>& rows = problem_.rows;
        const Vector4<Value> n = load(rows.linear + block_row(k));
        const Vector4<Value> a = load(rows.angular_a + block_row(k));
        const Vector4<Value> b = load(rows.angular_b + block_row(k));
        return {{n.xyz(), a.xyz()},
                {-n.xyz(), b.xyz()},
                b.w,
                load(rows.gap + block_row(k)),
                load(rows.lambda + block_row(k)),
                a.w,
                n.w};
    }

    [[nodiscard]] CAIRN_KERNEL std::array<Row<Value>, 2> disc(int k) const { return {row(k), row(k + 1)}; }

    CAIRN_KERNEL void set_row(int k, const Row<Value>& row) const {
        const Rows<Real>& rows = problem_.rows;
        store(rows.linear + block_row(k), pack(row.a.linear, row.adcfm));
        store(rows.angular_a + block_row(k), pack(row.a.angular, row.ad));
        store(rows.angular_b + block_row(k), pack(row.b.angular, row.rhs));
        store(rows.gap + block_row(k), row.gap);
        set_lambda(k, row.lambda);
    }

    CAIRN_KERNEL void set_lambda(int k, Value lambda) const { store(problem_.rows.lambda + block_row(k), lambda); }

    [[nodiscard]] CAIRN_KERNEL Vector3<Value> impulse_sum() const {
        return load_lanes<Real>([&](int k) { return &problem_.impulse_sums[index_[k]].x; }).xyz();
    }

    CAIRN_KERNEL void set_impulse_sum(const Vector3<Value>& sum) const {
        store_lanes(pack(sum), [&](int k) { return &problem_.impulse_sums[index_[k]].x; });
    }

    CAIRN_KERNEL void note_pressed(typename Value::Mask pressed) const {
        CAIRN_UNROLL
        for (int k = 0; k < kCount; ++k) problem_.graph.blocks[index_[k]].flags |= pressed.lanes[k] & kPressed;
    }

    [[nodiscard]] CAIRN_KERNEL std::array<Spatial<Value>, 2> take_delta_poses(const SweepTickets& /*sweep*/) const {
        return of_bodies(problem_.bodies.delta_pose);
    }

    [[nodiscard]] CAIRN_KERNEL BodyPair<Value> take_velocities(const Mobility<Value>& mobility,
                                                               const SweepTickets& /*sweep*/) const {
        return {load(problem_.bodies.velocity, a_), load(problem_.bodies.velocity, b_), mobility};
    }

    /// For blocks that are not split, and whose bodies have no locks. The CPU needs no tickets.
    CAIRN_KERNEL void give_velocities(const BodyPair<Value>& pair, const SweepTickets& /*sweep*/) const {
        store(problem_.bodies.velocity, a_, pair.a);
        store(problem_.bodies.velocity, b_, pair.b);
    }

    struct Partials {
        std::array<int, kCount> a, b;
    };

    [[nodiscard]] CAIRN_KERNEL Partials partials() const {
        Partials partials;
        for (int k = 0; k < kCount; ++k) {
            partials.a[k] = problem_.graph.partials_of[index_[k]].a;
            partials.b[k] = problem_.graph.partials_of[index_[k]].b;
        }
        return partials;
    }

    CAIRN_KERNEL void write_partials(const Partials& partials, const BlockImpulse<Value>& impulse,
                                     const Mobility<Value>& mobility) const {
        store(problem_.partials, partials.a, impulse.partial_a(mobility));
        store(problem_.partials, partials.b, impulse.partial_b(mobility));
    }

private:
    using Indices = std::array<int, kCount>;

    static constexpr PackedSpatial<Real> kAtRest{};

    CAIRN_KERNEL static std::ptrdiff_t block_row(int k) { return std::ptrdiff_t{kBundle} * k; }

    [[nodiscard]] CAIRN_KERNEL Vector4<Value> load(const Vector4<Real>* all) const {
        if (rows_adjoin_) return load_lanes<Real>([first = all + first_row_[0]](int k) { return &first[k].x; });
        return load_lanes<Real>([&](int k) { return &all[first_row_[k]].x; });
    }

    [[nodiscard]] CAIRN_KERNEL Value load(const Real* all) const {
        return rows_adjoin_ ? Value::load(all + first_row_[0]) : Value::of([&](int k) { return all[first_row_[k]]; });
    }

    CAIRN_KERNEL void store(Vector4<Real>* all, const Vector4<Value>& v) const {
        store_lanes(v, [&](int k) { return &all[first_row_[k]].x; });
    }

    CAIRN_KERNEL void store(Real* all, Value value) const {
        if (rows_adjoin_) return value.store(all + first_row_[0]);
        for (int k = 0; k < kCount; ++k) all[first_row_[k]] = value.lanes[k];
    }

    CAIRN_KERNEL static Spatial<Value> load(const PackedSpatial<Real>* all, const Indices& at) {
        std::array<const PackedSpatial<Real>*, kCount> each;
        CAIRN_UNROLL
        for (int k = 0; k < kCount; ++k) each[k] = at[k] < 0 ? &kAtRest : all + at[k];
        return {load_lanes<Real>([&](int k) { return &each[k]->linear.x; }).xyz(),
                load_lanes<Real>([&](int k) { return &each[k]->angular.x; }).xyz()};
    }

    CAIRN_KERNEL static void store(PackedSpatial<Real>* all, const Indices& at, const Spatial<Value>& spatial) {
        PackedSpatial<Real> unwanted;
        std::array<PackedSpatial<Real>*, kCount> each;
        CAIRN_UNROLL
        for (int k = 0; k < kCount; ++k) each[k] = at[k] < 0 ? &unwanted : all + at[k];
        store_lanes(pack(spatial.linear), [&](int k) { return &each[k]->linear.x; });
        store_lanes(pack(spatial.angular), [&](int k) { return &each[k]->angular.x; });
    }

    const Problem<Real>& problem_;
    Indices index_, a_, b_, first_row_;
    bool rows_adjoin_;  // the blocks are neighbours in one bundle, so their rows load as whole vectors
};

}  // namespace cairn
