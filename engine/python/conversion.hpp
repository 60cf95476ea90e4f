// Converts values to and from Python. nanobind's own error for a wrong argument only lists signatures, so these
// conversions take its place, and name the member that is wrong.
#pragma once

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include <map>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "records.hpp"

namespace cairn::python {

/// Where a value lies within an argument, such as BodyDef.inertia.moments[2]. It is spelt out only for an error.
struct Place {
    const Place* outer = nullptr;
    std::string_view member{};  // or empty, for an item of a list
    std::size_t item = 0;

    [[nodiscard]] std::string text() const;
    /// Raises TypeError.
    [[noreturn]] void refuse(nb::handle given, const std::string& expected) const;
};

/// A class of cairn/_values/, with the names of its members. It lives as long as the process.
struct ValueClass {
    ValueClass(const char* name, std::string_view member_names);

    nb::handle type;
    std::vector<std::string_view> members;
    std::vector<nb::handle> keys;  // the same, as Python's strings
};

template <IsRecord T>
const ValueClass& class_of() {
    static const ValueClass python(Record<T>::kName.text, Record<T>::kMembers);
    return python;
}

/// "a, b" as {"a", "b"}.
[[nodiscard]] std::vector<std::string_view> split_names(std::string_view names);
/// The items of a sequence or an array, of which there must be `count` if that is given.
[[nodiscard]] nb::list items_of(nb::handle given, const Place& place, std::optional<std::size_t> count = {});
/// A callable that may be copied and destroyed without the GIL.
[[nodiscard]] std::shared_ptr<nb::object> shared_callable(nb::handle given, const Place& place);

using nb::detail::const_name;

inline constexpr auto kValuesModule = const_name("cairn._values.");

/// Each has the type's name for stubs, read(given, place) and write(value).
template <class T>
struct Convert {
    static constexpr auto kName = nb::detail::make_caster<T>::Name;

    static T read(nb::handle given, const Place& place) {
        T value{};
        if (nb::try_cast(given, value)) return value;
        if constexpr (std::is_same_v<T, bool>) {
            if (nb::hasattr(given, "dtype") && nb::try_cast(given.attr("item")(), value)) return value;
            place.refuse(given, "True or False");
        } else if constexpr (std::is_integral_v<T>) {
            place.refuse(given, "a whole number from " + std::to_string(std::numeric_limits<T>::min()) + " to " +
                                    std::to_string(std::numeric_limits<T>::max()));
        } else {
            place.refuse(given, std::is_floating_point_v<T> ? "a number" : "a string");
        }
    }

    static nb::object write(const T& value) { return nb::cast(value); }
};

template <class T>
nb::object to_python(const T& value) {
    return Convert<T>::write(value);
}

template <>
struct Convert<Vec3> {
    static constexpr auto kName = nb::detail::io_name("cairn._values.VectorLike", "cairn._values.Vec3");
    static Vec3 read(nb::handle given, const Place& place);
    static nb::object write(const Vec3& v);
};

template <>
struct Convert<Quat> {
    static constexpr auto kName = nb::detail::io_name("cairn._values.VectorLike", "cairn._values.Quat");
    static Quat read(nb::handle given, const Place& place);
    static nb::object write(const Quat& q);
};

template <class T>
requires std::is_enum_v<T>
struct Convert<T> {
    static constexpr auto kName = kValuesModule + Choices<T>::kName;

    static T read(nb::handle given, const Place& place) {
        const std::string_view text = nb::isinstance<nb::str>(given) ? nb::borrow<nb::str>(given).c_str() : "";
        std::string names;
        for (const auto& [name, value] : Choices<T>::kValues) {
            if (name == text) return value;
            names.append(names.empty() ? "one of '" : ", '").append(name).append("'");
        }
        if (text.empty()) place.refuse(given, names);
        throw Error(Error::Kind::BadInput,
                    place.text() + ": must be " + names + ", but is '" + std::string(text) + "'");
    }

    static nb::object write(T value) {
        for (const auto& [name, each] : Choices<T>::kValues) {
            if (each == value) return nb::str(name.data(), name.size());
        }
        return nb::none();
    }
};

template <class T>
inline constexpr bool kIsHandle = false;
template <class Tag>
inline constexpr bool kIsHandle<Handle<Tag>> = true;

/// A default handle is None. Python has no part in a member that is a pointer.
template <IsRecord T>
struct Convert<T> {
    static constexpr auto kName = kValuesModule + Record<T>::kName;

    static T read(nb::handle given, const Place& place) {
        T record{};
        if (kIsHandle<T> && given.is_none()) return record;
        const ValueClass& python = class_of<T>();
        if (!nb::isinstance(given, python.type)) place.refuse(given, std::string("a cairn.") + Record<T>::kName.text);
        const Place top{nullptr, Record<T>::kName.text};
        const Place* const outer = place.outer == nullptr && place.member.empty() ? &top : &place;
        std::size_t next = 0;
        Record<T>::for_each_member(record, [&]<class Member>(Member& member) {
            const std::size_t k = next++;
            if constexpr (!std::is_pointer_v<Member>)
                member = Convert<Member>::read(nb::getattr(given, python.keys[k]), {outer, python.members[k]});
        });
        return record;
    }

    static nb::object write(const T& record) {
        if constexpr (kIsHandle<T>) {
            if (!record) return nb::none();
        }
        const ValueClass& python = class_of<T>();
        const nb::dict members;
        std::size_t next = 0;
        Record<T>::for_each_member(record,
                                   [&](const auto& member) { members[python.keys[next++]] = to_python(member); });
        return python.type(**members);
    }
};

template <class T>
struct Convert<std::optional<T>> {
    static constexpr auto kName = nb::detail::optional_name(Convert<T>::kName);

    static std::optional<T> read(nb::handle given, const Place& place) {
        return given.is_none() ? std::nullopt : std::optional(Convert<T>::read(given, place));
    }

    static nb::object write(const std::optional<T>& value) { return value ? to_python(*value) : nb::none(); }
};

template <class T>
struct Convert<std::vector<T>> {
    static constexpr auto kName =
        nb::detail::io_name("collections.abc.Sequence", "list") + const_name("[") + Convert<T>::kName + const_name("]");

    static std::vector<T> read(nb::handle given, const Place& place) {
        std::vector<T> values;
        for (const nb::handle item : items_of(given, place))
            values.push_back(Convert<T>::read(item, {&place, {}, values.size()}));
        return values;
    }

    static nb::list write(const std::vector<T>& values) {
        nb::list items;
        for (const T& value : values) items.append(to_python(value));
        return items;
    }
};

template <class T, std::size_t kSize>
struct Convert<std::array<T, kSize>> {
    static constexpr auto kName = const_name("collections.abc.Sequence[") + Convert<T>::kName + const_name("]");

    static std::array<T, kSize> read(nb::handle given, const Place& place) {
        const nb::list items = items_of(given, place, kSize);
        std::array<T, kSize> values{};
        for (std::size_t k = 0; k < kSize; ++k) values[k] = Convert<T>::read(items[k], {&place, {}, k});
        return values;
    }

    static nb::object write(const std::array<T, kSize>& values) {
        return std::apply([](const auto&... each) { return nb::make_tuple(to_python(each)...); }, values);
    }
};

template <class T>
struct Convert<std::map<std::string, T>> {
    static constexpr auto kName = const_name("dict[str, ") + Convert<T>::kName + const_name("]");

    static std::map<std::string, T> read(nb::handle given, const Place& place) {
        if (!nb::hasattr(given, "keys")) place.refuse(given, "a dict");
        std::map<std::string, T> values;
        for (const nb::handle key : given) {
            const std::string name = Convert<std::string>::read(key, place);
            values[name] = Convert<T>::read(given[key], {&place, name});
        }
        return values;
    }

    static nb::dict write(const std::map<std::string, T>& values) {
        nb::dict items;
        for (const auto& [name, value] : values) items[name.c_str()] = to_python(value);
        return items;
    }
};

template <class... T>
struct Convert<std::variant<T...>> {
    using Variant = std::variant<T...>;
    static constexpr bool kIsGeometry = std::is_same_v<Variant, Geometry>;
    static constexpr auto kName = kValuesModule + const_name<kIsGeometry>("Geometry", "JointDef");

    static Variant read(nb::handle given, const Place& place) {
        Variant value;
        const bool found =
            ((nb::isinstance(given, class_of<T>().type) && (value = Convert<T>::read(given, place), true)) || ...);
        if (!found)
            place.refuse(given, kIsGeometry ? "a geometry, such as cairn.Box" : "a joint, such as cairn.HingeJoint");
        return value;
    }

    static nb::object write(const Variant& value) {
        return std::visit([](const auto& each) { return to_python(each); }, value);
    }
};

/// A filter's `accept`.
template <>
struct Convert<std::function<bool(BodyId)>> {
    static std::function<bool(BodyId)> read(nb::handle given, const Place& place);
};

/// A world's `log`.
template <>
struct Convert<std::function<void(LogLevel, std::string_view)>> {
    static std::function<void(LogLevel, std::string_view)> read(nb::handle given, const Place& place);
};

/// An address and a count of bytes, which cairn/_arrays.py has checked.
using AddressAndBytes = std::array<std::uintptr_t, 2>;

template <class T>
struct Convert<DeviceSpan<T>> {
    static constexpr auto kName = const_name("tuple[int, int]");

    static DeviceSpan<T> read(nb::handle given, const Place& place) {
        const auto [address, bytes] = Convert<AddressAndBytes>::read(given, place);
        return {reinterpret_cast<T*>(address), bytes / sizeof(T)};  // NOLINT(performance-no-int-to-ptr)
    }
};

template <class T>
inline constexpr bool kIsConverted = IsRecord<T> || std::is_same_v<T, Vec3> || std::is_same_v<T, Quat>;
template <class T>
inline constexpr bool kIsConverted<std::optional<T>> = true;
template <class T>
inline constexpr bool kIsConverted<std::vector<T>> = true;
template <class T>
inline constexpr bool kIsConverted<std::map<std::string, T>> = true;
template <class... T>
inline constexpr bool kIsConverted<std::variant<T...>> = true;
template <class T>
inline constexpr bool kIsConverted<DeviceSpan<T>> = true;

/// A nanobind caster that accepts anything, and converts it only as the function is called, where it may throw.
template <class T>
struct Caster {
    // NOLINTBEGIN(readability-identifier-naming): these names are nanobind's.
    using Value = T;
    template <class>
    using Cast = T;
    static constexpr auto Name = Convert<T>::kName;
    // NOLINTEND(readability-identifier-naming)

    nb::handle given;

    template <class>
    static constexpr bool can_cast() {
        return true;
    }

    bool from_python(nb::handle source, std::uint32_t /*flags*/, nb::detail::cleanup_list* /*cleanup*/) noexcept {
        given = source;
        return true;
    }

    explicit operator T() const { return Convert<T>::read(given, {}); }

    static nb::handle from_cpp(const T& value, nb::rv_policy /*policy*/,
                               nb::detail::cleanup_list* /*cleanup*/) noexcept {
        try {
            return to_python(value).release();
        } catch (nb::python_error& error) {
            error.restore();
        } catch (...) {
            PyErr_NoMemory();
        }
        return {};
    }
};

}  // namespace cairn::python

namespace nanobind::detail {

template <class T>
struct type_caster<T, enable_if_t<cairn::python::kIsConverted<T>>> : cairn::python::Caster<T> {};

template <>
struct type_caster<cairn::Axis> : cairn::python::Caster<cairn::Axis> {};
template <>
struct type_caster<cairn::DeviceKind> : cairn::python::Caster<cairn::DeviceKind> {};
template <>
struct type_caster<cairn::Precision> : cairn::python::Caster<cairn::Precision> {};

}  // namespace nanobind::detail
