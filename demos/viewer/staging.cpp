#include "viewer/staging.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <map>
#include <optional>
#include <random>

#include "scenes/paint.hpp"
#include "viewer/frame.hpp"
#include "viewer/weapons.hpp"
#include "viewer/wheels.hpp"

namespace cairn::viewer {
namespace {

constexpr Srgb kSceneryColour{196, 198, 198};
constexpr Srgb kStructureColour{206, 190, 166};
constexpr Srgb kLandColour{158, 182, 132};
constexpr Srgb kFixtureColour{88, 96, 112};
constexpr Srgb kBallColour{62, 66, 78};
constexpr Srgb kWaterColour{44, 122, 160};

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
std::vector<Srgb> pick_colours(const Scene& scene) {
    std::vector<std::optional<std::size_t>> joined_to(scene.bodies.size());
    for (const SceneJoint& joint : scene.joints) {
        if (!joint.body_a || !joint.body_b) continue;
        const auto [earlier, later] = std::minmax(*joint.body_a, *joint.body_b);
        if (!is_static(scene.bodies[earlier])) joined_to[later] = earlier;
    }
    std::minstd_rand random;
    std::size_t next_hue = 0;
    std::vector<std::size_t> hues;
    std::vector<Srgb> colours;
    for (std::size_t body = 0; body < scene.bodies.size(); ++body) {
        const std::optional<std::size_t>& earlier = joined_to[body];
        hues.push_back(earlier ? hues[*earlier] : next_hue);
        if (!earlier && !is_static(scene.bodies[body]))
            next_hue = (next_hue + 1 + random() % (kPalette.size() - 1)) % kPalette.size();
        const auto percent = 100 - random() % 12;
        Srgb& colour = colours.emplace_back(kPalette[hues.back()]);
        for (std::uint8_t* channel : {&colour.red, &colour.green, &colour.blue}) *channel = *channel * percent / 100;
    }
    return colours;
}

/// Varies a little with the body, so that stones of one colour can be told apart.
Srgb shade(std::uint32_t paint, std::uint32_t body) {
    const std::uint32_t percent = 100 - body * 7 % 17;
    const auto channel = [&](int shift) { return static_cast<std::uint8_t>((paint >> shift & 0xFF) * percent / 100); };
    return {channel(16), channel(8), channel(0)};
}

/// The more bodies share a picture, the fewer pixels each has to show that it is round.
int segments_for(std::size_t bodies) {
    if (bodies < 300) return 32;
    if (bodies < 20'000) return 16;
    return bodies < 50'000 ? 12 : 8;
}

bool is_land(const Geometry& geometry) {
    return std::holds_alternative<HeightField>(geometry) || std::holds_alternative<Mesh>(geometry);
}

/// Water half hides what is in it, and air hardly shows.
void dress_fluid(Look& look, const Fluid& fluid) {
    look.role = Role::Fluid;
    look.colour = kWaterColour;
    look.belt_velocity = to_glm(fluid.velocity);
    look.opacity = std::clamp(0.62F * std::sqrt(static_cast<float>(fluid.density / Fluid{}.density)), 0.02F, 0.8F);
}

/// Scenery is told apart by its size and its place beside the action.
void dress_scenery(Look& look, const Geometry& geometry, const Bounds& own, const Bounds& action) {
    const bool is_box = std::holds_alternative<Box>(geometry);
    const bool tall = own.high.y > action.centre().y && own.high.y - own.low.y > action.diagonal() / 20;
    look.colour = kSceneryColour;
    if (look.belt_velocity != glm::vec3(0) || own.diagonal() < action.diagonal() / 4) {
        look.colour = kFixtureColour;
    } else if (is_box && tall) {
        look.role = Role::Wall;
    } else if (std::holds_alternative<Compound>(geometry)) {
        look.colour = kStructureColour;
    } else {
        look.role = Role::Ground;
        const bool is_ramp = is_box && own.high.y > action.low.y + action.diagonal() / 100;
        if (is_ramp) look.colour = kStructureColour;
        if (is_land(geometry)) look.colour = kLandColour;
    }
}

/// The surface of each body that has visuals, by its place in the scene.
std::map<std::size_t, Surface> visual_surfaces(const Scene& scene, int segments) {
    const auto channel = [](double share) { return static_cast<std::uint8_t>(std::clamp(share, 0.0, 1.0) * 255); };
    std::map<std::size_t, Surface> surfaces;
    for (const auto& [body, shape, position, rotation, colour] : scene.visuals) {
        add_painted(surfaces[body], scene.shapes.at(shape).geometry, {position, rotation},
                    {channel(colour.x), channel(colour.y), channel(colour.z)}, segments);
    }
    return surfaces;
}

}  // namespace

Staging stage(const Scene& scene, const World& world, double ball_radius) {
    const std::vector<BodyId> bodies = world.bodies();
    const int segments = segments_for(bodies.size());
    std::vector<Srgb> colours = pick_colours(scene);
    colours.resize(bodies.size(), kPalette[0]);

    const std::span<const RenderPose> poses = world.poses();
    Staging staging;
    staging.surfaces.push_back(make_surface(Sphere{ball_radius}, 24));
    staging.looks.assign(poses.size() + Cannon::kMostBalls, {.surface = 0, .colour = kBallColour});
    std::map<std::uint32_t, int> surfaces;
    for (std::size_t place = 0; place < bodies.size(); ++place) {
        const BodyId body = bodies[place];
        const BodyDef def = world.definition(body);
        const auto [found, is_new] = surfaces.try_emplace(def.shape.index, static_cast<int>(staging.surfaces.size()));
        if (is_new) staging.surfaces.push_back(make_surface(world.geometry(def.shape), segments));
        staging.looks[body.index] = {.surface = found->second,
                                     .colour = colours[place],
                                     .role = def.sensor ? Role::Wall : Role::Prop,
                                     .moves = def.motion != Motion::Static,
                                     .belt_velocity = to_glm(def.surface_velocity)};
        if (def.fluid) dress_fluid(staging.looks[body.index], *def.fluid);
    }
    for (auto& [place, surface] : visual_surfaces(scene, segments)) {
        staging.looks[bodies.at(place).index].surface = static_cast<int>(staging.surfaces.size());
        staging.surfaces.push_back(std::move(surface));
    }
    stage_wheels(staging, scene, segments);
    staging.actuators = scene.actuators;
    staging.action = action_bounds(scene, bodies, staging, poses);
    Bounds land;
    for (const BodyId body : bodies) {
        Look& look = staging.looks[body.index];
        if (look.moves || look.role != Role::Prop) continue;
        Bounds own;
        include_body(own, staging.surfaces[look.surface], poses[body.index]);
        const Geometry& geometry = world.geometry(world.definition(body).shape);
        dress_scenery(look, geometry, own, staging.action);
        if (is_land(geometry)) include_body(land, staging.surfaces[look.surface], poses[body.index]);
    }
    if (!land.empty()) staging.land_size = land.diagonal();

    for (const BodyId body : bodies) {
        if (const auto colour = scenes::paint_in(world.user_data(body)))
            staging.looks[body.index].colour = shade(*colour, body.index);
    }
    return staging;
}

Bounds action_bounds(const Scene& scene, std::span<const BodyId> bodies, const Staging& staging,
                     std::span<const RenderPose> poses) {
    Bounds moving;
    Bounds still;
    for (const BodyId body : bodies.first(scene.bodies.size())) {
        const Look& look = staging.looks[body.index];
        if (look.role == Role::Fluid || is_absent(poses[body.index])) continue;
        include_body(look.moves ? moving : still, staging.surfaces[look.surface], poses[body.index]);
    }
    include_swings(moving, scene, poses);
    return moving.empty() ? still : moving;
}

}  // namespace cairn::viewer
