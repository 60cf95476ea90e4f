#include "stages/dense_problem.hpp"

#include "solver/dense_reference.hpp"
#include "stages/sweeps.hpp"

namespace cairn::test {

double Equation::rate(const std::vector<Velocity>& velocities) const {
    const auto of = [&](int body, const Velocity& jacobian) {
        if (body == kFixed) return 0.0;
        return dot(jacobian.linear, velocities[body].linear) + dot(jacobian.angular, velocities[body].angular);
    };
    return of(a, on_a) + of(b, on_b);
}

Equation Equation::times(double scale) const {
    return {
        a, b, {scale * on_a.linear, scale * on_a.angular}, {scale * on_b.linear, scale * on_b.angular}, scale * gap};
}

// λ = −h·k·(C + h·Ċ) − h·c·Ċ
RowLaw soft_law(double gap, double mass, double frequency, double damping_ratio) {
    constexpr double kH = kSweptSubstep;
    const double omega = frequency / kH;
    const double stiffness = mass * omega * omega;
    const double damping = 2 * mass * damping_ratio * omega;
    return {.speed = -stiffness * gap / (damping + kH * stiffness), .cfm = 1 / (kH * (damping + kH * stiffness))};
}

DenseProblem::DenseProblem(const std::vector<RigBody>& bodies) {
    for (const RigBody& body : bodies) {
        bodies_.push_back({.mass = body.mass, .inertia = body.inertia, .rotation = body.pose.rotation});
        is_dynamic_.push_back(body.is_dynamic());
        velocities_.push_back(body.velocity);
    }
}

LcpRow DenseProblem::on_dynamic_bodies(const Equation& row) const {
    const auto solved = [&](int body) { return body != kFixed && is_dynamic_[body] ? body : kFixed; };
    return {solved(row.a), solved(row.b), row.on_a.linear, row.on_a.angular, row.on_b.linear, row.on_b.angular};
}

std::vector<Velocity> DenseProblem::changes(const std::vector<LcpRow>& rows,
                                            const std::vector<double>& impulses) const {
    std::vector<Velocity> all;
    for (const dense::Wrench& change : dense::velocity_changes(bodies_, rows, impulses))
        all.push_back({{change[0], change[1], change[2]}, {change[3], change[4], change[5]}});
    return all;
}

double DenseProblem::coupling(const Equation& first, const Equation& second) const {
    return first.rate(changes({on_dynamic_bodies(second)}, {1}));
}

int DenseProblem::add(const Equation& row, const RowLaw& law) {
    // Rigid rows may be redundant, as four points of one face are, and pivoting needs a positive definite matrix.
    constexpr double kLeastCompliance = 1e-10;
    LcpRow& added = rows_.emplace_back(on_dynamic_bodies(row));
    added.rhs = law.speed - starting_rate(row);
    // A row whose impulse is given has the same answer at any compliance.
    added.cfm = law.cfm + (law.lower == law.upper ? 1 : kLeastCompliance) * coupling(row, row);
    added.lower = law.lower;
    added.upper = law.upper;
    return int(rows_.size()) - 1;
}

DenseProblem::Solution DenseProblem::solve() const {
    Solution solution{dense::solve(bodies_, rows_), velocities_};
    const std::vector<Velocity> change = changes(rows_, solution.impulses);
    for (std::size_t i = 0; i < change.size(); ++i)
        solution.velocities[i] = {velocities_[i].linear + change[i].linear, velocities_[i].angular + change[i].angular};
    return solution;
}

double greatest_difference(const std::vector<Velocity>& first, const std::vector<Velocity>& second) {
    double most = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
        for (const double difference :
             {distance(first[i].linear, second[i].linear), distance(first[i].angular, second[i].angular)}) {
            if (difference > most || std::isnan(difference)) most = difference;
        }
    }
    return most;
}

}  // namespace cairn::test
