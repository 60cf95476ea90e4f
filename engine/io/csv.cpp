#include "io/csv.hpp"

#include <array>
#include <charconv>

namespace cairn {

void add_cell(std::string& row, double number) {
    std::array<char, 32> digits{};
    row += ',';
    row.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

void add_cells(std::string& row, const BodyState& state) {
    const auto& [p, q, v, w] = state;
    for (const double number : {p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z}) add_cell(row, number);
}

void add_cell(std::string& row, std::string_view text) {
    row += ',';
    if (text.empty()) return;
    row += '"';
    if (std::string_view("=+-@ \t\r\n").find(text.front()) != std::string_view::npos) row += '\'';
    for (const char letter : text) row.append(letter == '"' ? 2 : 1, letter);
    row += '"';
}

}  // namespace cairn
