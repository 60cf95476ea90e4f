#include <array>
#include <cairn/state_file.hpp>
#include <charconv>
#include <string>

namespace cairn {
namespace {

/// Appends the shortest text that reads back as `number`.
void append(std::string& row, double number) {
    std::array<char, 32> digits{};
    row.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

}  // namespace

void write_states(std::ostream& out, std::span<const BodyState> states) {
    out << "body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz\n";
    std::string row;
    for (std::size_t body = 0; body < states.size(); ++body) {
        const auto& [p, q, v, w] = states[body];
        row = std::to_string(body);
        for (const double number : {p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z}) {
            row += ',';
            append(row, number);
        }
        out << row << '\n';
    }
}

}  // namespace cairn
