#include "io/warnings.hpp"

#include <cairn/messages.hpp>

namespace cairn {
namespace {

constexpr std::size_t kMostNamed = 4;
constexpr std::size_t kMostCauses = 100;

}  // namespace

void Warnings::add(const std::string& subject, const std::string& cause) {
    if (entries_.size() == kMostCauses && !by_cause_.contains(cause)) {
        ++left_out_;
        return;
    }
    const auto [place, is_new] = by_cause_.try_emplace(cause, entries_.size());
    if (is_new) entries_.push_back({cause});
    Entry& entry = entries_[place->second];
    if (subject == entry.last_subject) return;
    entry.last_subject = subject;
    if (++entry.count <= kMostNamed) entry.subjects += (is_new ? "" : ", ") + subject;
}

bool Warnings::would_name(const std::string& cause) const {
    const auto place = by_cause_.find(cause);
    return place == by_cause_.end() ? entries_.size() < kMostCauses : entries_[place->second].count < kMostNamed;
}

std::vector<std::string> Warnings::lines() const {
    std::vector<std::string> found;
    found.reserve(entries_.size());
    for (const Entry& entry : entries_) {
        const std::string more =
            entry.count > kMostNamed ? " and " + std::to_string(entry.count - kMostNamed) + " more" : "";
        found.push_back(printable(file_ + ": " + entry.subjects + more + ": " + entry.cause));
    }
    if (left_out_ > 0) found.push_back(file_ + ": and " + std::to_string(left_out_) + " more warnings");
    return found;
}

}  // namespace cairn
