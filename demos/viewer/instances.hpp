#pragma once

#include "viewer/gl.hpp"
#include "viewer/staging.hpp"

namespace cairn::viewer {

/// Bodies of one shape, drawn in one call. The vertex shader fetches their poses, so these never change.
class Instances {
public:
    /// `bodies` are indices, in rising order. They all look like `look`, but for their colours.
    Instances(const Surface& surface, const std::vector<int>& bodies, const Look& look);

    /// `program` must be in use. Leaves out the bodies from `body_count` on, which do not exist yet.
    void draw(const gl::Program& program, int body_count) const;

private:
    gl::VertexArray layout_;
    gl::Buffer vertices_, indices_, instances_;
    GLsizei index_count_;
    bool closed_;
    /// In falling order. Scenes are built from the ground up, so the bodies on top come first and hide the others from
    /// the fragment shader.
    std::vector<int> bodies_;
    Look look_;
};

}  // namespace cairn::viewer
