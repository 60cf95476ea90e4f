// One scene against its baseline and its expectations.
#pragma once

#include "command_line.hpp"

namespace cairn::tool {

/// Is added to the whole name of a scene's file.
inline constexpr std::string_view kBaselineSuffix = ".baseline";

struct Verdict {
    std::string scene{};  ///< The file's name.
    Status status = Status::Done;
    std::vector<std::string> lines{};  ///< At least one. The first is the headline.
    double seconds = 0;
};

/// Bad input and a failed device come back as verdicts. An interrupted check gives none, and writes no baseline.
[[nodiscard]] std::optional<Verdict> check_scene(const std::filesystem::path& scene, const Options& options);

}  // namespace cairn::tool
