#pragma once

#include <ostream>
#include <span>

#include "check/scene_check.hpp"

namespace cairn::tool {

/// One suite, with a case for each verdict. A difference is a failure, and anything worse is an error.
void write_junit(std::ostream& out, const std::string& suite, std::span<const Verdict> verdicts);

}  // namespace cairn::tool
