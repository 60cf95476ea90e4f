#include "json_object.hpp"

#include <array>
#include <cairn/messages.hpp>
#include <charconv>
#include <cmath>

#include "utf8.hpp"

namespace cairn::tool {

void JsonObject::put(double number) {
    if (!std::isfinite(number)) {
        members_ += "null";
        return;
    }
    const bool is_fixed = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e15);
    const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
    std::array<char, 32> buffer{};
    const std::string_view digits(buffer.data(),
                                  std::to_chars(buffer.data(), buffer.data() + buffer.size(), number, format).ptr);
    members_ += digits;
    if (is_fixed && digits.find('.') == std::string_view::npos) members_ += ".0";
}

void JsonObject::put(std::string_view string) {
    members_ += '"';
    while (!string.empty()) {
        const auto [code, size] = first_character(string);
        const std::string_view bytes = string.substr(0, size);
        if (!code) {
            members_ += "\uFFFD";
        } else if (*code < ' ') {
            members_ += printable(bytes);
        } else {
            if (*code == '"' || *code == '\\') members_ += '\\';
            members_ += bytes;
        }
        string.remove_prefix(size);
    }
    members_ += '"';
}

}  // namespace cairn::tool
