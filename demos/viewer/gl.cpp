#include "viewer/gl.hpp"

#include <array>
#include <cairn/error.hpp>
#include <string>

namespace cairn::viewer::gl {
namespace {

/// Returns the compiler's messages.
std::string attach(GLuint program, GLenum kind, const char* source) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    std::array<char, 2048> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return log.data();
}

}  // namespace

Program::Program(const char* vertex_source, const char* fragment_source) : name_(glCreateProgram()) {
    const std::string messages =
        attach(name_, GL_VERTEX_SHADER, vertex_source) + attach(name_, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(name_);
    GLint linked = GL_FALSE;
    glGetProgramiv(name_, GL_LINK_STATUS, &linked);
    if (linked) return;
    std::array<char, 2048> log{};
    glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
    glDeleteProgram(name_);
    throw Error(Error::Kind::Device, "the graphics driver refused a shader: " + messages + log.data());
}

Program::~Program() {
    glDeleteProgram(name_);
}

void Program::use() const {
    glUseProgram(name_);
}

void Program::set(const char* uniform, int value) const {
    glUniform1i(glGetUniformLocation(name_, uniform), value);
}

void Program::set(const char* uniform, float value) const {
    glUniform1f(glGetUniformLocation(name_, uniform), value);
}

void Program::set(const char* uniform, const glm::vec3& value) const {
    glUniform3fv(glGetUniformLocation(name_, uniform), 1, &value[0]);
}

void Program::set(const char* uniform, const glm::mat4& value) const {
    glUniformMatrix4fv(glGetUniformLocation(name_, uniform), 1, GL_FALSE, &value[0][0]);
}

}  // namespace cairn::viewer::gl
