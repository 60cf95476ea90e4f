// `cairn export`.
#include <iostream>

#include "commands.hpp"
#include "io/csv.hpp"
#include "io/input_file.hpp"
#include "records/recording.hpp"

namespace cairn::tool {
namespace {

void write_rows(std::ostream& out, Recording& recording) {
    const Scene& scene = recording.origin().scene;
    out << "step,time,body," << kStateColumns << ",name\n";
    std::string row;
    for (std::int64_t step = recording.first_step(); step <= recording.last_step() && out; ++step) {
        const std::vector<BodyState>& bodies = recording.frame(step).bodies;
        for (std::size_t body = 0; body < bodies.size(); ++body) {
            row = std::to_string(step);
            add_cell(row, static_cast<double>(step) * scene.time_step);
            (row += ',') += std::to_string(body);
            add_cells(row, bodies[body]);
            add_cell(row, scene.bodies[body].name);
            out << row << '\n';
        }
    }
}

}  // namespace

void export_recording(const Options& options) {
    InputLog inputs;
    Recording recording(options.input);
    const std::optional<OutputFile> file = prepare_output(options.csv_file, inputs);
    if (!file) return write_rows(std::cout, recording);
    file->write([&](std::ostream& out) { write_rows(out, recording); });
}

}  // namespace cairn::tool
