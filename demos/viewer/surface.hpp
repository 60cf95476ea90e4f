#pragma once

#include <cairn/shape.hpp>
#include <cstdint>
#include <vector>

#include "viewer/bounds.hpp"
#include "viewer/colour.hpp"

namespace cairn::viewer {

/// A shape as it is drawn, in its own frame.
struct Surface {
    struct Vertex {
        glm::vec3 position, normal;
        glm::vec3 chequer;  ///< The place in a round part, whose outline does not show it turning. Otherwise 0.
        Srgb colour;        ///< With an alpha of 0, it has its body's.
    };

    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    Bounds bounds;
    bool closed = true;  ///< Its back faces are never seen from outside.
};

/// Curved parts get smooth normals and edges stay sharp. A circle gets `segments` sides, at least 8. The materials of a
/// mesh or a height field get colours of their own, as do the parts of a compound whose materials are painted.
Surface make_surface(const Geometry& geometry, int segments);

/// Adds a part that has a colour of its own.
void add_painted(Surface& surface, const Geometry& geometry, const Pose& pose, Srgb colour, int segments);

}  // namespace cairn::viewer
