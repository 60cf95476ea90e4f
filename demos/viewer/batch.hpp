#pragma once

#include "viewer/gl.hpp"
#include "viewer/staging.hpp"

namespace cairn::viewer {

/// Bodies of one shape, drawn in one call. The vertex shader fetches their poses, so a batch never changes.
class Batch {
public:
    /// `bodies` are indices into `looks`.
    Batch(const Surface& surface, std::span<const int> bodies, std::span<const Look> looks);

    /// `program` must be in use.
    void draw(const gl::Program& program) const;

private:
    gl::VertexArray layout_;
    gl::Buffer vertices_, indices_, instances_;
    GLsizei index_count_, instance_count_;
    bool chequered_;
};

}  // namespace cairn::viewer
