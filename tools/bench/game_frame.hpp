// docs/performance.md has the methods.
#pragma once

#include <cairn/settings.hpp>
#include <functional>
#include <string_view>

namespace cairn::bench {

using Record = std::function<void(std::string_view name, double milliseconds)>;

/// What a game's daily calls cost, in a pile of about that many bodies.
void measure_game_frame(const WorldDef& def, int bodies, const Record& record);
/// A step of a hundred heaps, awake and then with all but one asleep.
void measure_sleep(const WorldDef& def, int bodies, const Record& record);

}  // namespace cairn::bench
