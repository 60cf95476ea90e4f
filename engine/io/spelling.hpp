// The parts of a message about a name that is not known.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace cairn {

/// With escapes, as in JSON, for control characters, which would break a line or steer a terminal.
std::string printable(std::string_view text);

/// Printable, in double quotes, and cut short if it is very long.
std::string in_quotes(std::string_view name);

/// `; did you mean "cube"?` if a known name is close to `name`. Otherwise lists them if they are few, or is empty.
std::string suggestion(std::string_view name, std::span<const std::string_view> known);

}  // namespace cairn
