#include "viewer/readings.hpp"

#include <cairn/vec3_math.hpp>
#include <cmath>

#include "viewer/staging.hpp"

namespace cairn::viewer {
namespace {

/// The reds of the scales.
constexpr double kTopSpeed = 10;
constexpr double kTopSubsteps = 256;

constexpr Srgb kAsleep{104, 124, 164};
constexpr Srgb kAwake{244, 164, 76};

constexpr std::array kShapeNames{"box",  "sphere",       "capsule", "cylinder", "hull",
                                 "mesh", "height field", "plane",   "compound"};
static_assert(kShapeNames.size() == std::variant_size_v<Geometry>);

Srgb colour_of(const World& world, BodyId body, Colouring colouring) {
    if (colouring == Colouring::Speed) return heat_colour(std::sqrt(length(world.velocity(body)) / kTopSpeed));
    const BodyActivity activity = world.activity(body);
    if (colouring == Colouring::Island) return distinct_colour(activity.island);
    if (colouring == Colouring::Sleep) return activity.asleep ? kAsleep : kAwake;
    return heat_colour(std::log2(std::max(activity.substeps, 1)) / std::log2(kTopSubsteps));
}

}  // namespace

std::vector<Srgb> colour_bodies(const World& world, const Staging& staging, Colouring colouring) {
    std::vector<Srgb> colours;
    if (colouring == Colouring::Body) return colours;
    for (const Look& look : staging.looks) colours.push_back(look.colour);
    for (const BodyId body : world.bodies()) {
        if (world.mass_properties(body).mass > 0) colours[body.index] = colour_of(world, body, colouring);
    }
    return colours;
}

Energy measure_energy(const World& world) {
    const std::vector<BodyId> bodies = world.bodies();
    const std::vector<BodyState> states = world.states(bodies);
    const Vec3 gravity = world.settings().gravity;
    const std::span<const RenderPose> poses = world.poses();
    Energy energy;
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        const MassProperties body = world.mass_properties(bodies[index]);
        if (body.mass == 0 || is_absent(poses[bodies[index].index])) continue;
        const BodyState& state = states[index];
        const Vec3 spin = rotate(inverse(state.rotation * body.axes), state.angular_velocity);
        const Vec3 momentum{body.inertia.x * spin.x, body.inertia.y * spin.y, body.inertia.z * spin.z};
        energy.kinetic += (body.mass * dot(state.velocity, state.velocity) + dot(spin, momentum)) / 2;
        energy.potential -= body.mass * dot(gravity, Pose{state.position, state.rotation} * body.centre);
    }
    return energy;
}

double mass_ratio(const World& world, const Scene& scene) {
    double heaviest = 0;
    double lightest = kUnlimited;
    for (std::size_t index = 0; index < scene.bodies.size(); ++index) {
        const double mass = world.mass_properties(world.body_at(index)).mass;
        heaviest = std::max(heaviest, mass);
        if (mass > 0) lightest = std::min(lightest, mass);
    }
    return heaviest / lightest;
}

Inspection inspect(const World& world, const Scene& scene, BodyId body) {
    const BodyDef def = world.definition(body);
    return {.body = body,
            .name = body.index < scene.bodies.size() ? scene.bodies[body.index].name : "",
            .shape = kShapeNames[world.geometry(def.shape).index()],
            .def = def,
            .material = world.material(def.shape),
            .mass = world.mass_properties(body).mass,
            .activity = world.activity(body),
            .contacts = static_cast<int>(world.contacts(body).size())};
}

}  // namespace cairn::viewer
