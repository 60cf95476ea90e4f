#include "records/run_info.hpp"

#include <array>
#include <cairn/json_record.hpp>
#include <cairn/scene_file.hpp>
#include <sstream>

#include "command_line.hpp"
#include "json_object.hpp"

namespace cairn::tool {

void write_run_info(BlockWriter& file, const RunInfo& info) {
    JsonObject facts;
    facts.add("simulation_version", info.simulation_version).add("precision", name_of(info.precision));
    facts.add("step", info.step).add("steps_left", info.steps_left);
    file.add(facts.text());
    std::ostringstream scene;
    write_scene(scene, info.scene);
    file.add(scene.view());
}

RunInfo read_run_info(BlockReader& file, const std::filesystem::path& path) {
    const JsonRecord facts(file.read(0), path.string());
    std::istringstream scene_text(file.read(1));
    constexpr auto kPrecisions = std::to_array<std::string_view>({"float", "double"});
    return {.scene = read_scene(scene_text, path),
            .precision = static_cast<Precision>(facts.choice("precision", kPrecisions)),
            .simulation_version = facts.count("simulation_version"),
            .step = static_cast<std::int64_t>(facts.whole("step")),
            .steps_left = facts.count("steps_left")};
}

}  // namespace cairn::tool
