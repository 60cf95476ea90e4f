#pragma once

#include <cairn/vec3.hpp>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/warnings.hpp"

namespace cairn {

/// An element, in UTF-8. Reading it as what it is not throws an error that names its line.
struct XmlElement {
    const std::string* file = nullptr;
    std::size_t line = 0;
    std::string name{};
    std::vector<std::pair<std::string, std::string>> attributes{};
    std::vector<XmlElement> children{};
    bool has_text = false;

    /// Throws "file: line 12: <box>: cause".
    [[noreturn]] void fail(const std::string& cause) const;

    /// The first child of that name, or null.
    [[nodiscard]] const XmlElement* find(std::string_view child) const;
    [[nodiscard]] const XmlElement& at(std::string_view child) const;

    /// Null if it is not there.
    [[nodiscard]] const std::string* attribute(std::string_view key) const;
    /// Refuses a macro that was not expanded.
    [[nodiscard]] const std::string& text(std::string_view key) const;
    /// Required unless it has a default.
    [[nodiscard]] double number(std::string_view key, std::optional<double> otherwise = {}) const;
    /// As a number that is 0 by default, but may be "inf" or "-inf".
    [[nodiscard]] double bound(std::string_view key) const;
    [[nodiscard]] Vec3 vector(std::string_view key, std::optional<Vec3> otherwise = {}) const;
    [[nodiscard]] std::vector<double> numbers(std::string_view key) const;

    using Names = std::initializer_list<std::string_view>;
    /// Warns of text, of every other attribute and child, and of a second child among those wanted `once`.
    void expect_only(Warnings& warnings, Names keys, Names once = {}, Names any_number = {}) const;
};

/// The root. `file` is the name to use in messages, and must outlive the elements.
XmlElement parse_xml(std::string text, const std::string& file);

}  // namespace cairn
