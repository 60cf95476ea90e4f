#include "viewer/canvas.hpp"

#include <stb_image_write.h>

#include <cairn/error.hpp>
#include <vector>

namespace cairn::viewer {

Canvas::Canvas(glm::ivec2 size) : size_(size) {
    constexpr int kSamples = 4;
    const auto attach = [&](GLuint framebuffer, GLenum point, GLuint buffer, GLenum format, int samples) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.x, size.y);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, buffer);
        if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return;
        throw Error(Error::Kind::Device, "the graphics driver refused a picture this large; try a smaller --size");
    };
    attach(resolved_, GL_COLOR_ATTACHMENT0, pixels_, GL_RGBA8, 0);
    attach(drawn_, GL_COLOR_ATTACHMENT0, samples_, GL_RGBA8, kSamples);
    attach(drawn_, GL_DEPTH_ATTACHMENT, depth_, GL_DEPTH_COMPONENT24, kSamples);
}

void Canvas::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
}

void Canvas::resolve() const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, drawn_);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_);
    glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, resolved_);
}

void write_png(std::ostream& out, glm::ivec2 size) {
    constexpr int kChannels = 3;
    std::vector<unsigned char> pixels(std::size_t{kChannels} * size.x * size.y);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());

    const auto write = [](void* stream, void* bytes, int count) {
        static_cast<std::ostream*>(stream)->write(static_cast<const char*>(bytes), count);
    };
    stbi_flip_vertically_on_write(1);
    if (!stbi_write_png_to_func(write, &out, size.x, size.y, kChannels, pixels.data(), 0)) throw std::bad_alloc();
}

}  // namespace cairn::viewer
