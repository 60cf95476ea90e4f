#pragma once

#include <cairn/lcp_solver.hpp>

#include "lcp_solver/programs.hpp"

namespace cairn {

/// The caller's rows, checked, and gathered into one constraint for each pair of bodies.
template <class Real>
struct GivenRows {
    GivenRows(std::span<const LcpRow> given, std::size_t bodies);

    std::vector<GivenRow<Real>> rows;
    std::vector<int> place_of;  // where each of the caller's rows is in `rows`
    std::vector<Constraint> constraints;
    std::vector<int> first_row;  // of each constraint
};

extern template struct GivenRows<float>;
extern template struct GivenRows<double>;

}  // namespace cairn
