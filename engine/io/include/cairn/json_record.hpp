#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace cairn {

struct JsonDocument;

/// Reads the plain members of one JSON object, such as a line of `cairn batch --results` or of `cairn run --json`.
/// A member that is missing or of another type throws cairn::Error, naming the place, the key and the fault.
class JsonRecord {
public:
    /// 2^53 - 1, the largest whole number that every reader of JSON keeps exact.
    static constexpr std::uint64_t kLargestWhole = (std::uint64_t{1} << 53) - 1;

    /// `where` starts each message, such as "results.jsonl: line 3". Throws cairn::Error if the text is not JSON.
    JsonRecord(const std::string& text, const std::string& where);

    [[nodiscard]] bool boolean(std::string_view key) const;
    [[nodiscard]] double number(std::string_view key) const;
    /// A whole number from 0 to INT_MAX.
    [[nodiscard]] int count(std::string_view key) const;
    /// A whole number from 0 to kLargestWhole.
    [[nodiscard]] std::uint64_t whole(std::string_view key) const;
    /// It is valid for as long as the record lives.
    [[nodiscard]] std::string_view string(std::string_view key) const;
    /// The index in `names` of a string that must be one of them.
    [[nodiscard]] std::size_t choice(std::string_view key, std::span<const std::string_view> names) const;

    /// For a check of the caller's own: throws "where: key: expected `form`, found ...".
    [[noreturn]] void refuse(std::string_view key, std::string_view form) const;

private:
    std::shared_ptr<const JsonDocument> document_;
};

}  // namespace cairn
