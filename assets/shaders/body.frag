#version 330 core
// A sun with shadows, light from the sky and the ground, and haze. Colours are linear until the last line.

in vec3 position;
in vec3 local_position;
in vec3 chequer;
in vec3 normal;
flat in vec4 paint;  // sRGB, then 1 for the picked body and 0 for others

uniform vec3 eye;
uniform vec3 to_sun;
uniform vec3 haze_colour;  // sRGB
uniform float haze_distance;
uniform float opacity;
uniform float fluid_opacity;  // seen from straight above, or 0 for a solid
uniform bool scenery;        // matt, with a grid on top
uniform bool chequered;      // shows the spin of a round shape
uniform vec3 belt_velocity;  // stripes travel with it, or a fluid's ripples
uniform float time;
uniform sampler2DShadow shadow_map;
uniform mat4 sun_from_world;
uniform float shadow_texel;  // metres

out vec4 colour;

const vec3 kSunlight = vec3(0.74, 0.68, 0.58);
const vec3 kSkylight = vec3(0.42, 0.47, 0.57);
const vec3 kGroundLight = vec3(0.25, 0.23, 0.22);
const float kGamma = 2.2;

float share_in_sun(vec3 n) {
    // Looking from a little off the surface keeps it from shadowing itself.
    vec3 place = (sun_from_world * vec4(position + 2.0 * shadow_texel * n, 1.0)).xyz * 0.5 + 0.5;
    vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0));
    float lit = 0.0;
    for (int x = -1; x <= 1; ++x) {
        for (int y = -1; y <= 1; ++y) lit += texture(shadow_map, place + vec3(vec2(x, y) * texel, 0.0));
    }
    vec3 from_middle = abs(place - 0.5);
    return mix(lit / 9.0, 1.0, smoothstep(0.45, 0.5, max(from_middle.x, max(from_middle.y, from_middle.z))));
}

// Lines one pixel wide, which fade before they are close enough to shimmer.
float grid(float spacing) {
    vec2 cell = position.xz / spacing;
    vec2 pixel = max(fwidth(cell), 1e-6);
    vec2 from_line = abs(fract(cell - 0.5) - 0.5) / pixel;
    return (1.0 - min(min(from_line.x, from_line.y), 1.0)) * (1.0 - smoothstep(0.05, 0.3, max(pixel.x, pixel.y)));
}

float haze() {
    return 1.0 - exp(-pow(distance(eye, position) / haze_distance, 2.0));
}

// Ripples drift with the current, and fade before they shimmer. At a glancing angle the surface mirrors the sky.
vec4 fluid_colour(vec3 n) {
    vec2 at = position.xz - time * belt_velocity.xz;
    vec2 slope = vec2(sin(2.3 * at.x + 1.7 * sin(1.1 * at.y + time)), sin(3.1 * at.y + 1.9 * sin(0.9 * at.x - time)));
    float fade = 1.0 - smoothstep(0.1, 0.7, length(fwidth(at)));
    vec3 rippled = normalize(n + 0.1 * fade * abs(n.y) * vec3(slope.x, 0.0, slope.y));
    float mirror = pow(1.0 - abs(dot(rippled, normalize(eye - position))), 4.0);
    vec3 light = kSkylight + max(dot(rippled, to_sun), 0.0) * share_in_sun(n) * kSunlight;
    vec3 lit = pow(pow(paint.rgb, vec3(kGamma)) * light, vec3(1.0 / kGamma));
    return vec4(mix(mix(lit, haze_colour, 0.6 * mirror), haze_colour, haze()), min(fluid_opacity * (1.0 + mirror), 1.0));
}

void main() {
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    if (fluid_opacity > 0.0) {
        colour = fluid_colour(n);
        return;
    }
    vec3 albedo = pow(paint.rgb, vec3(kGamma));
    albedo *= 1.0 - float(scenery) * step(0.5, n.y) * (0.16 * grid(1.0) + 0.2 * grid(10.0));
    if (chequered && chequer.x * chequer.y * chequer.z > 0.0) albedo *= 0.8;
    if (belt_velocity != vec3(0.0)) {
        float along = dot(local_position - time * belt_velocity, normalize(belt_velocity));
        albedo *= 0.7 + 0.5 * smoothstep(0.6, 0.8, sin(16.0 * along));
    }

    float sun = max(dot(n, to_sun), 0.0) * share_in_sun(n);
    float glint = pow(max(dot(n, normalize(to_sun + normalize(eye - position))), 0.0), 48.0) * float(!scenery);
    vec3 lit = albedo * (mix(kGroundLight, kSkylight, 0.5 + 0.5 * n.y) + sun * kSunlight) + 0.2 * sun * glint;
    float rim = pow(1.0 - abs(dot(n, normalize(eye - position))), 2.0);
    lit += paint.a * (0.12 + 0.7 * rim) * vec3(1.0, 0.85, 0.5);

    colour = vec4(mix(pow(lit, vec3(1.0 / kGamma)), haze_colour, haze()), opacity);
}
