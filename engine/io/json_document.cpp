#include "io/json_document.hpp"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <utility>
#include <vector>

#include "io/input_file.hpp"
#include "io/words.hpp"

namespace cairn {
namespace {

constexpr std::size_t kDeepestNesting = 128;  // Each compound takes three levels.
constexpr std::size_t kMostValues = std::numeric_limits<std::uint32_t>::max();
constexpr int kNumberOverflow = 406;  // The only error to which the library gives no line.

/// What usually lies behind one of the library's messages.
std::string hint_for(std::string_view message) {
    const auto has = [&](std::string_view part) { return message.find(part) != std::string_view::npos; };
    if (has("after backslash") || has("'\\u' must be followed")) return kBackslashHint;
    if (has("unexpected number literal")) return kDecimalHint + std::string(", or for a missing comma");
    if (has("unexpected '}'; expected string") || has("unexpected ']'; expected '['"))
        return "; JSON allows no comma after the last item";
    return {};
}

/// Empty for a pipe, which can't be read again.
std::string read_again(std::istream& text, std::size_t size) {
    text.clear();
    std::string bytes(text.seekg(0) ? size : 0, '\0');
    bytes.resize(text.read(bytes.data(), std::ssize(bytes)).gcount());
    return bytes;
}

/// Takes nlohmann's SAX events, whose names these are.
class DocumentBuilder {
public:
    DocumentBuilder(JsonDocument& document, std::istream& text) : document_(document), text_(text) {}

    bool null() { return add({.kind = JsonKind::Null, .number = 0}); }
    bool boolean(bool value) { return add({.kind = JsonKind::Boolean, .boolean = value}); }
    bool number_integer(std::int64_t value) { return add_number(static_cast<double>(value)); }
    bool number_unsigned(std::uint64_t value) { return add_number(static_cast<double>(value)); }
    bool number_float(double value, const std::string& /*text*/) { return add_number(value); }
    static bool binary(const nlohmann::json::binary_t& /*never in text*/) { return false; }
    bool start_array(std::size_t /*size*/) { return open(JsonKind::Array); }
    bool start_object(std::size_t /*size*/) { return open(JsonKind::Object); }
    bool end_array() { return close(); }
    bool end_object() { return close(); }

    bool string(const std::string& text) {
        document_.strings.push_back(text);
        return add({.kind = JsonKind::String, .string = static_cast<std::uint32_t>(document_.strings.size() - 1)});
    }

    bool key(const std::string& text) {
        const auto [entry, is_new] = key_indices_.try_emplace(text, static_cast<std::uint32_t>(document_.keys.size()));
        if (is_new) document_.keys.push_back(text);
        key_ = entry->second;
        return true;
    }

    bool parse_error(std::size_t offset, const std::string& token, const nlohmann::json::exception& error) {
        if (is_utf16(read_again(text_, 4))) fail(kUtf16Fault);
        if (error.id == kNumberOverflow) {
            const std::string before = read_again(text_, offset);
            const std::string line = "line " + std::to_string(1 + std::ranges::count(before, '\n')) + ": ";
            fail((before.empty() ? "" : line) + "the number " + token + " is too large; for no limit, write null");
        }
        // The library's messages begin with their own code, such as "[json.exception.parse_error.101] ".
        const std::string message = error.what();
        fail("not JSON in UTF-8: " + message.substr(message.find(' ') + 1) + hint_for(message));
    }

private:
    [[noreturn]] void fail(const std::string& cause) const { refuse_file(document_.file, cause); }

    bool add(JsonNode node) {
        if (document_.nodes.size() == kMostValues) fail("more than " + std::to_string(kMostValues) + " values");
        node.key = std::exchange(key_, 0);
        document_.nodes.push_back(node);
        return true;
    }

    bool add_number(double value) { return add({.kind = JsonKind::Number, .number = value}); }

    bool open(JsonKind kind) {
        if (open_.size() == kDeepestNesting) {
            fail("arrays and objects are nested more than " + std::to_string(kDeepestNesting) + " deep");
        }
        open_.push_back(document_.nodes.size());
        return add({.kind = kind, .end = 0});
    }

    bool close() {
        document_.nodes[open_.back()].end = static_cast<std::uint32_t>(document_.nodes.size());
        open_.pop_back();
        return true;
    }

    JsonDocument& document_;
    std::istream& text_;
    std::unordered_map<std::string, std::uint32_t> key_indices_;
    std::vector<std::size_t> open_;  ///< The arrays and objects that have not ended yet.
    std::uint32_t key_ = 0;
};

}  // namespace

JsonDocument parse_json(std::istream& text, const std::string& file) {
    JsonDocument document;
    document.file = file;
    DocumentBuilder builder(document, text);
    nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, /*strict=*/true,
                              /*ignore_comments=*/true);
    return document;
}

std::string json_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace);
}

}  // namespace cairn
