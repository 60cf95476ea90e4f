#include "json_object.hpp"

#include <rapidjson/ostreamwrapper.h>
#include <rapidjson/writer.h>

#include <cmath>
#include <sstream>

#include "utf8.hpp"

namespace cairn::tool {
namespace {

using JsonWriter = rapidjson::Writer<rapidjson::OStreamWrapper>;

/// What write(JsonWriter) writes. RapidJSON 1.1's own StringBuffer does arithmetic on a null pointer.
template <class Write>
std::string written_by(const Write& write) {
    std::ostringstream text;
    rapidjson::OStreamWrapper stream(text);
    JsonWriter writer(stream);
    write(writer);
    return text.str();
}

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
    members_ += written_by([&](JsonWriter& json) { std::isfinite(number) ? json.Double(number) : json.Null(); });
}

void JsonObject::put(std::string_view string) {
    const std::string valid = with_invalid_utf8_replaced(string);
    members_ += written_by([&](JsonWriter& json) { json.String(valid.data(), rapidjson::SizeType(valid.size())); });
}

}  // namespace cairn::tool
