// Checks one scene against its baseline and its expectations.
#pragma once

#include "command_line.hpp"

namespace cairn::tool {

/// A baseline is named by adding this to the scene's file name, as in "tower.json.baseline".
inline constexpr std::string_view kBaselineSuffix = ".baseline";

struct CheckResult {
    std::string scene{};  ///< The file's name.
    Status status = Status::Done;
    std::vector<std::string> lines{};  ///< At least one. The first is the headline.
    double seconds = 0;
};

/// Bad input and a failed device are returned as results, not thrown. An interrupted check returns nothing, and writes
/// no baseline.
[[nodiscard]] std::optional<CheckResult> check_scene(const std::filesystem::path& scene, const Options& options);

}  // namespace cairn::tool
