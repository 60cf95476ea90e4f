#version 330 core

in vec2 screen;

uniform mat4 direction_from_clip;
uniform vec3 haze_colour;

out vec4 colour;

const vec3 kZenith = vec3(0.45, 0.62, 0.86);
const vec3 kNadir = vec3(0.52, 0.59, 0.69);

void main() {
    float height = normalize((direction_from_clip * vec4(screen, 0.0, 1.0)).xyz).y;
    colour = vec4(mix(haze_colour, height > 0.0 ? kZenith : kNadir, smoothstep(0.0, 0.8, abs(height))), 1.0);
}
