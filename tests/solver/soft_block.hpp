// A box of finite elements, and the means to run the operator and the explicit step on it.
#pragma once

#include <vector>

#include "compute/device.hpp"
#include "fem/operator.hpp"

namespace cairn::test {

using Point = Vector3<double>;
using Field = std::vector<Point>;

struct SoftBlock {
    static constexpr double kDensity = 1000;

    double youngs_modulus, poissons_ratio, cell_size;
    std::vector<fem::Cell> cells;
    std::vector<double> fills;
    Field rest, positions, velocities;  // its lowest corner rests at the origin
    std::vector<bool> is_fixed;
    Point gravity{};
    double last_substep = 0;
    int substeps = 0;
    bool unfinished = false;

    SoftBlock(double modulus, double ratio, double size, Vector3<int> counts);

    [[nodiscard]] std::vector<double> masses() const;

    template <class Real>
    [[nodiscard]] Field forces(Device& device) const;

    /// Takes steps of `duration` seconds.
    template <class Real>
    void step(Device& device, double duration, int steps = 1);
};

}  // namespace cairn::test
