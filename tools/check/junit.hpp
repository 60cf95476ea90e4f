#pragma once

#include <ostream>
#include <span>

#include "check/scene_check.hpp"

namespace cairn::tool {

/// Writes JUnit XML: one suite, with a test case for each result. Status::Differs is a failure, and anything worse is
/// an error.
void write_junit(std::ostream& out, const std::string& suite, std::span<const CheckResult> results);

}  // namespace cairn::tool
