#pragma once

#include <cstdint>

namespace cairn {

/// Names something in one world. A default handle names nothing; a stale or foreign one is an error, not a crash.
template <class Tag>
struct Handle {
    std::uint32_t index = 0;       ///< Counts up from 0 in the order that things were added.
    std::uint32_t generation = 0;  ///< 0 in a default handle.

    explicit operator bool() const { return generation != 0; }
    friend bool operator==(const Handle&, const Handle&) = default;
};

using ShapeId = Handle<struct ShapeTag>;
using BodyId = Handle<struct BodyTag>;
using JointId = Handle<struct JointTag>;

}  // namespace cairn
