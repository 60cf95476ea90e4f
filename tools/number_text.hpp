// Numbers as text, formatted for people.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace cairn::tool {

/// "1 body", "20 bodies". The plural defaults to the singular with an s.
std::string counted(int count, const std::string& singular, const std::string& plural = "");

std::string with_decimals(double value, int decimals);

/// To three significant digits.
std::string rounded(double value);

/// `body 3 ("door")`, or `body 3` if it has no name.
std::string numbered(const std::string& kind, std::size_t index, const std::string& name);

/// Warns on standard error of the first few of `count` things that blew up, and counts the rest.
void warn_of_blow_ups(std::size_t count, const std::function<std::string(std::size_t)>& describe);

/// "12.5 MiB".
std::string memory_size(std::size_t bytes);

/// Sixteen hexadecimal digits. Text, since many JSON readers keep only 53 bits of a number.
std::string hash_text(std::uint64_t hash);

}  // namespace cairn::tool
