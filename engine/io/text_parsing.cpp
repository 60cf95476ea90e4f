#include "io/text_parsing.hpp"

#include <algorithm>
#include <cairn/messages.hpp>
#include <cmath>

namespace cairn {
namespace {

bool is_blank(char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r') || letter == '\0';
}

}  // namespace

bool is_utf16(std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return true;
    const auto is_wide = [&](std::size_t at) { return (text[at] == '\0') != (text[at + 1] == '\0'); };
    return text.size() >= 4 && is_wide(0) && is_wide(2);
}

std::string_view without_byte_order_mark(std::string_view text) {
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string_view take_word(std::string_view& text) {
    const auto start = std::ranges::find_if_not(text, is_blank);
    const std::string_view word(start, std::find_if(start, text.end(), is_blank));
    text.remove_prefix(start - text.begin() + word.size());
    return word;
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::optional<double> parse_number_or_infinity(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (error != std::errc() || end != word.data() + word.size() || std::isnan(number)) return std::nullopt;
    return number;
}

std::optional<double> parse_number(std::string_view word) {
    const std::optional<double> number = parse_number_or_infinity(word);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string number_error(std::string_view word) {
    if (word.empty()) return "a number is missing";
    std::string with_point(word);
    std::ranges::replace(with_point, ',', '.');
    const bool has_comma = !word.ends_with(',') && parse_number(with_point);
    return "expected a finite number, found " + in_quotes(word) +
           (has_comma ? "; save the file with decimal points, not decimal commas" : "");
}

}  // namespace cairn
