#pragma once

#include <compare>
#include <cstdint>
#include <functional>

namespace cairn {

/// Names something in one world. A default handle names nothing; a stale or foreign one is an error, not a crash.
template <class Tag>
struct Handle {
    /// Its place in arrays such as World::poses(). Counts up from 0; that of a removed thing is used again.
    std::uint32_t index = 0;
    std::uint32_t generation = 0;  ///< 0 in a default handle.
    std::uint32_t world = 0;

    explicit operator bool() const { return generation != 0; }
    friend auto operator<=>(const Handle&, const Handle&) = default;  // NOLINT(modernize-use-nullptr)
};

using ShapeId = Handle<struct ShapeTag>;
using BodyId = Handle<struct BodyTag>;
using JointId = Handle<struct JointTag>;

}  // namespace cairn

template <class Tag>
struct std::hash<cairn::Handle<Tag>> {
    std::size_t operator()(const cairn::Handle<Tag>& handle) const noexcept {
        return std::hash<std::uint64_t>{}(std::uint64_t{handle.generation} << 32 | handle.index);
    }
};
