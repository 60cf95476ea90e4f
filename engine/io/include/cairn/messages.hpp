// Shows text from a file or a command line in a message, as Cairn's own errors do.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace cairn {

/// The text with its control characters escaped as in JSON, so that it can't break a line or steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// The name in double quotes, made printable, and cut short with "..." if it is over 64 bytes.
[[nodiscard]] std::string in_quotes(std::string_view name);

/// The end of a message about a name that is not among those `known`. It is `; did you mean "cube"?` if one of them is
/// close. Otherwise it lists them, or is empty if there are more than 16.
[[nodiscard]] std::string suggestion(std::string_view name, std::span<const std::string_view> known);

}  // namespace cairn
