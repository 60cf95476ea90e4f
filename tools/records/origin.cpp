#include "records/origin.hpp"

#include <cairn/scene_file.hpp>
#include <sstream>

#include "command_line.hpp"
#include "io/json_value.hpp"
#include "io/scene_keys.hpp"

namespace cairn::tool {

void write_origin(BlockWriter& file, const Origin& origin) {
    std::ostringstream facts;
    facts << R"({"simulation_version":)" << origin.simulation_version << R"(,"precision":")"
          << name_of(origin.precision) << R"(","step":)" << origin.step << R"(,"steps_left":)" << origin.steps_left
          << '}';
    file.add(facts.view());
    std::ostringstream scene;
    write_scene(scene, origin.scene);
    file.add(scene.view());
}

Origin read_origin(BlockReader& file, const std::filesystem::path& path) {
    std::istringstream facts_text(file.read(0));
    const JsonDocument document = parse_json(facts_text, path.string());
    const JsonValue facts(document);
    std::istringstream scene_text(file.read(1));
    constexpr auto kPrecisions = std::to_array<std::string_view>({"float", "double"});
    return {.scene = read_scene(scene_text, path),
            .precision = static_cast<Precision>(facts.at("precision").index_among("precision", kPrecisions)),
            .simulation_version = facts.at("simulation_version").count(),
            .step = static_cast<std::int64_t>(facts.at("step").whole(kLargestExact)),
            .steps_left = facts.at("steps_left").count()};
}

}  // namespace cairn::tool
