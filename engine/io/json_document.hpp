#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <vector>

namespace cairn {

enum class JsonKind : std::uint8_t { Null, Boolean, Number, String, Array, Object };

/// A range of JsonDocument::strings.
struct JsonString {
    std::uint32_t start, size;
};

/// One value. Nodes are stored in the order of the text, so the contents of an array or an object follow it directly.
struct JsonNode {
    JsonKind kind = JsonKind::Null;
    std::uint32_t key = 0;  ///< For a member of an object, an index into JsonDocument::keys.
    union {
        double number = 0;
        bool boolean;
        JsonString string;
        std::uint32_t end;  ///< Of an array or an object: the first node that is not inside it.
    };
};

/// A parsed JSON file, as a flat array of 16 bytes a value, a quarter of what a tree takes. It keeps an object's
/// members in order, even those whose key is repeated.
struct JsonDocument {
    std::string file;
    std::vector<JsonNode> nodes;
    std::string strings;            ///< The text of every string value, end to end.
    std::vector<std::string> keys;  ///< Each distinct key, once.
};

inline constexpr const char* kBackslashHint = R"(; in a path, write / or \\ for each \)";
inline constexpr const char* kDecimalHint = "; look for a decimal comma, which must be a point";

/// Accepts comments and a byte order mark. `file` is the name to use in messages.
JsonDocument parse_json(std::istream& text, const std::string& file);

/// The text as a JSON string, in quotes and with escapes. Each byte that is not valid UTF-8 becomes U+FFFD.
std::string json_string(const std::string& text);

}  // namespace cairn
