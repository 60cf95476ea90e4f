#include "scenes/builder.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace cairn::scenes {

// Scaling by a power of ten would round twice, and so go wrong near ties.
double rounded(double value, int decimals) {
    std::array<char, 64> text{};
    const auto written =
        std::to_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed, decimals);
    std::from_chars(text.data(), written.ptr, value);
    return value;
}

Vec3 rounded(const Vec3& position) {
    return {rounded(position.x, 5), rounded(position.y, 5), rounded(position.z, 5)};
}

int nearest_count(double value) {
    return std::max(1, static_cast<int>(rounded(value, 0)));
}

Scene awake_scene(int steps) {
    return {.steps = steps, .sleep = false};
}

std::size_t add_shape(Scene& scene, std::string name, Geometry geometry) {
    scene.shapes.push_back({std::move(name), std::move(geometry)});
    return scene.shapes.size() - 1;
}

std::size_t add_body(Scene& scene, std::size_t shape, const Vec3& position, const Quat& rotation) {
    const auto [x, y, z, w] = rotation;
    const BodyDef def{.position = rounded(position),
                      .rotation = {rounded(x, 7), rounded(y, 7), rounded(z, 7), rounded(w, 7)}};
    scene.bodies.push_back({.shape = shape, .def = def});
    return scene.bodies.size() - 1;
}

std::size_t add_static_body(Scene& scene, std::size_t shape, const Vec3& position, const Quat& rotation) {
    const std::size_t body = add_body(scene, shape, position, rotation);
    scene.bodies[body].def.motion = Motion::Static;
    return body;
}

void add_joint(Scene& scene, std::size_t body_a, std::size_t body_b, JointDef def) {
    std::visit(
        [](auto& joint) {
            if constexpr (requires { joint.anchor; }) joint.anchor = rounded(joint.anchor);
        },
        def);
    scene.joints.push_back({body_a, body_b, def});
}

void add_floor(Scene& scene, double half_width) {
    add_static_body(scene, add_shape(scene, "floor", Box{{half_width, 2, half_width}}), {0, -2, 0});
}

Plots lay_out_plots(int count, double width, double depth) {
    constexpr double kBorder = 10;
    const int columns = nearest_count(std::sqrt(count * depth / width));
    const int rows = (count + columns - 1) / columns;
    Plots plots{.centres = {}, .floor_half_width = std::max(columns * width, rows * depth) / 2 + kBorder};
    for (int plot = 0; plot < count; ++plot) {
        plots.centres.push_back({centred(plot % columns, columns) * width, 0, centred(plot / columns, rows) * depth});
    }
    return plots;
}

}  // namespace cairn::scenes
