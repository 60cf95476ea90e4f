#pragma once

#include <cairn/shape.hpp>
#include <cstdint>
#include <vector>

#include "viewer/bounds.hpp"

namespace cairn::viewer {

/// A shape as it is drawn, in its own frame.
struct Surface {
    struct Vertex {
        glm::vec3 position, normal;
        glm::vec3 chequer;  ///< The place in a round part, whose outline does not show it turning. Otherwise 0.
    };

    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    Bounds bounds;
    bool closed = true;  ///< Its back faces are never seen from outside.
};

/// Curved parts get smooth normals and edges stay sharp. A circle gets `segments` sides, at least 8.
Surface make_surface(const Geometry& geometry, int segments);

}  // namespace cairn::viewer
