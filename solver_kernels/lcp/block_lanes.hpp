#pragma once

#include "lcp/block_site.hpp"
#include "math/lanes.hpp"

namespace cairn {

/// A BlockSite for a run of slim blocks that are alike, with one in each lane. Spare lanes repeat the last
/// block, so they compute and store the same values as its own lane does.
template <class Real>
class BlockLanes {
public:
    using Value = Lanes<Real>;
    static constexpr int kCount = Value::kCount;

    const Block block;  // the first

    /// How many blocks from the first on are like it, pass a test, and fit in the lanes. The first always counts.
    template <class Test>
    CAIRN_KERNEL static int count_alike(const Block* blocks, Range range, const Test& passes) {
        const Block& first = blocks[range.begin];
        const int most = passes(first) ? lesser(range.end - range.begin, kCount) : 1;
        int count = 1;
        for (; count < most; ++count) {
            const Block& next = blocks[range.begin + count];
            const bool alike = next.rows == first.rows && next.leading == first.leading &&
                               (next.flags | kPressed) == (first.flags | kPressed);
            if (!alike || !passes(next)) break;
        }
        return count;
    }

    CAIRN_KERNEL BlockLanes(const Problem<Real>& problem, int first, int count)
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
        const Vector4<Value> m = load_lanes<Real>([&](int k) { return &problem_.mobility[index_[k]].linear_a; });
        return {m.x, m.y, m.z, m.w};
    }

    [[nodiscard]] CAIRN_KERNEL Twist<Value> of_a(const PackedTwist<Real>* all) const { return load(all, a_); }
    [[nodiscard]] CAIRN_KERNEL Twist<Value> of_b(const PackedTwist<Real>* all) const { return load(all, b_); }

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

    [[nodiscard]] CAIRN_KERNEL Bounded<Value> bounds(int row) const {
        const RowBounds<Real>* all = problem_.rows.bounds + block_row(row);
        return {Value::of([&](int k) { return all[first_row_[k]].lower; }),
                Value::of([&](int k) { return all[first_row_[k]].upper; }),
                Value::of([&](int k) { return all[first_row_[k]].is_spring; }) > Value(Real(0))};
    }

    CAIRN_KERNEL void set_row(int k, const Row<Value>& row) const {
        const Rows<Real>& rows = problem_.rows;
        store(rows.linear + block_row(k), pack(row.a.linear, row.adcfm));
        store(rows.angular_a + block_row(k), pack(row.a.angular, row.ad));
        store(rows.angular_b + block_row(k), pack(row.b.angular, row.rhs));
        store(rows.gap + block_row(k), row.gap);
        set_lambda(k, row.lambda);
    }

    CAIRN_KERNEL void set_lambda(int k, Value lambda) const { store(problem_.rows.lambda + block_row(k), lambda); }

    CAIRN_KERNEL void note_pressed(typename Value::Mask pressed) const {
        CAIRN_UNROLL
        for (int k = 0; k < kCount; ++k) problem_.graph.blocks[index_[k]].flags |= pressed.lanes[k] & kPressed;
    }

    [[nodiscard]] CAIRN_KERNEL BodyPair<Value> take_velocities(const Mobility<Value>& mobility) const {
        return {of_a(problem_.bodies.velocity), of_b(problem_.bodies.velocity), mobility};
    }

    /// For blocks that are not split, and whose bodies have no locks.
    CAIRN_KERNEL void give_velocities(const BodyPair<Value>& pair) const {
        store(problem_.bodies.velocity, a_, pair.a);
        store(problem_.bodies.velocity, b_, pair.b);
    }

    CAIRN_KERNEL void fill_slots(const BlockImpulse<Value>& impulse, const Mobility<Value>& mobility) const {
        Indices of_a;
        Indices of_b;
        for (int k = 0; k < kCount; ++k) {
            of_a[k] = problem_.graph.slots_of[index_[k]].a;
            of_b[k] = problem_.graph.slots_of[index_[k]].b;
        }
        store(problem_.slots, of_a, impulse.slot_a(mobility));
        store(problem_.slots, of_b, impulse.slot_b(mobility));
    }

private:
    using Indices = std::array<int, kCount>;

    static constexpr PackedTwist<Real> kAtRest{};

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

    CAIRN_KERNEL static Twist<Value> load(const PackedTwist<Real>* all, const Indices& at) {
        std::array<const PackedTwist<Real>*, kCount> each;
        CAIRN_UNROLL
        for (int k = 0; k < kCount; ++k) each[k] = at[k] < 0 ? &kAtRest : all + at[k];
        return {load_lanes<Real>([&](int k) { return &each[k]->linear.x; }).xyz(),
                load_lanes<Real>([&](int k) { return &each[k]->angular.x; }).xyz()};
    }

    CAIRN_KERNEL static void store(PackedTwist<Real>* all, const Indices& at, const Twist<Value>& twist) {
        PackedTwist<Real> unwanted;
        std::array<PackedTwist<Real>*, kCount> each;
        CAIRN_UNROLL
        for (int k = 0; k < kCount; ++k) each[k] = at[k] < 0 ? &unwanted : all + at[k];
        store_lanes(pack(twist.linear), [&](int k) { return &each[k]->linear.x; });
        store_lanes(pack(twist.angular), [&](int k) { return &each[k]->angular.x; });
    }

    const Problem<Real>& problem_;
    Indices index_, a_, b_, first_row_;
    bool rows_adjoin_;
};

}  // namespace cairn
