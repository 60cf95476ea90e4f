#include "io/json_value.hpp"

#include <bitset>
#include <cairn/input_file.hpp>
#include <cairn/messages.hpp>
#include <charconv>
#include <cmath>
#include <limits>

namespace cairn {

void JsonValue::fail(const std::string& cause) const {
    refuse_file(document_->file, index_ == 0 ? cause : location() + ": " + cause);
}

void JsonValue::fail_as_not(std::string_view form) const {
    fail("expected " + std::string(form) + ", found " + description());
}

std::string JsonValue::fingerprint() const {
    std::string bytes;
    bytes.reserve(sizeof(JsonNode) * (next().index_ - index_));
    const auto append = [&](auto part) { bytes.append(reinterpret_cast<const char*>(&part), sizeof(part)); };
    for (std::uint32_t index = index_, end = next().index_; index < end; ++index) {
        const JsonNode& part = document_->nodes[index];
        append(part.kind);
        append(part.key);
        switch (part.kind) {
            case JsonKind::Null: break;
            case JsonKind::Boolean: append(part.boolean); break;
            case JsonKind::Number: append(part.number); break;
            case JsonKind::String:
                append(part.string.size);
                bytes += JsonValue(*document_, index).string();
                break;
            case JsonKind::Array:
            case JsonKind::Object: append(part.end - index); break;
        }
    }
    return bytes;
}

bool JsonValue::boolean() const {
    expect(JsonKind::Boolean, "true or false");
    return node().boolean;
}

double JsonValue::number() const {
    expect(JsonKind::Number, "a number");
    return node().number;
}

int JsonValue::count() const {
    return static_cast<int>(whole(std::numeric_limits<int>::max()));
}

std::uint64_t JsonValue::whole(std::uint64_t most) const {
    const double value = number();
    if (value < 0 || value > static_cast<double>(most) || value != std::floor(value)) {
        fail_as_not("a whole number from 0 to " + std::to_string(most));
    }
    return static_cast<std::uint64_t>(value);
}

std::string_view JsonValue::string() const {
    expect(JsonKind::String, "a string");
    return {&document_->strings[node().string.start], node().string.size};
}

std::string_view JsonValue::path() const {
    if (printable(string()) != string())
        fail("the path " + in_quotes(string()) + " has a control character" + kBackslashHint);
    return string();
}

template <std::size_t Size>
std::array<double, Size> JsonValue::numbers(std::string_view form) const {
    expect_size(Size, form);
    std::array<double, Size> found{};
    std::size_t place = 0;
    for (const JsonValue part : children()) found[place++] = part.number();
    return found;
}

Vec3 JsonValue::vector() const {
    const auto [x, y, z] = numbers<3>("[x, y, z]");
    return {x, y, z};
}

Quat JsonValue::quaternion() const {
    const auto [x, y, z, w] = numbers<4>("a quaternion [x, y, z, w]");
    return {x, y, z, w};
}

std::vector<JsonValue> JsonValue::elements() const {
    expect(JsonKind::Array, "an array");
    std::vector<JsonValue> found;
    found.reserve(children().count());
    for (const JsonValue child : children()) found.push_back(child);
    return found;
}

std::vector<JsonValue> JsonValue::elements(std::size_t size, std::string_view form) const {
    expect_size(size, form);
    return elements();
}

JsonValue::Children JsonValue::members() const {
    expect(JsonKind::Object, "an object");
    return children();
}

void JsonValue::allow_keys(std::span<const std::string_view> keys) const {
    std::bitset<64> given;
    for (const JsonValue member : members()) {
        const std::string_view key = member.key();
        const std::size_t place = std::ranges::find(keys, key) - keys.begin();
        if (place == keys.size()) fail("unknown key " + in_quotes(key) + suggestion(key, keys));
        if (given.test(place)) fail("the key " + in_quotes(key) + " is given twice");
        given.set(place);
    }
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
    for (const JsonValue member : members()) {
        if (member.key() == key) return member;
    }
    return std::nullopt;
}

double JsonValue::number_or(std::string_view key, double otherwise) const {
    const std::optional<JsonValue> member = find(key);
    return member ? member->number() : otherwise;
}

bool JsonValue::is_true(std::string_view key) const {
    const std::optional<JsonValue> member = find(key);
    return member && member->boolean();
}

std::vector<JsonValue> JsonValue::elements_of(std::string_view key) const {
    const std::optional<JsonValue> member = find(key);
    return member ? member->elements() : std::vector<JsonValue>();
}

JsonValue JsonValue::at(std::string_view key) const {
    const std::optional<JsonValue> member = find(key);
    if (!member) fail("the key " + in_quotes(key) + " is missing");
    return *member;
}

JsonValue::Children JsonValue::children() const {
    return Children(*this);
}

std::size_t JsonValue::Children::count() const {
    std::size_t found = 0;
    for (Children rest = *this; !rest.empty(); ++rest) ++found;
    return found;
}

// Walks down from the root. That is slow, but only messages need a path, so values need not store one.
std::string JsonValue::location() const {
    std::string path;
    for (JsonValue parent(*document_); parent.index_ != index_;) {
        JsonValue child = parent.first_child();
        std::size_t position = 0;
        for (; child.next().index_ <= index_; child = child.next()) ++position;
        if (parent.kind() == JsonKind::Array) {
            path += '[' + std::to_string(position) + ']';
        } else {
            path += (path.empty() ? "" : ".") + child.key();
        }
        parent = child;
    }
    return path;
}

std::string JsonValue::description() const {
    std::array<char, 32> digits{};
    switch (kind()) {
        case JsonKind::Null: return "null";
        case JsonKind::Boolean: return node().boolean ? "true" : "false";
        case JsonKind::Number:
            return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), node().number).ptr};
        case JsonKind::String: return "the string " + in_quotes(string());
        case JsonKind::Array: return "an array of " + std::to_string(children().count());
        case JsonKind::Object: break;
    }
    return "an object";
}

std::size_t JsonValue::index_among(std::string_view what, std::span<const std::string_view> names) const {
    const std::string_view name = string();
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) fail("unknown " + std::string(what) + ' ' + in_quotes(name) + suggestion(name, names));
    return found - names.begin();
}

void JsonValue::expect_size(std::size_t size, std::string_view form) const {
    expect(JsonKind::Array, form);
    const std::size_t found = children().count();
    if (found == size) return;
    const bool may_have_commas = found > size && found <= 2 * size && first_child().kind() == JsonKind::Number;
    fail("expected " + std::string(form) + ", found " + description() + (may_have_commas ? kDecimalHint : ""));
}

}  // namespace cairn
