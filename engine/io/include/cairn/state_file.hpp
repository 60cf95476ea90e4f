#pragma once

#include <cairn/body.hpp>
#include <ostream>
#include <span>

namespace cairn {

/// Writes CSV: a header, then a row for each state. Numbers read back to the same bits, and ignore the locale.
void write_states(std::ostream& out, std::span<const BodyState> states);

}  // namespace cairn
