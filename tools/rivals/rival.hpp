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

/// Each has its engine's default settings. `masses` has one for each body, which is 0 unless it is dynamic. A hull's
/// centre of mass is taken to be its origin.
std::unique_ptr<Rival> make_bullet(const Scene& scene, std::span<const double> masses);
std::unique_ptr<Rival> make_ode(const Scene& scene, std::span<const double> masses);

}  // namespace cairn::bench
