// The commands that need no window. Each prints to standard output and throws cairn::Error.
#pragma once

#include "batch/ranks.hpp"
#include "command_line.hpp"

namespace cairn::tool {

void run_scene(const Options& options);
void run_batch(Options options, const Communicator& ranks);
Status check_scenes(const Options& options);
Status diff_recordings(const Options& options);
void export_recording(const Options& options);
void run_benchmarks(const Options& options);
void list_scenes();
void list_devices();

}  // namespace cairn::tool
