#include "dense_reference.hpp"

#include <cmath>
#include <stdexcept>

namespace dense {
namespace {

using Matrix = std::vector<std::vector<double>>;

Wrench jacobian(const cairn::LcpRow& row, int body) {
    const auto join = [](const cairn::Vec3& l, const cairn::Vec3& a) { return Wrench{l.x, l.y, l.z, a.x, a.y, a.z}; };
    return body == row.body_a   ? join(row.linear_a, row.angular_a)
           : body == row.body_b ? join(row.linear_b, row.angular_b)
                                : Wrench{};
}

// The inverse inertia is the sum over the principal axes e of e·eᵀ/I.
Wrench response(const cairn::LcpBody& body, const Wrench& impulse) {
    const auto [x, y, z, w] = body.rotation;
    const double s = 2 / (x * x + y * y + z * z + w * w);
    const Matrix axes{{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
                      {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
                      {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}};
    const std::array<double, 3> moments{body.inertia.x, body.inertia.y, body.inertia.z};
    Wrench change{impulse[0] / body.mass, impulse[1] / body.mass, impulse[2] / body.mass};
    for (int e = 0; e < 3; ++e) {
        const double along = axes[e][0] * impulse[3] + axes[e][1] * impulse[4] + axes[e][2] * impulse[5];
        for (int k = 0; k < 3; ++k) change[3 + k] += axes[e][k] * along / moments[e];
    }
    return change;
}

Matrix system_matrix(const std::vector<cairn::LcpBody>& bodies, const std::vector<cairn::LcpRow>& rows) {
    Matrix a(rows.size(), std::vector<double>(rows.size()));
    for (std::size_t j = 0; j < rows.size(); ++j) {
        a[j][j] = rows[j].cfm;
        for (const int body : {rows[j].body_a, rows[j].body_b}) {
            if (body < 0) continue;
            const Wrench change = response(bodies[body], jacobian(rows[j], body));
            for (std::size_t i = 0; i < rows.size(); ++i) {
                for (int k = 0; k < 6; ++k) a[i][j] += jacobian(rows[i], body)[k] * change[k];
            }
        }
    }
    return a;
}

// Gauss–Jordan. Each row is an equation, with its right side at the end.
std::vector<double> eliminate(Matrix m) {
    const std::size_t n = m.size();
    for (std::size_t pivot = 0; pivot < n; ++pivot) {
        for (std::size_t i = 0; i < n; ++i) {
            const double share = i == pivot ? 0 : m[i][pivot] / m[pivot][pivot];
            for (std::size_t j = pivot; j <= n && share != 0; ++j) m[i][j] -= share * m[pivot][j];
        }
    }
    std::vector<double> x(n);
    for (std::size_t i = 0; i < n; ++i) x[i] = m[i][n] / m[i][i];
    return x;
}

enum class Place { Free, Lower, Upper };

Place right_place(Place place, const cairn::LcpRow& row, double lambda, double w, double rounding) {
    if (place == Place::Lower) return w < -rounding ? Place::Free : place;
    if (place == Place::Upper) return w > rounding ? Place::Free : place;
    return lambda < row.lower - rounding ? Place::Lower : lambda > row.upper + rounding ? Place::Upper : place;
}

}  // namespace

// Murty's rule: hold some rows at their bounds, solve for the rest, and change the first row that is wrong.
// Rounding could make it cycle among redundant rows, so what counts as wrong slowly widens.
std::vector<double> solve(const std::vector<cairn::LcpBody>& bodies, const std::vector<cairn::LcpRow>& rows) {
    const Matrix a = system_matrix(bodies, rows);
    const std::size_t n = rows.size();
    std::vector<Place> places(n, Place::Free);
    for (int pivots = 0; pivots < 100'000; ++pivots) {
        Matrix equations = a;
        for (std::size_t i = 0; i < n; ++i) {
            equations[i].push_back(rows[i].rhs);
            if (places[i] == Place::Free) continue;
            equations[i].assign(n + 1, 0);
            equations[i][i] = 1;
            equations[i][n] = places[i] == Place::Lower ? rows[i].lower : rows[i].upper;
        }
        std::vector<double> lambda = eliminate(equations);
        bool solved = true;
        for (std::size_t i = 0; i < n && solved; ++i) {
            double w = -rows[i].rhs;
            for (std::size_t j = 0; j < n; ++j) w += a[i][j] * lambda[j];
            const Place place = right_place(places[i], rows[i], lambda[i], w, 1e-11 * (1 + pivots));
            solved = place == places[i];
            places[i] = place;
        }
        if (solved) return lambda;
    }
    throw std::runtime_error("the reference did not end");
}

std::vector<Wrench> velocity_changes(const std::vector<cairn::LcpBody>& bodies, const std::vector<cairn::LcpRow>& rows,
                                     const std::vector<double>& lambda) {
    std::vector<Wrench> changes(bodies.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (const int body : {rows[i].body_a, rows[i].body_b}) {
            if (body < 0) continue;
            const Wrench change = response(bodies[body], jacobian(rows[i], body));
            for (int k = 0; k < 6; ++k) changes[body][k] += change[k] * lambda[i];
        }
    }
    return changes;
}

}  // namespace dense
