#include "json_object.hpp"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include "utf8.hpp"

namespace cairn::tool {
namespace {

using JsonWriter = rapidjson::Writer<rapidjson::StringBuffer>;

/// A path or a name may hold any bytes, and JSON may not.
std::string with_invalid_utf8_replaced(std::string_view text) {
    std::string valid;
    while (!text.empty()) {
        const auto [code, size] = first_character(text);
        valid += code ? text.substr(0, size) : "\uFFFD";
        text.remove_prefix(size);
    }
    return valid;
}

}  // namespace

void JsonObject::put(double number) {
    rapidjson::StringBuffer text;
    members_ += JsonWriter(text).Double(number) ? text.GetString() : "null";
}

void JsonObject::put(std::string_view string) {
    rapidjson::StringBuffer text;
    const std::string valid = with_invalid_utf8_replaced(string);
    JsonWriter(text).String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
    members_ += text.GetString();
}

}  // namespace cairn::tool
