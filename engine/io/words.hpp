// Takes text apart, whatever the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace cairn {

/// By its byte order mark, or by first letters that take two bytes each.
bool is_utf16(std::string_view text);
inline constexpr const char* kUtf16Fault = "it is in UTF-16; save it as UTF-8";

std::string_view without_byte_order_mark(std::string_view text);
/// Takes the next run of characters that are not blank off the front. It is empty at the end.
std::string_view take_word(std::string_view& text);
/// Without the blanks at its ends.
std::string_view trimmed(std::string_view text);
/// Empty unless the whole word is a number, or such as "inf" or "-Infinity".
std::optional<double> number_or_infinity_in(std::string_view word);
/// Empty unless the whole word is a finite number.
std::optional<double> number_in(std::string_view word);
/// Why number_in refused the word.
std::string not_a_number(std::string_view word);

/// Empty unless the whole word is the digits of a number that fits.
template <class Whole>
std::optional<Whole> whole_number_in(std::string_view word, int base = 10) {
    Whole number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number, base);
    if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
    return number;
}

}  // namespace cairn
