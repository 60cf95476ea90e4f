#include "io/urdf/xml.hpp"

#include <algorithm>
#include <cairn/input_file.hpp>
#include <cairn/messages.hpp>
#include <cmath>

#include "io/words.hpp"

namespace cairn {
namespace {

constexpr const char* kMacroFault = "macros are not expanded; run `xacro` first";

}  // namespace

void XmlElement::fail(const std::string& cause) const {
    refuse_file(*file + ": line " + std::to_string(line) + ": <" + name + '>', cause);
}

const XmlElement* XmlElement::find(std::string_view child) const {
    const auto found = std::ranges::find(children, child, &XmlElement::name);
    return found == children.end() ? nullptr : &*found;
}

const XmlElement& XmlElement::at(std::string_view child) const {
    const XmlElement* found = find(child);
    if (found == nullptr) fail("it needs a <" + std::string(child) + '>');
    return *found;
}

const std::string* XmlElement::attribute(std::string_view key) const {
    const auto found = std::ranges::find(attributes, key, &std::pair<std::string, std::string>::first);
    return found == attributes.end() ? nullptr : &found->second;
}

const std::string& XmlElement::text(std::string_view key) const {
    const std::string* found = attribute(key);
    if (found == nullptr) fail("the attribute " + in_quotes(key) + " is missing");
    if (found->find("${") != std::string::npos || found->find("$(") != std::string::npos)
        fail(std::string(key) + ": " + kMacroFault);
    return *found;
}

std::vector<double> XmlElement::numbers(std::string_view key) const {
    std::string_view rest = text(key);
    std::vector<double> found;
    for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
        // Some writers set numbers apart with a comma as well as a space.
        if (word.ends_with(',')) word.remove_suffix(1);
        const std::optional<double> value = number_in(word);
        if (!value) fail(std::string(key) + ": " + not_a_number(word));
        found.push_back(*value);
    }
    return found;
}

double XmlElement::number(std::string_view key, std::optional<double> otherwise) const {
    if (otherwise && attribute(key) == nullptr) return *otherwise;
    const std::vector<double> found = numbers(key);
    if (found.size() != 1) fail(std::string(key) + ": expected one number, found " + in_quotes(text(key)));
    return found[0];
}

double XmlElement::bound(std::string_view key) const {
    const std::string* given = attribute(key);
    const double value = given != nullptr ? number_or_infinity_in(trimmed(*given)).value_or(0) : 0;
    return std::isinf(value) ? value : number(key, 0);
}

Vec3 XmlElement::vector(std::string_view key, std::optional<Vec3> otherwise) const {
    if (otherwise && attribute(key) == nullptr) return *otherwise;
    const std::vector<double> found = numbers(key);
    if (found.size() != 3) fail(std::string(key) + ": expected three numbers, found " + in_quotes(text(key)));
    return {found[0], found[1], found[2]};
}

void XmlElement::expect_only(Warnings& warnings, Names keys, Names once, Names any_number) const {
    const auto has = [](Names names, std::string_view given) { return std::ranges::count(names, given) > 0; };
    const auto warn = [&](std::size_t at_line, const std::string& shown, const std::string& hint = "") {
        warnings.add("line " + std::to_string(at_line),
                     shown + " in <" + name + "> is not read" + (hint.ends_with('?') ? hint : ""));
    };
    if (has_text) warn(line, "the text");
    for (const auto& [key, value] : attributes) {
        if (!has(keys, key) && !key.starts_with("xmlns"))
            warn(line, "the attribute " + in_quotes(key), suggestion(key, keys));
    }
    std::vector<std::string_view> known(once);
    known.insert(known.end(), any_number);
    for (const XmlElement& child : children) {
        if (child.name.starts_with("xacro:")) child.fail(kMacroFault);
        if (has(once, child.name)) {
            if (find(child.name) != &child) warn(child.line, "a second <" + child.name + '>');
        } else if (!has(any_number, child.name)) {
            warn(child.line, '<' + child.name + '>', suggestion(child.name, known));
        }
    }
}

}  // namespace cairn
