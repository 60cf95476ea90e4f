// The `cairn-view` program, to which `cairn view` hands its command line.
#include <cairn/error.hpp>
#include <iomanip>
#include <iostream>

#include "command_line.hpp"
#include "scenes/library.hpp"
#include "viewer/viewer.hpp"
#include "wording.hpp"

namespace cairn {
namespace {

Scene open_for_device(const tool::Options& options) {
    const scenes::Entry* entry = scenes::find(options.scene);
    if (!entry || options.size || any_given(options.import))
        return scenes::open(options.scene, options.size, options.import);
    const bool on_gpu = options.world.device != DeviceKind::Cpu && find_devices().gpu_problem.empty();
    return scenes::make(entry->name, scenes::size_for(*entry, on_gpu ? DeviceKind::Cuda : DeviceKind::Cpu));
}

void view(const tool::Options& options) {
    if (options.command != tool::Command::View) {
        throw Error(Error::Kind::BadInput, "cairn-view does only `view`; use `cairn` for the other commands");
    }
    viewer::Request request{.scene = open_for_device(options),
                            .world = options.world,
                            .display = options.display,
                            .width = options.width,
                            .height = options.height,
                            .steps = options.steps};
    const std::optional<OutputFile> file = tool::prepare_output(options, options.screenshot_file);
    if (!file) return viewer::show(std::move(request));

    const viewer::FrameTimes times = viewer::take_picture(std::move(request), options.frames, *file);
    std::cout << std::fixed << std::setprecision(2) << times.step_milliseconds + times.draw_milliseconds
              << " ms a frame (step " << times.step_milliseconds << ", draw " << times.draw_milliseconds << "), over "
              << tool::counted(times.frames, "frame", "frames") << " of " << options.width << 'x' << options.height
              << '\n'
              << "drawn by " << times.renderer << " from " << (times.direct ? "device" : "copied") << " poses\n";
}

}  // namespace
}  // namespace cairn

int main(int argc, char** argv) {
    return cairn::tool::run_program(argc, argv, [](const cairn::tool::Options& options) {
        cairn::view(options);
        return cairn::tool::Status::Done;
    });
}
