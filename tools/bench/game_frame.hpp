// The `game` and `sleep` suites of `cairn bench`. docs/performance.md describes their methods.
#pragma once

#include <cairn/settings.hpp>
#include <functional>
#include <string_view>

namespace cairn::bench {

using ReportTime = std::function<void(std::string_view name, double milliseconds)>;

/// Times the calls that a game makes every frame, in a pile of about that many bodies.
void measure_game_frame(const WorldDef& def, int bodies, const ReportTime& report);
/// Times a step of a hundred heaps of bodies, with all but one asleep and then with all awake.
void measure_sleep(const WorldDef& def, int bodies, const ReportTime& report);

}  // namespace cairn::bench
