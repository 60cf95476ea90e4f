// Values as bytes: numbers in little-endian order, and structs member by member. One `transfer` for each struct serves
// for both writing and reading.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cairn {

static_assert(std::endian::native == std::endian::little);

/// The name of a kind of record, and those of its members with spaces between them.
struct Layout {
    std::string_view record, members;
};

class Archive {
public:
    /// For writing.
    explicit Archive(std::vector<std::byte>& output) : output_(&output) {}
    /// For reading. A string or a span of bytes that is read points into the input.
    explicit Archive(std::span<const std::byte> input) : input_(input) {}

    [[nodiscard]] bool reads() const { return output_ == nullptr; }

    /// Writes or reads each value. It changes nothing when writing.
    template <class... T>
    void operator()(T&... values) {
        (pass(values), ...);
    }

    /// The same for the members of a record. Their names are stored before the first record of that kind, and a reader
    /// goes by those. It leaves alone a member that was not stored, and refuses a stored one that it does not know.
    template <class... T>
    void record(const Layout& layout, T&... members) {
        const StoredOrder& order = stored_order(layout, sizeof...(T));
        if (order.is_own) return (*this)(members...);
        for ([[maybe_unused]] const std::size_t stored : order.members) {
            [[maybe_unused]] std::size_t each = 0;
            ((each++ == stored ? pass(members) : void()), ...);
        }
    }

    /// The same for an enum whose values run from 0 to `last`. A reader refuses any other as a later version's.
    template <class Enum>
    void choice(std::string_view name, Enum& value, Enum last) {
        auto number = static_cast<std::make_unsigned_t<Enum>>(value);
        pass(number);
        if (!reads()) return;
        if (number > static_cast<decltype(number)>(last)) refuse_unknown("kind of " + std::string(name));
        value = static_cast<Enum>(number);
    }

    /// For reading version 1, which stored no member names: uses these layouts instead. They must outlive the archive.
    void assume(std::span<const Layout> layouts) { assumed_ = layouts; }

    /// Writes `count`, or reads a list's length. A length above the count of bytes that are left is refused.
    std::size_t length(std::size_t count);

    /// Writes or reads a number in as few bytes as it needs: seven bits to each, from the lowest, with the top bit set
    /// in all but the last (LEB128).
    void compact(std::uint32_t& number);
    /// The same, with the sign in the lowest bit: 0, −1, 1 and −2 are stored as 0, 1, 2 and 3.
    void compact(std::int32_t& number);

    /// The next bytes of the input.
    std::span<const std::byte> take(std::size_t count);
    [[nodiscard]] std::span<const std::byte> rest() const { return input_; }
    [[nodiscard]] bool is_at_end() const { return input_.empty(); }

    /// Refuses the snapshot unless the condition holds.
    static void require(bool condition);
    /// Refuses the snapshot for holding something that only a later version knows.
    [[noreturn]] static void refuse_unknown(const std::string& what);

private:
    static constexpr int kDeepest = 64;

    // For each stored member of a record, its place among the reader's own.
    struct StoredOrder {
        bool is_own = false;
        std::vector<std::size_t> members;
    };

    const StoredOrder& stored_order(const Layout& layout, std::size_t members);

    void put(std::span<const std::byte> bytes);

    void pass(std::string_view& text);
    void pass(std::span<const std::byte>& bytes);

    template <class T>
    void pass(T& value) {
        if constexpr (std::is_arithmetic_v<T>) {
            if (!reads()) return put(std::as_bytes(std::span(&value, 1)));
            const std::span<const std::byte> bytes = take(sizeof value);
            if (std::is_same_v<T, bool>) require(bytes[0] <= std::byte{1});
            std::memcpy(&value, bytes.data(), sizeof value);
        } else {
            transfer(*this, value);
        }
    }

    template <class T, std::size_t kSize>
    void pass(std::array<T, kSize>& values) {
        for (std::size_t i = 0; i < kSize; ++i) pass(values[i]);
    }

    template <class T>
    void pass(std::vector<T>& values) {
        require(++depth_ < kDeepest);
        const std::size_t count = length(values.size());
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t left = input_.size();
            pass(reads() ? values.emplace_back() : values[i]);
            // Items that took no bytes would let a small input fill any amount of memory.
            require(!reads() || input_.size() < left);
        }
        --depth_;
    }

    template <class T>
    void pass(std::optional<T>& value) {
        bool present = value.has_value();
        pass(present);
        if (present) pass(value ? *value : value.emplace());
    }

    template <class... T>
    void pass(std::variant<T...>& value) {
        auto index = static_cast<std::uint8_t>(value.index());
        pass(index);
        if (index >= sizeof...(T)) refuse_unknown("kind of value");
        std::uint8_t each = 0;
        if (reads()) ((each++ == index ? void(value = T{}) : void()), ...);
        std::visit([&](auto& typed) { pass(typed); }, value);
    }

    std::vector<std::byte>* output_ = nullptr;
    std::span<const std::byte> input_;
    std::span<const Layout> assumed_;
    std::map<std::string_view, StoredOrder> orders_;  // by the kind of record
    int depth_ = 0;
};

}  // namespace cairn
