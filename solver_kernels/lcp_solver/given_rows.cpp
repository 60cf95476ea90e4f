#include "lcp_solver/given_rows.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "checks/checks.hpp"
#include "math/hash.hpp"

namespace cairn {
namespace {

constexpr int kMostRowsOfPair = 65535;
constexpr std::size_t kMostRows = std::size_t{1} << 26;

// The higher index first, so that the first is always a body.
std::pair<int, int> bodies_of(const LcpRow& row) {
    return {std::max(row.body_a, row.body_b), std::max(std::min(row.body_a, row.body_b), kFixed)};
}

void check_indices(const LcpRow& row, std::span<const LcpRow> rows, std::size_t bodies) {
    const auto [first, second] = bodies_of(row);
    if (first < 0) check::refuse("body_a", "a row needs at least one body");
    if (first == second) check::refuse("body_b", "must differ from body_a");
    check::within(first == row.body_a ? "body_a" : "body_b", first, 0, static_cast<double>(bodies) - 1);
    if (row.friction_index < 0) return;
    check::within("friction_index", row.friction_index, 0, static_cast<double>(rows.size()) - 1);
    const LcpRow& normal = rows[row.friction_index];
    if (&normal == &row || bodies_of(normal) != bodies_of(row))
        check::refuse("friction_index", "must be another row on the same bodies");
}

template <class Real>
GivenRow<Real> convert(const LcpRow& row, int friction_index) {
    const auto vector = [](const char* field, const Vec3& v) { return vector_cast<Real>(check::vector(field, v)); };
    const auto number = [](const char* field, double value, double low) {
        return Real(check::within(field, value, low, kHuge<double>));
    };
    const double widest = friction_index < 0 ? kInfinity<double> : check::kLargest;
    GivenRow<Real> given{
        {vector("linear_a", row.linear_a), vector("angular_a", row.angular_a)},
        {vector("linear_b", row.linear_b), vector("angular_b", row.angular_b)},
        number("rhs", row.rhs, -kHuge<double>),
        number("cfm", row.cfm, 0),
        number("lambda", row.lambda, -kHuge<double>),
        {Real(check::within("lower", row.lower, -widest, kHuge<double>)),
         Real(check::within("upper", row.upper, std::max(row.lower, -kHuge<double>), widest)), friction_index}};
    if (row.body_a < row.body_b) std::swap(given.a, given.b);
    return given;
}

}  // namespace

template <class Real>
GivenRows<Real>::GivenRows(std::span<const LcpRow> given, std::size_t bodies) {
    check::within("the count of rows", static_cast<double>(given.size()), 0, kMostRows);
    for (std::size_t i = 0; i < given.size(); ++i)
        check::item("rows", i, [&] { check_indices(given[i], given, bodies); });
    std::vector<int> order(given.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int i, int j) { return bodies_of(given[i]) < bodies_of(given[j]); });
    place_of.resize(given.size());
    for (std::size_t place = 0; place < order.size(); ++place) place_of[order[place]] = static_cast<int>(place);

    for (const int i : order) {
        const auto [a, b] = bodies_of(given[i]);
        if (constraints.empty() || constraints.back().a != a || constraints.back().b != b) {
            constraints.push_back({a, b, mix(a, b), 0, ConstraintKind::Rows, 0, 0, 1});
            first_row.push_back(static_cast<int>(rows.size()));
        }
        check::item("rows", i, [&] {
            if (constraints.back().rows == kMostRowsOfPair)
                check::refuse("body_a", "two bodies can share at most 65,535 rows");
            const int normal = given[i].friction_index;
            rows.push_back(convert<Real>(given[i], normal < 0 ? -1 : place_of[normal] - first_row.back()));
        });
        ++constraints.back().rows;
    }
}

template struct GivenRows<float>;
template struct GivenRows<double>;

}  // namespace cairn
