// Numbers from text, in any locale.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace cairn {

/// Empty unless the whole word is a finite number. It may start with a plus sign.
std::optional<double> parse_number(std::string_view word);

/// Empty unless the whole word is the digits of a number that fits.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view word, int base = 10) {
    Integer number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number, base);
    if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
    return number;
}

}  // namespace cairn
