#version 330 core

layout(location = 0) in vec3 vertex;
layout(location = 1) in vec4 vertex_colour;

uniform mat4 clip_from_world;

flat out vec4 paint;

void main() {
    paint = vertex_colour;
    gl_Position = clip_from_world * vec4(vertex, 1.0);
}
