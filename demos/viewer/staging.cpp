#include "viewer/staging.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <optional>
#include <random>

namespace cairn::viewer {
namespace {

using Colour = std::array<std::uint8_t, 3>;

constexpr auto kPalette = std::to_array<Colour>({
    {232, 118, 88},
    {242, 186, 92},
    {70, 166, 156},
    {88, 134, 198},
    {240, 228, 206},
    {156, 190, 122},
});
constexpr Colour kSceneryColour{196, 198, 198};
constexpr Colour kFixtureColour{88, 96, 112};

glm::vec3 position_of(const RenderPose& pose) {
    return {pose.position[0], pose.position[1], pose.position[2]};
}

void include_body(Bounds& bounds, const Surface& surface, const RenderPose& pose) {
    const glm::quat rotation(pose.rotation[3], pose.rotation[0], pose.rotation[1], pose.rotation[2]);
    for (const glm::vec3& corner : surface.bounds.corners()) bounds.include(position_of(pose) + rotation * corner);
}

bool is_static(const SceneBody& body) {
    return body.def.motion == Motion::Static;
}

/// Follows the joints in their order, which is enough for chains and nets that are listed from their fixed end.
void include_swings(Bounds& bounds, const Scene& scene, std::span<const RenderPose> poses) {
    std::vector<std::optional<glm::vec3>> pivots(scene.bodies.size());
    for (const SceneJoint& joint : scene.joints) {
        if (!joint.body_b || pivots[*joint.body_b]) continue;
        const bool on_fixture = !joint.body_a || is_static(scene.bodies[*joint.body_a]);
        const auto* ball = std::get_if<BallJoint>(&joint.def);
        const auto pivot =
            on_fixture ? (ball ? std::optional(to_glm(ball->anchor)) : std::nullopt) : pivots[*joint.body_a];
        if (!pivot) continue;
        pivots[*joint.body_b] = pivot;
        const glm::vec3 arm = position_of(poses[*joint.body_b]) - *pivot;
        bounds.include(*pivot - glm::vec3(arm.x, 0, arm.z));
        bounds.include(*pivot - glm::vec3(0, glm::length(arm), 0));
    }
}

/// Bodies that follow each other differ, since they often touch. A figure or a chain takes shades of one colour.
std::vector<Colour> pick_colours(const Scene& scene) {
    std::vector<std::optional<std::size_t>> joined_to(scene.bodies.size());
    for (const SceneJoint& joint : scene.joints) {
        if (!joint.body_a || !joint.body_b) continue;
        const auto [earlier, later] = std::minmax(*joint.body_a, *joint.body_b);
        if (!is_static(scene.bodies[earlier])) joined_to[later] = earlier;
    }
    std::minstd_rand random;
    std::size_t last_hue = 0;
    std::vector<std::size_t> hues;
    std::vector<Colour> colours;
    for (const std::optional<std::size_t>& earlier : joined_to) {
        if (!earlier) last_hue = (last_hue + 1 + random() % (kPalette.size() - 1)) % kPalette.size();
        hues.push_back(earlier ? hues[*earlier] : last_hue);
        const auto percent = 100 - random() % 12;
        for (std::uint8_t& channel : colours.emplace_back(kPalette[hues.back()])) channel = channel * percent / 100;
    }
    return colours;
}

}  // namespace

Staging stage(const Scene& scene, std::span<const RenderPose> poses) {
    const int segments = scene.bodies.size() < 500 ? 40 : scene.bodies.size() < 20'000 ? 20 : 12;
    Staging staging;
    for (const SceneShape& shape : scene.shapes) staging.surfaces.push_back(make_surface(shape.geometry, segments));

    const Bounds action = action_bounds(scene, staging, poses);
    const std::vector<Colour> colours = pick_colours(scene);
    for (std::size_t index = 0; index < scene.bodies.size(); ++index) {
        const SceneBody& body = scene.bodies[index];
        Bounds own;
        include_body(own, staging.surfaces[body.shape], poses[index]);
        if (!is_static(body)) {
            staging.looks.push_back({.colour = colours[index]});
        } else if (own.diagonal() < action.diagonal() / 4) {
            staging.looks.push_back({.colour = kFixtureColour});
        } else {
            const bool is_box = std::holds_alternative<Box>(scene.shapes[body.shape].geometry);
            const bool tall = own.high.y > action.centre().y && own.high.y - own.low.y > action.diagonal() / 20;
            staging.looks.push_back({.colour = kSceneryColour, .role = is_box && tall ? Role::Wall : Role::Ground});
        }
    }
    return staging;
}

Bounds action_bounds(const Scene& scene, const Staging& staging, std::span<const RenderPose> poses) {
    Bounds moving;
    Bounds still;
    for (std::size_t index = 0; index < scene.bodies.size(); ++index) {
        const SceneBody& body = scene.bodies[index];
        include_body(is_static(body) ? still : moving, staging.surfaces[body.shape], poses[index]);
    }
    include_swings(moving, scene, poses);
    return moving.empty() ? still : moving;
}

}  // namespace cairn::viewer
