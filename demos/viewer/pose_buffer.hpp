#pragma once

#include "viewer/cuda.hpp"
#include "viewer/frame.hpp"
#include "viewer/gl.hpp"

namespace cairn::viewer {

/// A frame's poses, where the vertex shader can read them.
class PoseBuffer {
public:
    void assign(const Frame& frame);
    void assign(std::span<const RenderPose> poses);
    void bind(int unit) const;

    [[nodiscard]] int count() const { return count_; }
    /// Whether the poses came without leaving the card.
    [[nodiscard]] bool direct() const { return direct_; }

private:
    gl::Buffer buffer_;
    gl::Texture texture_;
    std::unique_ptr<SharedBuffer> shared_;
    int count_ = 0;
    bool direct_ = false;
};

}  // namespace cairn::viewer
