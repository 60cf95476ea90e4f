// Encodings, words and numbers in text files. Nothing here depends on the locale.
#pragma once

#include <cairn/number_parsing.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace cairn {

/// Whether the text starts with the byte order mark of UTF-16, or with two characters that each have one zero byte.
bool is_utf16(std::string_view text);
inline constexpr const char* kUtf16Fault = "it is in UTF-16; save it as UTF-8";

std::string_view without_byte_order_mark(std::string_view text);
/// Removes the next word, a run of characters that are not blank, from the front of the text. Returns it, or an empty
/// view if there is none.
std::string_view take_word(std::string_view& text);
/// Without the blanks at its ends.
std::string_view trimmed(std::string_view text);
/// Empty unless the whole word is a number, or such as "inf" or "-Infinity".
std::optional<double> parse_number_or_infinity(std::string_view word);
/// The message for a word that parse_number refused.
std::string number_error(std::string_view word);

}  // namespace cairn
