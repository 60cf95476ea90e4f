#include <algorithm>
#include <cairn/messages.hpp>
#include <vector>

namespace cairn {
namespace {

/// Longer names are neither shown in full nor compared, since a comparison takes the square of the length.
constexpr std::size_t kLongestName = 64;
constexpr std::size_t kLongestList = 16;

char lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// How many insertions, deletions, changes and swaps of neighbours turn one into the other, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto same = [&](std::size_t i, std::size_t j) { return lower_case(a[i - 1]) == lower_case(b[j - 1]); };
    std::vector<std::size_t> table((a.size() + 1) * (b.size() + 1));
    const auto cost = [&](std::size_t i, std::size_t j) -> std::size_t& { return table[i * (b.size() + 1) + j]; };
    for (std::size_t i = 0; i <= a.size(); ++i) cost(i, 0) = i;
    for (std::size_t j = 0; j <= b.size(); ++j) cost(0, j) = j;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        for (std::size_t j = 1; j <= b.size(); ++j) {
            cost(i, j) = std::min({cost(i - 1, j) + 1, cost(i, j - 1) + 1, cost(i - 1, j - 1) + (same(i, j) ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j);
            if (swapped) cost(i, j) = std::min(cost(i, j), cost(i - 2, j - 2) + 1);
        }
    }
    return table.back();
}

}  // namespace

std::string printable(std::string_view text) {
    constexpr std::string_view kNamed = "\b\f\n\r\t", kDigits = "0123456789abcdef";
    std::string shown;
    for (const char letter : text) {
        if (const std::size_t named = kNamed.find(letter); named != std::string_view::npos) {
            shown += {'\\', "bfnrt"[named]};
        } else if (const auto code = static_cast<unsigned char>(letter); code < ' ' || code == 0x7F) {
            shown += {'\\', 'u', '0', '0', kDigits[code / 16], kDigits[code % 16]};
        } else {
            shown += letter;
        }
    }
    return shown;
}

std::string in_quotes(std::string_view name) {
    if (name.size() <= kLongestName) return '"' + printable(name) + '"';
    std::size_t end = kLongestName;
    while (end > 0 && (name[end] & 0xC0) == 0x80) --end;  // Back to the start of a character of UTF-8.
    return '"' + printable(name.substr(0, end)) + "...\"";
}

std::string suggestion(std::string_view name, std::span<const std::string_view> known) {
    std::string_view closest;
    std::size_t least = name.size() / 3 + 1;
    for (const std::string_view candidate : known) {
        if (std::max(name.size(), candidate.size()) > kLongestName) continue;
        if (const std::size_t distance = edit_distance(name, candidate); distance < least) {
            least = distance;
            closest = candidate;
        }
    }
    if (!closest.empty()) return "; did you mean " + in_quotes(closest) + '?';
    if (known.size() > kLongestList) return {};

    std::string list;
    for (const std::string_view candidate : known) {
        list += list.empty() ? "; the choices are " : ", ";
        list += in_quotes(candidate);
    }
    return list;
}

}  // namespace cairn
