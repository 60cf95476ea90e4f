#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::tool {

/// Builds a JSON object on one line, with its members in the order in which they are added. A double reads back to the
/// same bits, or is null if it is not finite. Bytes that are not UTF-8 become U+FFFD.
class JsonObject {
public:
    /// The value is a bool, a number, a string, another object, or a vector of those.
    template <class Value>
    JsonObject& add(std::string_view key, const Value& value) {
        if (!members_.empty()) members_ += ',';
        put(key);
        members_ += ':';
        put(value);
        return *this;
    }

    [[nodiscard]] std::string text() const { return '{' + members_ + '}'; }

private:
    void put(double number);
    void put(std::string_view string);
    void put(const JsonObject& object) { members_ += object.text(); }

    template <std::integral Integer>
    void put(Integer value) {
        if constexpr (std::same_as<Integer, bool>) {
            members_ += value ? "true" : "false";
        } else {
            members_ += std::to_string(value);
        }
    }

    template <class Element>
    void put(const std::vector<Element>& elements) {
        members_ += '[';
        for (std::size_t index = 0; index < elements.size(); ++index) {
            if (index > 0) members_ += ',';
            put(elements[index]);
        }
        members_ += ']';
    }

    std::string members_;  ///< The text between the braces.
};

}  // namespace cairn::tool
