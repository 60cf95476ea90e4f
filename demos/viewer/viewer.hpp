#pragma once

#include <cairn/output_file.hpp>
#include <cairn/scene.hpp>
#include <optional>

namespace cairn::viewer {

struct Request {
    Scene scene;
    WorldDef world;
    std::optional<int> steps;              ///< Taken before the first frame. The viewer then starts paused.
    std::optional<OutputFile> screenshot;  ///< Takes the first frame, as a PNG. The viewer then closes.
};

/// Opens the window, and returns when it is closed. Throws cairn::Error.
void show(Request request);

}  // namespace cairn::viewer
