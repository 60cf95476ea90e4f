#pragma once

#include <algorithm>
#include <array>
#include <cairn/error.hpp>
#include <cairn/vec3.hpp>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/json_document.hpp"

namespace cairn {

/// A reference to one value in a document, which must outlive it. Reading it as the wrong type throws a cairn::Error
/// that gives its location.
class JsonValue {
public:
    class Children;

    /// The root.
    explicit JsonValue(const JsonDocument& document) : document_(&document) {}

    /// Throws "file: bodies[12].shape: cause".
    [[noreturn]] void fail(const std::string& cause) const;
    /// Fails with "expected `form`, found ...".
    [[noreturn]] void fail_as_not(std::string_view form) const;

    [[nodiscard]] JsonKind kind() const { return node().kind; }
    /// Its key, if it is a member of an object.
    [[nodiscard]] const std::string& key() const { return document_->keys[node().key]; }
    /// The path to it from the root, such as "bodies[12].shape".
    [[nodiscard]] std::string location() const;
    /// A number that no other value in the document has.
    [[nodiscard]] std::uint32_t identity() const { return index_; }
    /// Bytes that are equal for two values of one document only if the values are.
    [[nodiscard]] std::string fingerprint() const;

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number() const;
    /// A whole number from 0 to INT_MAX.
    [[nodiscard]] int count() const;
    /// A whole number from 0 to `most`, which must be below 2^53.
    [[nodiscard]] std::uint64_t whole(std::uint64_t most) const;
    [[nodiscard]] std::string_view string() const;
    /// A string that names a file. Refuses control characters, which come from an unescaped backslash such as that in
    /// "parts\rock.stl".
    [[nodiscard]] std::string_view path() const;
    [[nodiscard]] Vec3 vector() const;
    [[nodiscard]] Quat quaternion() const;

    [[nodiscard]] std::vector<JsonValue> elements() const;
    /// Refuses an array of any other size. `form` shows what is wanted in the error, such as "[lower, upper]".
    [[nodiscard]] std::vector<JsonValue> elements(std::size_t size, std::string_view form) const;

    [[nodiscard]] Children members() const;
    /// Refuses an object that has a key not among these, or one of these twice. At most 64 keys may be listed.
    void allow_keys(std::span<const std::string_view> keys) const;
    void allow_keys(std::initializer_list<std::string_view> keys) const { allow_keys(std::span(keys)); }
    [[nodiscard]] std::optional<JsonValue> find(std::string_view key) const;
    /// These three read an optional member. If it is missing, they give `otherwise`, false and no elements.
    [[nodiscard]] double number_or(std::string_view key, double otherwise) const;
    [[nodiscard]] bool is_true(std::string_view key) const;
    [[nodiscard]] std::vector<JsonValue> elements_of(std::string_view key) const;
    /// A member that is required.
    [[nodiscard]] JsonValue at(std::string_view key) const;

    /// The index of this string in `names`; any other string is refused. `what` says what they are, such as "shape
    /// type".
    [[nodiscard]] std::size_t index_among(std::string_view what, std::span<const std::string_view> names) const;

    /// Calls `work`. If that throws an Error of kind BadInput, this value's location is put in front of the message.
    template <class Work>
    [[nodiscard]] auto with_location(const Work& work) const {
        try {
            return work();
        } catch (const Error& error) {
            if (error.kind() != Error::Kind::BadInput) throw;
            fail(error.what());
        }
    }

private:
    JsonValue(const JsonDocument& document, std::uint32_t index) : document_(&document), index_(index) {}

    [[nodiscard]] const JsonNode& node() const { return document_->nodes[index_]; }
    [[nodiscard]] JsonValue first_child() const { return {*document_, index_ + 1}; }
    [[nodiscard]] JsonValue next() const {
        return {*document_, kind() == JsonKind::Array || kind() == JsonKind::Object ? node().end : index_ + 1};
    }
    [[nodiscard]] Children children() const;
    template <std::size_t Size>
    [[nodiscard]] std::array<double, Size> numbers(std::string_view form) const;
    void expect_size(std::size_t size, std::string_view form) const;
    [[nodiscard]] std::string description() const;
    void expect(JsonKind wanted, std::string_view form) const {
        if (kind() != wanted) fail_as_not(form);
    }

    const JsonDocument* document_;
    std::uint32_t index_ = 0;
};

/// The contents of an array or an object, for a range-based `for`. It is its own iterator, and allocates nothing.
class JsonValue::Children {
public:
    explicit Children(JsonValue parent) : at_(parent.first_child()), end_(parent.node().end) {}

    [[nodiscard]] bool empty() const { return at_.index_ == end_; }
    [[nodiscard]] std::size_t count() const;

    [[nodiscard]] Children begin() const { return *this; }
    [[nodiscard]] static std::default_sentinel_t end() { return {}; }
    bool operator==(std::default_sentinel_t /*end*/) const { return empty(); }
    JsonValue operator*() const { return at_; }
    void operator++() { at_ = at_.next(); }

private:
    JsonValue at_;
    std::uint32_t end_;
};

}  // namespace cairn
