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

    /// Throws "file: line 12: <box>: cause".
    [[noreturn]] void fail(const std::string& cause) const;

    /// The first child of that name, or null.
    [[nodiscard]] const XmlElement* find(std::string_view child) const;
    [[nodiscard]] const XmlElement& at(std::string_view child) const;

    /// Null if it is not there.
    [[nodiscard]] const std::string* attribute(std::string_view key) const;
    [[nodiscard]] const std::string& text(std::string_view key) const;
    /// Required unless it has a default.
    [[nodiscard]] double number(std::string_view key, std::optional<double> otherwise = {}) const;
    [[nodiscard]] Vec3 vector(std::string_view key, std::optional<Vec3> otherwise = {}) const;
    [[nodiscard]] std::vector<double> numbers(std::string_view key) const;

    /// Warns of each attribute and child that has another name.
    void expect_only(std::initializer_list<std::string_view> names, Warnings& warnings) const;
};

/// The root. `file` is the name to use in messages, and must outlive the elements.
XmlElement parse_xml(std::string text, const std::string& file);

}  // namespace cairn
