// The command line, parsed. docs/command-line.md describes it.
#pragma once

#include <cairn/import.hpp>
#include <cairn/output_file.hpp>
#include <cairn/world.hpp>
#include <functional>
#include <optional>
#include <string>

#include "viewer/display.hpp"

namespace cairn::tool {

enum class Command { Run, View, Bench, Scenes, Devices };

/// Flags that the command does not take keep their defaults.
struct Options {
    Command command = Command::Run;
    std::string scene = "pile";  ///< The name of a built-in scene, or a path.
    std::optional<int> size;
    std::optional<int> steps;
    ImportOptions import;
    WorldDef world;
    std::optional<std::string> state_file;
    std::optional<std::string> screenshot_file;
    std::string suite;  ///< Of benchmarks. Empty means all.
    bool json = false;
    viewer::Display display;
    int width = 1280, height = 720;
    int frames = 0;
};

/// The whole of a `main`: parses the arguments, calls `perform`, and turns any failure into a message on standard error
/// and an exit status.
int run_program(int argc, char** argv, const std::function<void(const Options&)>& perform);

/// The file that a flag names, if it was given. Refuses one that can't be written, or that is the scene's own file.
std::optional<OutputFile> prepare_output(const Options& options, const std::optional<std::string>& path);

/// As the command line spells them.
std::string name_of(DeviceKind device);
std::string name_of(Precision precision);
std::string name_of(Base base);

}  // namespace cairn::tool
