// States one substep of a mechanism as the LCP that the pivoting reference solves.
#pragma once

#include <cairn/lcp_solver.hpp>

#include "stages/parts.hpp"

namespace cairn::test {

/// A constraint C, and its Jacobian in the world's frame. A body may be of any motion, or kFixed for the world.
struct Equation {
    int a, b;
    Velocity on_a, on_b;
    double gap = 0;

    /// Ċ = J·v
    [[nodiscard]] double rate(const std::vector<Velocity>& velocities) const;
    [[nodiscard]] Equation times(double scale) const;
};

/// What a row asks for: Ċ + cfm·λ = speed, unless λ is at a bound.
struct RowLaw {
    double speed = 0, cfm = 0;
    double lower = -std::numeric_limits<double>::infinity(), upper = std::numeric_limits<double>::infinity();

    [[nodiscard]] RowLaw within(double least, double most) const { return {speed, cfm, least, most}; }
    [[nodiscard]] RowLaw one_sided() const { return within(0, upper); }
};

/// A mass on a spring and a damper, by backward Euler. The frequency is in radians a substep.
RowLaw soft_law(double gap, double mass, double frequency, double damping_ratio);

class DenseProblem {
public:
    struct Solution {
        std::vector<double> impulses;
        std::vector<Velocity> velocities;
    };

    explicit DenseProblem(const std::vector<RigBody>& bodies);

    /// J₁·M⁻¹·J₂ᵀ
    [[nodiscard]] double coupling(const Equation& first, const Equation& second) const;
    [[nodiscard]] double effective_mass(const Equation& row) const { return 1 / coupling(row, row); }
    [[nodiscard]] double starting_rate(const Equation& row) const { return row.rate(velocities_); }

    /// Returns the row's index.
    int add(const Equation& row, const RowLaw& law);
    [[nodiscard]] Solution solve() const;

private:
    [[nodiscard]] LcpRow on_dynamic_bodies(const Equation& row) const;
    [[nodiscard]] std::vector<Velocity> changes(const std::vector<LcpRow>& rows,
                                                const std::vector<double>& impulses) const;

    std::vector<LcpBody> bodies_;
    std::vector<bool> is_dynamic_;
    std::vector<Velocity> velocities_;
    std::vector<LcpRow> rows_;
};

/// The most that any body's linear or angular velocity differs. It is NaN if any is.
double greatest_difference(const std::vector<Velocity>& first, const std::vector<Velocity>& second);

}  // namespace cairn::test
