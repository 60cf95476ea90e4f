// The stiffness matrix of one linear elastic cube, by the textbook's method, which shares no code with the operator.
#pragma once

#include <vector>

namespace dense {

/// 24 by 24, with three rows for each corner. It is BᵀDB summed over 2×2×2 Gauss points, for the corners and for 15
/// enhanced strains, which are then eliminated.
std::vector<std::vector<double>> cube_stiffness(double youngs_modulus, double poissons_ratio, double side);

}  // namespace dense
