#pragma once

#include <glm/vec2.hpp>
#include <ostream>

#include "viewer/gl.hpp"

namespace cairn::viewer {

/// An antialiased framebuffer that is not on a screen.
class Canvas {
public:
    explicit Canvas(glm::ivec2 size);

    void bind() const;
    /// Averages the samples, and binds the result for reading.
    void resolve() const;

private:
    glm::ivec2 size_;
    gl::Renderbuffer samples_, depth_, pixels_;
    gl::Framebuffer drawn_, resolved_;
};

/// Of the framebuffer that is bound for reading.
void write_png(std::ostream& out, glm::ivec2 size);

}  // namespace cairn::viewer
