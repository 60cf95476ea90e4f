#version 330 core

in vec2 screen;

uniform mat4 direction_from_clip;
uniform vec3 haze_colour;
uniform vec3 to_sun;

out vec4 colour;

const vec3 kZenith = vec3(0.45, 0.62, 0.86);
const vec3 kNadir = vec3(0.52, 0.59, 0.69);

void main() {
    vec3 direction = normalize((direction_from_clip * vec4(screen, 0.0, 1.0)).xyz);
    vec3 sky = mix(haze_colour, direction.y > 0.0 ? kZenith : kNadir, smoothstep(0.0, 0.5, abs(direction.y)));
    float sunward = max(dot(direction, to_sun), 0.0);
    float glow = 0.5 * pow(sunward, 60.0) + smoothstep(0.9993, 0.9996, sunward);
    colour = vec4(mix(sky, vec3(1.0, 0.98, 0.92), min(glow, 1.0)), 1.0);
}
