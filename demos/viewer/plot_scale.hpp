#pragma once

#include <string>
#include <vector>

namespace cairn::viewer {

/// From two to five round values, evenly spaced and rising, that take in 0 and the range. The spacing is 1, 2 or 5
/// times a power of ten, and at least `least_spacing`, which must be such a number too.
std::vector<double> ticks_for(double low, double high, double least_spacing);

/// To three figures, with k, M or G before the unit: "1.5 kJ", or with no unit, "1.5k".
std::string with_unit(double value, const std::string& unit);

}  // namespace cairn::viewer
