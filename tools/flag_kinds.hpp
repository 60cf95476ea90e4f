// The kinds of value that a flag can take.
#pragma once

#include <CLI/CLI.hpp>
#include <cairn/messages.hpp>
#include <cairn/number_parsing.hpp>
#include <span>
#include <vector>

#include "command_line.hpp"

namespace cairn::tool {

/// Takes plain decimal digits only. CLI11's own conversion would read "010" as octal.
template <class Target, class Count>
CLI::Option* add_count(CLI::App& command, const std::string& flag, Target& target, std::type_identity_t<Count> least,
                       Count most, const std::string& help) {
    const auto store = [=, &target](const std::string& text) {
        const std::optional<Count> count = parse_integer<Count>(text);
        if (!count || *count < least || *count > most) {
            throw CLI::ValidationError(flag, "expected a whole number from " + std::to_string(least) + " to " +
                                                 std::to_string(most) + ", found \"" + text + '"');
        }
        target = *count;
    };
    return command.add_option_function<std::string>(flag, store, help)->type_name("N");
}

/// A number from 0 to a million.
template <class Target>
CLI::Option* add_amount(CLI::App& command, const std::string& flag, Target& target, const std::string& help) {
    const auto store = [=, &target](const std::string& text) {
        const std::optional<double> amount = parse_number(text);
        if (!amount || *amount < 0 || *amount > 1e6) {
            throw CLI::ValidationError(flag, "expected a number from 0 to 1e6, found \"" + text + '"');
        }
        target = *amount;
    };
    return command.add_option_function<std::string>(flag, store, help)->type_name("NUMBER");
}

template <class Enum>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Enum& target, const std::vector<Enum>& choices,
                        const std::string& help) {
    std::string names;
    for (const Enum choice : choices) names += (names.empty() ? "" : "|") + name_of(choice);
    const auto store = [=, &target](const std::string& text) {
        const auto found = std::ranges::find(choices, text, [](Enum choice) { return name_of(choice); });
        if (found == choices.end()) throw CLI::ValidationError(flag, "expected " + names + ", found \"" + text + '"');
        target = *found;
    };
    return command.add_option_function<std::string>(flag, store, help)->type_name(names);
}

/// Refuses a path that starts with '-'. It is most likely the next flag, taken as the value because that was left out.
inline const std::string& checked_path(const std::string& flag, const std::string& path) {
    if (!path.starts_with('-')) return path;
    throw CLI::ValidationError(
        flag, "expected a path, found " + in_quotes(path) + "; if that is its name, write " + in_quotes("./" + path));
}

inline void add_file(CLI::App& command, const std::string& flag, std::optional<std::string>& target,
                     const std::string& help) {
    const auto store = [flag, &target](const std::string& path) { target = checked_path(flag, path); };
    command.add_option_function<std::string>(flag, store, help)->type_name("FILE");
}

/// A flag that takes a comma-separated list of `names`. It calls `choose` with the index of each one given.
inline void add_names(CLI::App& command, const std::string& flag, std::span<const char* const> names,
                      const std::function<void(int)>& choose, const std::string& help) {
    std::string list;
    for (const char* name : names) list += (list.empty() ? "" : "|") + std::string(name);
    const auto store = [=](const std::string& text) {
        for (const std::string& name : CLI::detail::split(text, ',')) {
            const auto found = std::find(names.begin(), names.end(), name);
            if (found == names.end())
                throw CLI::ValidationError(flag, "expected " + list + ", found " + in_quotes(name));
            choose(static_cast<int>(found - names.begin()));
        }
    };
    command.add_option_function<std::string>(flag, store, help + ": " + list)->type_name("NAME");
}

}  // namespace cairn::tool
