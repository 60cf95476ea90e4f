// The `cairn-view` program, to which `cairn view` hands its command line.
#include <cairn/error.hpp>

#include "command_line.hpp"
#include "scenes/library.hpp"
#include "viewer/viewer.hpp"

int main(int argc, char** argv) {
    using namespace cairn;
    return tool::run_program(argc, argv, [](const tool::Options& options) {
        if (options.command != tool::Command::View) {
            throw Error(Error::Kind::BadInput, "cairn-view does only `view`; use `cairn` for the other commands");
        }
        viewer::show({.scene = scenes::open(options.scene, options.size),
                      .world = options.world,
                      .steps = options.steps,
                      .screenshot = tool::prepare_output(options, options.screenshot_file)});
    });
}
