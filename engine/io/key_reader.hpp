// Reads a value of a scene file into the type that the API has for it.
#pragma once

#include "io/json_value.hpp"
#include "io/scene_keys.hpp"

namespace cairn {

void read_value(JsonValue value, bool& target);
void read_value(JsonValue value, int& target);
/// The index of a material. null stands for kHole.
void read_value(JsonValue value, std::uint8_t& target);
void read_value(JsonValue value, std::uint32_t& target);
void read_value(JsonValue value, std::uint64_t& target);
void read_value(JsonValue value, double& target);
void read_value(JsonValue value, std::string& target);
void read_value(JsonValue value, Vec3& target);
void read_value(JsonValue value, AffineTerms& target);
void read_value(JsonValue value, Quat& target);
void read_value(JsonValue value, Motion& target);
void read_value(JsonValue value, Combine& target);
void read_value(JsonValue value, Limits& target);
void read_value(JsonValue value, Motor& target);
void read_value(JsonValue value, std::array<std::uint32_t, 3>& triangle);
void read_value(JsonValue value, std::array<std::optional<Freedom>, 3>& axes);

/// An object that has the keys of T and no others.
template <class T>
void read_value(JsonValue value, T& target);

template <class T>
void read_value(JsonValue value, std::optional<T>& target) {
    T found{};
    read_value(value, found);
    target = found;
}

template <class T>
void read_value(JsonValue value, std::vector<T>& target) {
    const std::vector<JsonValue> list = value.elements();
    target.resize(list.size());
    for (std::size_t index = 0; index < list.size(); ++index) read_value(list[index], target[index]);
}

template <class T>
void read_member(JsonValue value, T& member) {
    if constexpr (std::is_same_v<T, double>) {
        // JSON has no infinity. A bound that is infinite by default may be null.
        if (value.kind() == JsonKind::Null && (member == kUnlimited || member == -kUnlimited)) return;
    }
    read_value(value, member);
}

/// Reads the object's members that kKeys<T> lists, and ignores any others.
template <class T>
void read_keys(JsonValue object, T& target) {
    for_each_key<T>([&](const auto& key) {
        if (key.need == Need::Required) read_member(object.at(key.name), target.*key.member);
    });
    // One pass over the members is quicker than a search for each optional key, since most of those are absent.
    for (const JsonValue value : object.members()) {
        for_each_key<T>([&, name = std::string_view(value.key())](const auto& key) {
            if (key.need == Need::Optional && key.name == name) read_member(value, target.*key.member);
        });
    }
}

template <class T>
void read_value(JsonValue value, T& target) {
    value.allow_keys(kKeyNames<T>);
    read_keys(value, target);
}

/// The names of the keys of all the Parts, after those in `own`. It is for an object that mixes them, as a body has the
/// keys of BodyDef and of Material.
template <class... Parts>
std::vector<std::string_view> keys_of(std::vector<std::string_view> own) {
    (std::ranges::copy(kKeyNames<Parts>, std::back_inserter(own)), ...);
    return own;
}

/// A variant that holds its alternative number `index`, default-constructed.
template <class Variant, std::size_t Index = 0>
Variant alternative(std::size_t index) {
    if constexpr (Index + 1 < std::variant_size_v<Variant>) {
        if (index != Index) return alternative<Variant, Index + 1>(index);
    }
    return Variant(std::in_place_index<Index>);
}

}  // namespace cairn
