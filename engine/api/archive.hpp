// Values as bytes: numbers in little-endian order, and structs member by member. One `transfer` for each struct serves
// for both writing and reading.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "checks/checks.hpp"

namespace cairn {

static_assert(std::endian::native == std::endian::little);

class Archive {
public:
    /// For writing.
    explicit Archive(std::vector<std::byte>& output) : output_(&output) {}
    /// For reading.
    explicit Archive(std::span<const std::byte> input) : input_(input) {}

    [[nodiscard]] bool reads() const { return output_ == nullptr; }
    /// What has not been read.
    [[nodiscard]] std::span<const std::byte> rest() const { return input_; }

    /// Changes nothing when writing.
    template <class... T>
    void operator()(T&... values) {
        (pass(values), ...);
    }

    /// The length of a list, each of whose items takes at least a byte.
    std::size_t length(std::size_t count) {
        std::uint64_t stored = count;
        pass(stored);
        require(!reads() || stored <= input_.size());
        return stored;
    }

    static void require(bool condition) {
        if (!condition) check::refuse("snapshot", "is not sound, though its checksum is right");
    }

private:
    static constexpr int kDeepest = 64;

    template <class T>
    void pass(T& value) {
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            if (!reads()) {
                const auto bytes = std::as_bytes(std::span(&value, 1));
                output_->insert(output_->end(), bytes.begin(), bytes.end());
                return;
            }
            require(input_.size() >= sizeof value && (!std::is_same_v<T, bool> || input_[0] <= std::byte{1}));
            std::memcpy(&value, input_.data(), sizeof value);
            input_ = input_.subspan(sizeof value);
        } else {
            transfer(*this, value);
        }
    }

    template <class T, std::size_t kSize>
    void pass(std::array<T, kSize>& values) {
        for (T& value : values) pass(value);
    }

    template <class T>
    void pass(std::vector<T>& values) {
        require(++depth_ < kDeepest);
        const std::size_t count = length(values.size());
        for (std::size_t i = 0; i < count; ++i) pass(reads() ? values.emplace_back() : values[i]);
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
        require(index < sizeof...(T));
        std::uint8_t each = 0;
        if (reads()) ((each++ == index ? void(value = T{}) : void()), ...);
        std::visit([&](auto& typed) { pass(typed); }, value);
    }

    std::vector<std::byte>* output_ = nullptr;
    std::span<const std::byte> input_;
    int depth_ = 0;
};

}  // namespace cairn
