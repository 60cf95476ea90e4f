#include "io/json_document.hpp"

#include <cairn/error.hpp>
#include <limits>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <utility>
#include <vector>

namespace cairn {
namespace {

constexpr std::size_t kDeepestNesting = 128;  // Each compound takes three levels.
constexpr std::size_t kMostValues = std::numeric_limits<std::uint32_t>::max();

/// Takes nlohmann's SAX events, whose names these are.
class DocumentBuilder {
public:
    explicit DocumentBuilder(JsonDocument& document) : document_(document) {}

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

    bool parse_error(std::size_t /*offset*/, const std::string& /*token*/, const nlohmann::json::exception& error) {
        // The library's messages begin with their own code, such as "[json.exception.parse_error.101] ".
        const std::string message = error.what();
        fail("not JSON in UTF-8: " + message.substr(message.find(' ') + 1));
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw Error(Error::Kind::BadInput, document_.file + ": " + cause);
    }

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
    std::unordered_map<std::string, std::uint32_t> key_indices_;
    std::vector<std::size_t> open_;  ///< The arrays and objects that have not ended yet.
    std::uint32_t key_ = 0;
};

}  // namespace

JsonDocument parse_json(std::istream& text, const std::string& file) {
    JsonDocument document;
    document.file = file;
    DocumentBuilder builder(document);
    nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, /*strict=*/true,
                              /*ignore_comments=*/true);
    return document;
}

std::string json_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace);
}

}  // namespace cairn
