#include "io/urdf/xml.hpp"

#include <algorithm>

#include "io/input_file.hpp"
#include "io/spelling.hpp"
#include "io/words.hpp"

namespace cairn {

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
    return *found;
}

std::vector<double> XmlElement::numbers(std::string_view key) const {
    std::string_view rest = text(key);
    if (rest.find("${") != std::string_view::npos)
        fail(std::string(key) + ": macros are not expanded; run `xacro` first");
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

Vec3 XmlElement::vector(std::string_view key, std::optional<Vec3> otherwise) const {
    if (otherwise && attribute(key) == nullptr) return *otherwise;
    const std::vector<double> found = numbers(key);
    if (found.size() != 3) fail(std::string(key) + ": expected three numbers, found " + in_quotes(text(key)));
    return {found[0], found[1], found[2]};
}

void XmlElement::expect_only(std::initializer_list<std::string_view> names, Warnings& warnings) const {
    const auto check = [&](const std::string& given, const std::string& shown, std::size_t at_line) {
        if (given.starts_with("xmlns") || std::ranges::find(names, given) != names.end()) return;
        const std::string hint = suggestion(given, names);
        warnings.add("line " + std::to_string(at_line),
                     shown + " in <" + name + "> is not read" + (hint.ends_with('?') ? hint : ""));
    };
    for (const auto& [key, value] : attributes) check(key, "the attribute " + in_quotes(key), line);
    for (const XmlElement& child : children) {
        if (child.name.starts_with("xacro:")) child.fail("macros are not expanded; run `xacro` first");
        check(child.name, '<' + child.name + '>', child.line);
    }
}

}  // namespace cairn
