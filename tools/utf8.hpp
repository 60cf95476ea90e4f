#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace cairn::tool {

struct Utf8Character {
    std::optional<char32_t> code;  ///< Empty if the bytes are not valid UTF-8.
    std::size_t size = 1;  ///< In bytes. With no code, the longest run that could have begun a character, or else 1.
};

/// Decodes the first character of a text, which must not be empty.
inline Utf8Character first_character(std::string_view text) {
    const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(text[index]); };
    const unsigned char lead = byte(0);
    if (lead < 0x80) return {lead, 1};
    if (lead < 0xC2 || lead > 0xF4) return {std::nullopt, 1};
    const std::size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    // A narrower range for the second byte rules out overlong forms, surrogates, and codes above U+10FFFF.
    int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    int most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    char32_t code = lead & 0x7F >> size;
    for (std::size_t index = 1; index < size; ++index) {
        if (index == text.size() || byte(index) < least || byte(index) > most) return {std::nullopt, index};
        code = code << 6 | (byte(index) & 0x3F);
        least = 0x80;
        most = 0xBF;
    }
    return {code, size};
}

}  // namespace cairn::tool
