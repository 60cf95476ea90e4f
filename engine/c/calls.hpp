// What the calls are made of: reading arguments, and giving results. A call that gives a result checks the place for it
// before it does any work, so one that is refused has changed nothing.
#pragma once

#include <memory>
#include <span>

#include "conversion.hpp"

struct cairn_world {
    std::unique_ptr<cairn::Scheduler> scheduler;  // first, so that it outlives the world
    cairn::World world;
};

namespace cairn::c {

// Arguments.

inline World& of(cairn_world* world) {
    return required("world", world).world;
}
inline const World& of(const cairn_world* world) {
    return required("world", world).world;
}

/// From a value, or from a pointer that may be null.
template <class Cpp>
Cpp read_or_default(const char* name, const auto& c) {
    Cpp cpp{};
    Reader().member(name, c, cpp);
    return cpp;
}

/// From a value, or from a pointer that must not be null.
template <class Cpp, class C>
Cpp read(const char* name, const C& c) {
    if constexpr (std::is_pointer_v<C>) required(name, c);
    return read_or_default<Cpp>(name, c);
}

template <class Cpp>
std::vector<Cpp> read_list(const char* name, const auto* items, std::size_t count) {
    std::vector<Cpp> list;
    Reader().list(name, items, count, list);
    return list;
}

inline ShapeId id(cairn_shape_id shape) {
    return read<ShapeId>("shape", shape);
}
inline BodyId id(cairn_body_id body) {
    return read<BodyId>("body", body);
}
inline JointId id(cairn_joint_id joint) {
    return read<JointId>("joint", joint);
}

/// A caller's array as one of a C++ type with the same layout, with no copy.
template <class Cpp, class C>
Cpp* in_place(const char* name, C* items, std::size_t count) {
    if (reinterpret_cast<std::uintptr_t>(items) % alignof(Cpp) != 0)
        refuse(name, "must be aligned to " + std::to_string(alignof(Cpp)) + " bytes");
    return reinterpret_cast<Cpp*>(required(name, items, count));
}

// These are shared in place, both ways.
static_assert(sizeof(cairn_render_pose) == sizeof(RenderPose) && sizeof(cairn_packed_ray) == sizeof(PackedRay) &&
              sizeof(cairn_packed_hit) == sizeof(PackedHit));

// Results.

/// A caller's array, which has been checked and is to be filled.
template <class C>
class Output {
public:
    Output(const char* name, C* items, std::size_t capacity)
        : bytes_(reinterpret_cast<std::byte*>(required(name, items, capacity))),
          capacity_(capacity),
          stride_(capacity == 0 ? 0 : within(name, [&] { return stride_of(items); })) {}
    Output(const char* name, C* item) : Output(name, &required(name, item), 1) {}

    void put(const auto& cpp, std::size_t index = 0) const {
        C c = to_c<C>(cpp);
        if constexpr (Growable<C>) c.struct_size = stride_;
        std::memcpy(bytes_ + index * stride_, &c, stride_);
    }

    /// As many as fit.
    void put_all(const auto& list) const {
        for (std::size_t i = 0; i < std::min(list.size(), capacity_); ++i) put(list[i], i);
    }

private:
    std::byte* bytes_;
    std::size_t capacity_;
    std::size_t stride_;
};

/// The whole of a struct's _init call.
template <class Cpp, class C>
cairn_result init(C* item, std::size_t size) {
    return guarded([&] {
        required("the struct", item);
        within("the struct", [&] { check_struct_size(size, sizeof(C)); });
        C c = defaults<Cpp>();
        c.struct_size = size;
        std::memcpy(item, &c, size);
    });
}

/// Gives what work() returns.
cairn_result give(const char* name, auto* result, const auto& work) {
    return guarded([&] {
        const Output output(name, result);
        output.put(work());
    });
}

/// The same for an optional.
cairn_result give_if_found(const char* name, auto* result, bool* found, const auto& work) {
    return give("found", found, [&] {
        const Output output(name, result);
        const auto value = work();
        if (value) output.put(*value);
        return value.has_value();
    });
}

/// The same for a list whose length the caller knows.
cairn_result give_each(const char* name, auto* items, std::size_t count, const auto& work) {
    return guarded([&] {
        const Output output(name, items, count);
        output.put_all(work());
    });
}

/// The same for a list of any length.
cairn_result give_list(const char* name, auto* items, std::size_t capacity, std::size_t* count, const auto& work) {
    return guarded([&] {
        required("count", count) = 0;
        const Output output(name, items, capacity);
        const auto& list = work();
        output.put_all(list);
        *count = list.size();
        if (items == nullptr || list.size() <= capacity) return;
        refuse(name, "has room for " + std::to_string(capacity) + " of " + std::to_string(list.size()) + " items",
               CAIRN_ERROR_TOO_SMALL);
    });
}

/// Points the caller at a span of Cairn's.
template <class C>
cairn_result give_view(const char* name, const C** items, std::size_t* count, const auto& work) {
    return guarded([&] {
        required(name, items) = nullptr;
        required("count", count) = 0;
        const auto span = work();
        *items = reinterpret_cast<const C*>(span.data());
        *count = span.size();
    });
}

/// Gives the pointer that work() returns, which is the caller's to free. After an error it is null.
cairn_result give_owned(const char* name, auto** result, const auto& work) {
    return guarded([&] {
        required(name, result) = nullptr;
        *result = work();
    });
}

/// A copy for cairn_free, or null for an empty optional.
template <class C>
const C* allocated(const auto& cpp) {
    Allocation allocation;
    const C* const copy = to_c<const C*>(cpp, &allocation);
    allocation.release();
    return copy;
}

}  // namespace cairn::c
