#include "viewer/batch.hpp"

#include <cstddef>

namespace cairn::viewer {
namespace {

/// The inputs of body.vert.
enum Attribute : GLuint { Position, Normal, Body, Paint };

struct Instance {
    std::int32_t body;
    std::array<std::uint8_t, 4> paint;
};

const void* at_offset(std::size_t bytes) {
    return reinterpret_cast<const void*>(bytes);
}

}  // namespace

Batch::Batch(const Surface& surface, std::span<const int> bodies, std::span<const Look> looks)
    : index_count_(static_cast<GLsizei>(surface.indices.size())),
      instance_count_(static_cast<GLsizei>(bodies.size())),
      chequered_(surface.round) {
    std::vector<Instance> instances;
    instances.reserve(bodies.size());
    for (const int body : bodies) {
        const auto [red, green, blue] = looks[body].colour;
        instances.push_back({body, {red, green, blue, std::uint8_t(looks[body].role == Role::Prop ? 0 : 255)}});
    }

    using Vertex = Surface::Vertex;
    glBindVertexArray(layout_);
    gl::fill(GL_ELEMENT_ARRAY_BUFFER, indices_, std::span(surface.indices));
    gl::fill(GL_ARRAY_BUFFER, vertices_, std::span(surface.vertices));
    glVertexAttribPointer(Position, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), at_offset(offsetof(Vertex, position)));
    glVertexAttribPointer(Normal, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), at_offset(offsetof(Vertex, normal)));
    gl::fill<Instance>(GL_ARRAY_BUFFER, instances_, instances);
    glVertexAttribIPointer(Body, 1, GL_INT, sizeof(Instance), at_offset(offsetof(Instance, body)));
    glVertexAttribPointer(Paint, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Instance), at_offset(offsetof(Instance, paint)));
    for (const Attribute attribute : {Position, Normal, Body, Paint}) glEnableVertexAttribArray(attribute);
    for (const Attribute attribute : {Body, Paint}) glVertexAttribDivisor(attribute, 1);
    glBindVertexArray(0);
}

void Batch::draw(const gl::Program& program) const {
    program.set("chequered", chequered_);
    glBindVertexArray(layout_);
    glDrawElementsInstanced(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr, instance_count_);
}

}  // namespace cairn::viewer
