// The `cairn` program. It links no graphics library, so that it starts on a bare server.
#include <unistd.h>

#include <cairn/error.hpp>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "commands.hpp"

namespace {

/// Hands the whole command line to the viewer's program, which lies beside this one.
[[noreturn]] void become_viewer(char** argv) {
    const std::filesystem::path viewer = std::filesystem::read_symlink("/proc/self/exe").replace_filename("cairn-view");
    execv(viewer.c_str(), argv);
    const std::string cause = std::generic_category().message(errno);
    throw cairn::Error(cairn::Error::Kind::BadInput, "the viewer cannot be started: " + viewer.string() + ": " + cause +
                                                         "; build it with -DCAIRN_BUILD_VIEWER=ON");
}

}  // namespace

int main(int argc, char** argv) {
    using namespace cairn::tool;
    return run_program(argc, argv, [&](const Options& options) {
        switch (options.command) {
            case Command::Run: run_scene(options); break;
            case Command::Batch: run_batch(options, Team()); break;
            case Command::Check:
            case Command::Diff:
            case Command::Export: break;
            case Command::Bench: run_benchmarks(options); break;
            case Command::Scenes: list_scenes(); break;
            case Command::Devices: list_devices(); break;
            case Command::View: become_viewer(argv);
        }
        return Status::Done;
    });
}
