#include <array>
#include <cairn/state_file.hpp>
#include <charconv>
#include <string>
#include <string_view>

namespace cairn {
namespace {

constexpr std::string_view kStateColumns = "x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz";

/// Adds a comma, and the shortest text that reads back as the number.
void add_cell(std::string& row, double number) {
    std::array<char, 32> digits{};
    row += ',';
    row.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

/// Adds a comma, and the text in quotes unless it is empty. Text that a spreadsheet would run as a formula gets an
/// apostrophe in front.
void add_cell(std::string& row, std::string_view text) {
    row += ',';
    if (text.empty()) return;
    row += '"';
    if (std::string_view("=+-@ \t\r\n").find(text.front()) != std::string_view::npos) row += '\'';
    for (const char letter : text) row.append(letter == '"' ? 2 : 1, letter);
    row += '"';
}

void add_cells(std::string& row, const BodyState& state) {
    const auto& [p, q, v, w] = state;
    for (const double number : {p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z}) add_cell(row, number);
}

}  // namespace

void write_states(std::ostream& out, std::span<const BodyState> states) {
    out << "body," << kStateColumns << '\n';
    std::string row;
    for (std::size_t body = 0; body < states.size(); ++body) {
        row = std::to_string(body);
        add_cells(row, states[body]);
        out << row << '\n';
    }
}

void write_trajectory_header(std::ostream& out) {
    out << "step,time,body," << kStateColumns << ",name\n";
}

void write_trajectory_rows(std::ostream& out, const Scene& scene, std::int64_t step,
                           std::span<const BodyState> states) {
    std::string row;
    for (std::size_t body = 0; body < states.size(); ++body) {
        row = std::to_string(step);
        add_cell(row, static_cast<double>(step) * scene.time_step);
        (row += ',') += std::to_string(body);
        add_cells(row, states[body]);
        add_cell(row, body < scene.bodies.size() ? scene.bodies[body].name : std::string_view());
        out << row << '\n';
    }
}

}  // namespace cairn
