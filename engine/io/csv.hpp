// The cells of a row of CSV. Each function adds a comma first.
#pragma once

#include <cairn/body.hpp>
#include <string>
#include <string_view>

namespace cairn {

inline constexpr std::string_view kStateColumns = "x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz";

/// The shortest text that reads back as the number, in any locale.
void add_cell(std::string& row, double number);
void add_cells(std::string& row, const BodyState& state);
/// In quotes unless it is empty, and behind an apostrophe if a spreadsheet would take it for a formula.
void add_cell(std::string& row, std::string_view text);

}  // namespace cairn
