#include <cairn/json_record.hpp>
#include <sstream>

#include "checks/memory.hpp"
#include "io/json_value.hpp"

namespace cairn {

JsonRecord::JsonRecord(const std::string& text, const std::string& where) {
    check::memory({" for a record of ", text.size(), " bytes"}, [&] {
        std::istringstream stream(text);
        document_ = std::make_shared<const JsonDocument>(parse_json(stream, where));
    });
}

bool JsonRecord::boolean(std::string_view key) const {
    return JsonValue(*document_).at(key).boolean();
}

double JsonRecord::number(std::string_view key) const {
    return JsonValue(*document_).at(key).number();
}

int JsonRecord::count(std::string_view key) const {
    return JsonValue(*document_).at(key).count();
}

std::uint64_t JsonRecord::whole(std::string_view key) const {
    return JsonValue(*document_).at(key).whole(kLargestWhole);
}

std::string_view JsonRecord::string(std::string_view key) const {
    return JsonValue(*document_).at(key).string();
}

std::size_t JsonRecord::choice(std::string_view key, std::span<const std::string_view> names) const {
    return JsonValue(*document_).at(key).index_among(key, names);
}

void JsonRecord::refuse(std::string_view key, std::string_view form) const {
    JsonValue(*document_).at(key).fail_as_not(form);
}

}  // namespace cairn
