// Owners of OpenGL objects. They must be destroyed before the window is.
#pragma once

#include <epoxy/gl.h>

#include <glm/mat4x4.hpp>
#include <span>
#include <utility>

namespace cairn::viewer::gl {

template <auto& Generate, auto& Delete>
class Object {
public:
    Object() { Generate(1, &name_); }
    Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    ~Object() { Delete(1, &name_); }

    operator GLuint() const { return name_; }

private:
    GLuint name_ = 0;
};

using Buffer = Object<glGenBuffers, glDeleteBuffers>;
using Framebuffer = Object<glGenFramebuffers, glDeleteFramebuffers>;
using Renderbuffer = Object<glGenRenderbuffers, glDeleteRenderbuffers>;
using Texture = Object<glGenTextures, glDeleteTextures>;
using VertexArray = Object<glGenVertexArrays, glDeleteVertexArrays>;

/// OpenGL takes offsets into a buffer as pointers.
inline const void* at_offset(std::size_t bytes) {
    return reinterpret_cast<const void*>(bytes);
}

/// Leaves the buffer bound.
template <class T>
void fill(GLenum target, const Buffer& buffer, std::span<const T> contents, GLenum usage = GL_STATIC_DRAW) {
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(contents.size_bytes()), contents.data(), usage);
}

class Program {
public:
    Program(const char* vertex_source, const char* fragment_source);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    void use() const;

    // These need the program to be in use.
    void set(const char* uniform, int value) const;
    void set(const char* uniform, float value) const;
    void set(const char* uniform, const glm::vec3& value) const;
    void set(const char* uniform, const glm::mat4& value) const;

private:
    GLuint name_;
};

}  // namespace cairn::viewer::gl
