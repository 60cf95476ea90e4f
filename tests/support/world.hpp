// What the tests of a whole world share. Put them in namespace cairn::test.
#pragma once

#include <algorithm>
#include <cairn/cairn.hpp>
#include <vector>

#include "support/catch.hpp"
#include "support/vectors.hpp"

namespace cairn::test {

inline constexpr double kGravity = 9.81;
inline constexpr double kTimeStep = 1.0 / 60;
/// The defaults but for sleep, which would hide creep and jitter.
inline constexpr Settings kAwake{.sleep = false};
inline constexpr Settings kWeightless{.gravity = {}, .sleep = false};

/// Gravity as a level floor feels it when tilted down towards a heading.
inline Settings on_slope(double degrees, double heading_degrees = 0) {
    return {
        .gravity = kGravity * (std::sin(radians(degrees)) * heading(heading_degrees) - std::cos(radians(degrees)) * kY),
        .sleep = false};
}

/// Runs the test case once for each precision. Call it once in a case.
inline Precision each_precision() {
    return GENERATE(Precision::Float, Precision::Double);
}

inline const char* name_of(Precision precision) {
    return precision == Precision::Float ? "float" : "double";
}

/// The larger, but unlike std::max it keeps a NaN.
inline double worse(double a, double b) {
    return std::isnan(a) || a > b ? a : b;
}

/// Of some dynamic bodies together.
struct Totals {
    double mass = 0;
    double energy = 0;  ///< Kinetic and potential.
    Vec3 momentum{};
    Vec3 angular_momentum{};  ///< About the origin.
};

inline Totals totals_of(const World& world, std::span<const BodyId> bodies) {
    Totals totals;
    for (const BodyId body : bodies) {
        const MassProperties mass = world.mass_properties(body);
        const BodyState state = world.state(body);
        const Vec3 centre = state.position + rotate(state.rotation, mass.centre);
        const Vec3 rate = unrotate(mass.axes, unrotate(state.rotation, state.angular_velocity));
        const Vec3 spin{mass.inertia.x * rate.x, mass.inertia.y * rate.y, mass.inertia.z * rate.z};
        const Vec3 momentum = mass.mass * state.velocity;
        totals.mass += mass.mass;
        totals.energy +=
            (dot(momentum, state.velocity) + dot(spin, rate)) / 2 - mass.mass * dot(world.settings().gravity, centre);
        totals.momentum = totals.momentum + momentum;
        totals.angular_momentum =
            totals.angular_momentum + cross(centre, momentum) + rotate(state.rotation, rotate(mass.axes, spin));
    }
    return totals;
}

/// A world on one CPU thread. While it lives, a failed check names its precision.
class TestWorld : public World {
public:
    explicit TestWorld(const Settings& settings = {}, Precision precision = each_precision())
        : World({.device = DeviceKind::Cpu, .precision = precision, .threads = 1, .settings = settings}),
          note_(Catch::MessageBuilder("INFO", {__FILE__, __LINE__}, Catch::ResultWas::Info) << name_of(precision)) {}

    /// Adds a body, and remembers it for bodies(), totals(), drift() and top_speed().
    BodyId add(const BodyDef& def) {
        bodies_.push_back(add_body(def));
        starts_.push_back(def.position);
        return bodies_.back();
    }

    /// The same, with a shape of its own.
    BodyId add(const Geometry& geometry, BodyDef def = {}, const Material& material = {}) {
        def.shape = add_shape(geometry, material);
        return add(def);
    }

    BodyId add_static(const Geometry& geometry, const Vec3& position = {}, const Material& material = {}) {
        return add(geometry, {.position = position, .motion = Motion::Static}, material);
    }

    /// Its top is at y = 0.
    BodyId add_floor(const Material& material = {}) { return add_static(Box{{150, 1, 150}}, {0, -1, 0}, material); }

    /// Calls `watch` after every step.
    template <class Watch>
    void run(double seconds, const Watch& watch, double time_step = kTimeStep) {
        for (long left = std::lround(seconds / time_step); left > 0; --left) {
            step(time_step);
            watch();
        }
    }

    void run(double seconds) {
        run(seconds, [] {});
    }

    [[nodiscard]] const std::vector<BodyId>& bodies() const { return bodies_; }
    [[nodiscard]] Totals totals() const { return totals_of(*this, bodies_); }
    [[nodiscard]] double speed(BodyId body) const { return length(velocity(body)); }

    /// The farthest that any body is from where it was added.
    [[nodiscard]] double drift() const {
        double most = 0;
        for (std::size_t i = 0; i < bodies_.size(); ++i) most = worse(most, distance(position(bodies_[i]), starts_[i]));
        return most;
    }

    [[nodiscard]] double top_speed() const {
        double most = 0;
        for (const BodyId body : bodies_) most = worse(most, speed(body));
        return most;
    }

private:
    Catch::ScopedMessage note_;
    std::vector<BodyId> bodies_;
    std::vector<Vec3> starts_;
};

}  // namespace cairn::test
