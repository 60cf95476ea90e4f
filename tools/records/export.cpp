// `cairn export`.
#include <cairn/input_file.hpp>
#include <cairn/state_file.hpp>
#include <iostream>

#include "commands.hpp"
#include "records/recording.hpp"

namespace cairn::tool {
namespace {

void write_rows(std::ostream& out, Recording& recording) {
    write_trajectory_header(out);
    for (std::int64_t step = recording.first_step(); step <= recording.last_step() && out; ++step)
        write_trajectory_rows(out, recording.info().scene, step, recording.frame(step).bodies);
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
