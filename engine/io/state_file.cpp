#include <cairn/state_file.hpp>

#include "io/csv.hpp"

namespace cairn {

void write_states(std::ostream& out, std::span<const BodyState> states) {
    out << "body," << kStateColumns << '\n';
    std::string row;
    for (std::size_t body = 0; body < states.size(); ++body) {
        row = std::to_string(body);
        add_cells(row, states[body]);
        out << row << '\n';
    }
}

}  // namespace cairn
