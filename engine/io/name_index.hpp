#pragma once

#include <cairn/messages.hpp>
#include <unordered_map>

#include "io/json_value.hpp"

namespace cairn {

/// The "name" of a body's or a joint's entry, or empty if it has none. It points into the document.
inline std::string_view name_of(JsonValue entry) {
    const std::optional<JsonValue> name = entry.find("name");
    return name ? name->string() : std::string_view();
}

/// A scene file refers to a body or a joint by its index or by its name. This turns either into a checked index.
class NameIndex {
public:
    /// The arguments word the errors. `one` and `many` are such as "body" and "bodies", and `before_count` fits into
    /// "no body 7; the scene has 5".
    NameIndex(std::string one, std::string many, std::string before_count = "the scene has")
        : one_(std::move(one)), many_(std::move(many)), before_count_(std::move(before_count)) {}

    void reserve(std::size_t names) { by_name_.reserve(names); }

    /// Adds the next entry, whose name may be empty. The name's characters must outlive the index.
    void add(std::string_view name) {
        if (!name.empty()) by_name_.try_emplace(name, Named{.first = size_}).first->second.last = size_;
        ++size_;
    }

    [[nodiscard]] std::size_t find(JsonValue reference) const {
        if (reference.kind() == JsonKind::Number) return by_index(reference);
        if (reference.kind() == JsonKind::String) return by_name(reference);
        reference.fail_as_not("an index or a name");
    }

private:
    /// The first and the last entry with a name. If they differ, the name is ambiguous.
    struct Named {
        std::size_t first = 0, last = 0;
    };

    [[nodiscard]] std::size_t by_index(JsonValue reference) const {
        const auto index = static_cast<std::size_t>(reference.count());
        if (index < size_) return index;
        reference.fail("no " + one_ + ' ' + std::to_string(index) + "; " + before_count_ + ' ' + std::to_string(size_) +
                       ", numbered from 0");
    }

    [[nodiscard]] std::size_t by_name(JsonValue reference) const {
        const std::string_view name = reference.string();
        const auto found = by_name_.find(name);
        if (found == by_name_.end()) {
            reference.fail("no " + one_ + " named " + in_quotes(name) + suggestion(name, names()));
        }
        const auto [first, last] = found->second;
        if (first == last) return first;
        reference.fail(many_ + ' ' + std::to_string(first) + " and " + std::to_string(last) + " are both named " +
                       in_quotes(name) + "; rename one, or give an index");
    }

    [[nodiscard]] std::vector<std::string_view> names() const {
        std::vector<std::string_view> sorted;
        sorted.reserve(by_name_.size());
        for (const auto& [name, named] : by_name_) sorted.push_back(name);
        std::ranges::sort(sorted);
        return sorted;
    }

    std::string one_, many_, before_count_;
    std::size_t size_ = 0;
    std::unordered_map<std::string_view, Named> by_name_;
};

}  // namespace cairn
