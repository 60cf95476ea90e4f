#version 330 core
// Places one instance of a shape at its body's pose.

layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in int body;
layout(location = 3) in vec4 body_paint;

uniform samplerBuffer poses;  // World::poses() as it is: seven floats a body
uniform mat4 clip_from_world;

out vec3 position;
out vec3 local_position;
out vec3 normal;
flat out vec4 paint;

float pose(int part) {
    return texelFetch(poses, 7 * body + part).r;
}

vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

void main() {
    vec4 rotation = vec4(pose(3), pose(4), pose(5), pose(6));
    position = vec3(pose(0), pose(1), pose(2)) + rotate(rotation, vertex);
    local_position = vertex;
    normal = rotate(rotation, vertex_normal);
    paint = body_paint;
    gl_Position = clip_from_world * vec4(position, 1.0);
}
