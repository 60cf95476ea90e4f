#pragma once

#include <cairn/scene.hpp>
#include <memory>
#include <span>

namespace cairn::bench {

/// An engine that holds a scene of boxes, spheres, capsules and hulls, with no joints and no sleep.
class Rival {
public:
    virtual ~Rival() = default;

    virtual void step(double time_step) = 0;
    [[nodiscard]] virtual double height_of(std::size_t body) const = 0;
};

/// These build the scene in Bullet or in ODE, with that engine's default settings. `masses` has an entry for each body,
/// which is 0 unless the body is dynamic. A hull's centre of mass is taken to be its origin.
std::unique_ptr<Rival> make_bullet(const Scene& scene, std::span<const double> masses);
std::unique_ptr<Rival> make_ode(const Scene& scene, std::span<const double> masses);

}  // namespace cairn::bench
