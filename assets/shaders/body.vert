#version 330 core
// Places one instance of a shape at its body's pose.

layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec3 vertex_chequer;
layout(location = 3) in int body;
layout(location = 4) in vec4 vertex_colour;  // with an alpha of 0, it has its body's

uniform samplerBuffer poses;          // World::poses() as it is: seven floats a body
uniform samplerBuffer earlier_poses;  // those of the step before
uniform int earlier_count;
uniform float blend;  // from 0 at the earlier poses to 1
uniform bool of_wheels;  // the poses are those of wheels, which have no entry in `colours`
uniform samplerBuffer colours;
uniform bool scenery;
uniform bool shows_own_colours;
uniform int picked;
uniform mat4 clip_from_world;

out vec3 position;
out vec3 local_position;
out vec3 chequer;
out vec3 normal;
flat out vec4 paint;

vec3 three(samplerBuffer from, int first) {
    return vec3(texelFetch(from, first).r, texelFetch(from, first + 1).r, texelFetch(from, first + 2).r);
}

vec4 rotation_in(samplerBuffer from) {
    return vec4(three(from, 7 * body + 3), texelFetch(from, 7 * body + 6).r);
}

vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

void main() {
    vec3 origin = three(poses, 7 * body);
    vec4 rotation = rotation_in(poses);
    bool is_absent = rotation == vec4(0.0);
    vec4 earlier = body < earlier_count ? rotation_in(earlier_poses) : vec4(0.0);
    if (earlier != vec4(0.0)) {
        origin = mix(three(earlier_poses, 7 * body), origin, blend);
        rotation = normalize(mix(dot(earlier, rotation) < 0.0 ? -earlier : earlier, rotation, blend));
    }
    position = origin + rotate(rotation, vertex);
    local_position = vertex;
    chequer = vertex_chequer;
    normal = rotate(rotation, vertex_normal);
    bool is_painted = (shows_own_colours || scenery || of_wheels) && vertex_colour.a > 0.0;
    paint = vec4(is_painted ? vertex_colour.rgb : texelFetch(colours, body).rgb, float(body == picked && !of_wheels));
    // A slot with no body, or a disabled one, is put outside the view.
    gl_Position = is_absent ? vec4(2.0, 2.0, 2.0, 1.0) : clip_from_world * vec4(position, 1.0);
}
