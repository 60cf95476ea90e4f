// A direct solver for the problem of LcpSolver, which shares no code with it.
#pragma once

#include <array>
#include <cairn/lcp_solver.hpp>
#include <vector>

namespace dense {

using Wrench = std::array<double, 6>;

/// λ for rows with the bounds that they have, ignoring friction indices. By principal pivoting, which needs a
/// positive definite matrix: independent rows, or some cfm.
std::vector<double> solve(const std::vector<cairn::LcpBody>& bodies, const std::vector<cairn::LcpRow>& rows);

/// M⁻¹Jᵀλ for each body.
std::vector<Wrench> velocity_changes(const std::vector<cairn::LcpBody>& bodies, const std::vector<cairn::LcpRow>& rows,
                                     const std::vector<double>& lambda);

}  // namespace dense
