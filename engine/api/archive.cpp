#include "api/archive.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "checks/checks.hpp"

namespace cairn {
namespace {

std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find(' '), text.size());
        words.push_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return words;
}

}  // namespace

std::size_t Archive::length(std::size_t count) {
    std::uint64_t stored = count;
    pass(stored);
    require(!reads() || stored <= input_.size());
    return stored;
}

void Archive::compact(std::uint32_t& number) {
    constexpr unsigned kMore = 128;
    std::uint64_t passed = 0;
    for (int shift = 0;; shift += 7) {
        require(shift < 32);
        const std::uint32_t rest = number >> shift;
        auto byte = std::uint8_t(rest < kMore ? rest : rest | kMore);
        pass(byte);
        passed |= std::uint64_t{byte % kMore} << shift;
        if (byte < kMore) break;
    }
    require(std::in_range<std::uint32_t>(passed));
    number = std::uint32_t(passed);
}

void Archive::compact(std::int32_t& number) {
    std::uint32_t folded = number < 0 ? ~(2 * std::uint32_t(number)) : 2 * std::uint32_t(number);
    compact(folded);
    number = std::int32_t(folded % 2 == 1 ? ~(folded / 2) : folded / 2);
}

std::span<const std::byte> Archive::take(std::size_t count) {
    require(count <= input_.size());
    return std::exchange(input_, input_.subspan(count)).first(count);
}

void Archive::put(std::span<const std::byte> bytes) {
    output_->insert(output_->end(), bytes.begin(), bytes.end());
}

void Archive::require(bool condition) {
    if (!condition) check::refuse("snapshot", "is not sound, though its checksum is right");
}

void Archive::refuse_unknown(const std::string& what) {
    check::refuse("snapshot", "has a " + what + " that this Cairn does not know; upgrade it");
}

void Archive::pass(std::string_view& text) {
    const std::size_t size = length(text.size());
    if (!reads()) return put(std::as_bytes(std::span(text)));
    text = {reinterpret_cast<const char*>(take(size).data()), size};
    // It may be quoted in a message.
    require(std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }));
}

void Archive::pass(std::span<const std::byte>& bytes) {
    const std::size_t size = length(bytes.size());
    reads() ? void(bytes = take(size)) : put(bytes);
}

const Archive::StoredOrder& Archive::stored_order(const Layout& layout, std::size_t members) {
    const auto [entry, is_new] = orders_.try_emplace(layout.record);
    StoredOrder& order = entry->second;
    if (!is_new) return order;

    std::string_view stored = layout.members;
    const auto assumed = std::ranges::find(assumed_, layout.record, &Layout::record);
    assumed != assumed_.end() ? void(stored = assumed->members) : pass(stored);

    const std::vector<std::string_view> own = words_of(layout.members);
    require(own.size() == members);
    order.is_own = stored == layout.members;
    for (const std::string_view name : words_of(stored)) {
        const std::size_t member = std::ranges::find(own, name) - own.begin();
        if (member == members) refuse_unknown(std::string(layout.record) + " member \"" + std::string(name) + '"');
        require(std::ranges::count(order.members, member) == 0);
        order.members.push_back(member);
    }
    return order;
}

}  // namespace cairn
