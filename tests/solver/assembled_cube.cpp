#include "assembled_cube.hpp"

#include <array>
#include <cmath>

namespace dense {
namespace {

constexpr int kNodal = 24;

using Tensor = std::array<std::array<double, 3>, 3>;

// The displacement gradient that each unknown makes at a point of [−1, 1]³.
std::vector<Tensor> gradients_at(const std::array<double, 3>& at, double side) {
    std::vector<Tensor> gradients(kNodal);
    for (int unknown = 0; unknown < kNodal; ++unknown) {
        const auto sign = [&](int axis) { return (unknown / 3 >> axis & 1) == 1 ? 1 : -1; };
        const auto factor = [&](int axis) { return (1 + sign(axis % 3) * at[axis % 3]) / 2; };
        for (int k = 0; k < 3; ++k) gradients[unknown][unknown % 3][k] = sign(k) / side * factor(k + 1) * factor(k + 2);
    }
    for (int k = 0; k < 3; ++k) {
        for (int i = 0; i < 3; ++i) gradients.emplace_back()[i][k] = at[k];
        for (const int other : {(k + 1) % 3, (k + 2) % 3}) gradients.emplace_back()[k][k] = at[k] * at[other];
    }
    return gradients;
}

double work_of(const Tensor& a, const Tensor& b, double lambda, double mu) {
    double work = 0;
    for (int i = 0; i < 3; ++i)
        for (int k = 0; k < 3; ++k) work += lambda * a[i][i] * b[k][k] + mu * a[i][k] * (b[i][k] + b[k][i]);
    return work;
}

}  // namespace

std::vector<std::vector<double>> cube_stiffness(double youngs_modulus, double poissons_ratio, double side) {
    const double mu = youngs_modulus / (2 + 2 * poissons_ratio);
    const double lambda = youngs_modulus * poissons_ratio / ((1 + poissons_ratio) * (1 - 2 * poissons_ratio));
    const std::size_t size = gradients_at({}, side).size();
    std::vector matrix(size, std::vector<double>(size));
    for (int point = 0; point < 8; ++point) {
        const auto gauss = [&](int axis) { return ((point >> axis & 1) == 1 ? 1 : -1) / std::sqrt(3.0); };
        const std::vector<Tensor> gradients = gradients_at({gauss(0), gauss(1), gauss(2)}, side);
        for (std::size_t i = 0; i < size; ++i)
            for (std::size_t k = 0; k < size; ++k)
                matrix[i][k] += work_of(gradients[i], gradients[k], lambda, mu) * side * side * side / 8;
    }
    for (std::size_t last = size - 1; last >= kNodal; --last) {
        for (std::size_t i = 0; i < last; ++i) {
            for (std::size_t k = 0; k < last; ++k)
                matrix[i][k] -= matrix[i][last] * matrix[last][k] / matrix[last][last];
            matrix[i].pop_back();
        }
        matrix.pop_back();
    }
    return matrix;
}

}  // namespace dense
