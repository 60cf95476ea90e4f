#include "viewer/instances.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>

namespace cairn::viewer {
namespace {

/// The inputs of body.vert.
enum Attribute : GLuint { Position, Normal, Chequer, Body, Paint };

}  // namespace

Instances::Instances(const Surface& surface, const std::vector<int>& bodies, const Look& look)
    : index_count_(static_cast<GLsizei>(surface.indices.size())),
      closed_(surface.closed),
      bodies_(bodies.rbegin(), bodies.rend()),
      look_(look) {
    using gl::at_offset;
    using Vertex = Surface::Vertex;
    glBindVertexArray(layout_);
    gl::fill(GL_ELEMENT_ARRAY_BUFFER, indices_, std::span(surface.indices));
    gl::fill(GL_ARRAY_BUFFER, vertices_, std::span(surface.vertices));
    glVertexAttribPointer(Position, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), at_offset(offsetof(Vertex, position)));
    glVertexAttribPointer(Normal, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), at_offset(offsetof(Vertex, normal)));
    glVertexAttribPointer(Chequer, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), at_offset(offsetof(Vertex, chequer)));
    glVertexAttribPointer(Paint, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(Vertex), at_offset(offsetof(Vertex, colour)));
    gl::fill<int>(GL_ARRAY_BUFFER, instances_, bodies_);
    for (const Attribute attribute : {Position, Normal, Chequer, Body, Paint}) glEnableVertexAttribArray(attribute);
    glVertexAttribDivisor(Body, 1);
    glBindVertexArray(0);
}

void Instances::draw(const gl::Program& program, int body_count) const {
    const auto absent = std::ranges::upper_bound(bodies_, body_count, std::greater()) - bodies_.begin();
    const auto instances = static_cast<GLsizei>(std::ssize(bodies_) - absent);
    if (instances == 0) return;
    program.set("scenery", look_.role != Role::Prop);
    program.set("fluid_opacity", look_.role == Role::Fluid ? look_.opacity : 0.0F);
    program.set("chequered", look_.moves);
    program.set("belt_velocity", look_.belt_velocity);
    glBindVertexArray(layout_);
    glBindBuffer(GL_ARRAY_BUFFER, instances_);
    glVertexAttribIPointer(Body, 1, GL_INT, sizeof(int), gl::at_offset(absent * sizeof(int)));
    if (closed_) glEnable(GL_CULL_FACE);
    glDrawElementsInstanced(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr, instances);
    glDisable(GL_CULL_FACE);
}

}  // namespace cairn::viewer
