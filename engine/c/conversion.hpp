// Copies values between C and C++, by the tables of members.hpp.
//
// A caller that was built with an older header has shorter structs. Those that it passes in are laid over the defaults,
// and those that it gets are cut to its size. So a struct that can grow is never held by value in another.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "allocation.hpp"
#include "errors.hpp"
#include "members.hpp"

namespace cairn::c {

template <class C>
concept Growable = requires(C c) {
    c.struct_size;
};

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

/// From C++ to C.
class Writer {
public:
    /// With no allocation, pointers are left null.
    explicit Writer(Allocation* allocation = nullptr) : allocation_(allocation) {}

    template <class C, class Cpp>
    void write(C& c, const Cpp& cpp) {
        if constexpr (Growable<C>) c.struct_size = sizeof(C);
        if constexpr (std::is_array_v<C>) {
            static_assert(std::extent_v<C> == std::tuple_size_v<Cpp>);
            for (std::size_t i = 0; i < cpp.size(); ++i) write(c[i], cpp[i]);
        } else if constexpr (std::is_enum_v<Cpp>) {
            for (const auto& [c_value, value] : Values<Cpp>::kPairs)
                if (value == cpp) c = c_value;
        } else if constexpr (std::is_same_v<C, Cpp>) {
            c = cpp;
        } else if constexpr (std::is_pointer_v<C>) {
            if (allocation_ != nullptr) point(c, cpp);
        } else if constexpr (std::is_same_v<Cpp, Geometry>) {
            c.type = cairn_geometry_type(cpp.index());
            std::visit([&](const auto& geometry) { this->write(c, geometry); }, cpp);
        } else {
            Members<Cpp>::each(*this, c, cpp);
        }
    }

    void member(const char* /*name*/, auto& c, const auto& cpp) { write(c, cpp); }
    void not_null(const char* /*name*/, auto& c, const auto& cpp) { write(c, cpp); }

    template <class Cpp>
    void flagged(const char* /*name*/, bool& is_set, auto& c, const std::optional<Cpp>& cpp) {
        is_set = cpp.has_value();
        write(c, cpp.value_or(Cpp{}));
    }

    template <class C>
    void list(const char* /*name*/, const C*& c, std::size_t& count, const auto& cpp) {
        if (allocation_ == nullptr || cpp.empty()) return;
        C* const items = allocation_->add<C>(cpp.size());
        for (std::size_t i = 0; i < cpp.size(); ++i) write(items[i], cpp[i]);
        c = items;
        count = cpp.size();
    }

    void list_or_default(const char* name, auto& c, std::size_t& count, const auto& cpp) { list(name, c, count, cpp); }

    void array(auto& c, std::size_t& count, const auto& cpp) {
        count = std::min(cpp.size(), std::size(c));
        for (std::size_t i = 0; i < count; ++i) write(c[i], cpp[i]);
    }

private:
    template <class C, class Cpp>
    void point(const C*& c, const Cpp& cpp) {
        if constexpr (kIsOptional<Cpp>) {
            if (cpp) point(c, *cpp);
        } else if constexpr (std::is_same_v<Cpp, std::string>) {
            char* const text = allocation_->add<char>(cpp.size() + 1);
            cpp.copy(text, cpp.size());
            c = text;
        } else {
            C* const item = allocation_->add<C>(1);
            write(*item, cpp);
            c = item;
        }
    }

    Allocation* allocation_;
};

/// Its padding is zeros too.
template <class C, class Cpp>
C to_c(const Cpp& cpp, Allocation* allocation = nullptr) {
    C c;
    std::memset(&c, 0, sizeof c);  // NOLINT(bugprone-sizeof-expression): it may be a pointer
    Writer(allocation).write(c, cpp);
    return c;
}

/// The defaults of a C++ struct, in C's.
template <class Cpp>
typename Members<Cpp>::C defaults() {
    return to_c<typename Members<Cpp>::C>(Cpp{});
}

/// A box, with the defaults of the other types too.
template <>
cairn_geometry defaults<Geometry>();

/// Refuses a struct_size that no header up to the library's own can have given.
void check_struct_size(std::size_t size, std::size_t own_size);

/// The bytes from one item of a caller's array to the next. It must have an item.
template <class C>
std::size_t stride_of(const C* items) {
    if constexpr (Growable<C>) {
        std::size_t size = 0;
        std::memcpy(&size, items, sizeof size);
        check_struct_size(size, sizeof(C));
        return size;
    } else {
        return sizeof(C);  // NOLINT(bugprone-sizeof-expression): it may be a pointer
    }
}

/// An item of a caller's array, or its one struct, with the defaults for any members that its header lacked.
template <class Cpp, class C>
C completed(const C* items, std::size_t index = 0) {
    if constexpr (Growable<C>) {
        const std::size_t stride = stride_of(items);
        C c = defaults<Cpp>();
        std::memcpy(&c, reinterpret_cast<const std::byte*>(items) + index * stride, stride);
        if (c.struct_size != stride) refuse(".struct_size", "differs from the first item's; init every item");
        return c;
    } else {
        return items[index];
    }
}

/// From C to C++, into values that hold their defaults.
class Reader {
public:
    template <class C, class Cpp>
    void read(const C& c, Cpp& cpp) {
        if constexpr (std::is_array_v<C>) {
            for (std::size_t i = 0; i < cpp.size(); ++i) within_item(i, [&] { read(c[i], cpp[i]); });
        } else if constexpr (std::is_enum_v<Cpp>) {
            const auto& pairs = Values<Cpp>::kPairs;
            const auto* found = std::find_if(pairs, std::end(pairs), [&](auto pair) { return pair.first == c; });
            if (found == std::end(pairs)) refuse("", std::to_string(c) + " is not a " + Values<Cpp>::kName);
            cpp = found->second;
        } else if constexpr (std::is_same_v<C, Cpp>) {
            cpp = c;
        } else if constexpr (std::is_pointer_v<C> && kIsOptional<Cpp>) {
            if (c != nullptr) read(c, cpp.emplace());
        } else if constexpr (std::is_pointer_v<C>) {
            if (c != nullptr) read(completed<Cpp>(c), cpp);
        } else if constexpr (std::is_same_v<Cpp, Geometry>) {
            read_geometry(c, cpp);
        } else {
            Members<Cpp>::each(*this, c, cpp);
        }
    }

    void member(const char* name, const auto& c, auto& cpp) {
        within(name, [&] { read(c, cpp); });
    }

    void not_null(const char* name, const auto* c, auto& cpp) { member(name, &required(name, c), cpp); }

    void flagged(const char* name, bool is_set, const auto& c, auto& cpp) {
        if (is_set) member(name, c, cpp.emplace());
    }

    template <class Cpp>
    void list(const char* name, const auto* c, std::size_t count, std::vector<Cpp>& cpp) {
        required(name, c, count);
        cpp.resize(count);
        within(name, [&] {
            for (std::size_t i = 0; i < count; ++i) within_item(i, [&] { read(completed<Cpp>(c, i), cpp[i]); });
        });
    }

    void list_or_default(const char* name, const auto* c, std::size_t count, auto& cpp) {
        if (count != 0) list(name, c, count, cpp);
    }

private:
    void read_geometry(const cairn_geometry& c, Geometry& cpp);

    int nesting_ = 0;  ///< How many compounds are being read.
};

}  // namespace cairn::c
