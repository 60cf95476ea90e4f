#pragma once

#include <cairn/world.hpp>
#include <vector>

namespace cairn::viewer {

/// Shoots balls that suit the size of a world's bodies.
class Cannon {
public:
    /// After this many, the oldest ball is shot again.
    static constexpr int kMostBalls = 64;

    explicit Cannon(const World& world);

    /// The ball is aimed high enough to land where the ray does.
    void shoot(World& world, const Ray& ray);
    [[nodiscard]] double radius() const { return radius_; }
    /// The same cannon, for another world.
    [[nodiscard]] Cannon reloaded() const { return {radius_, mass_}; }

private:
    Cannon(double radius, double mass) : radius_(radius), mass_(mass) {}

    double radius_ = 0.25;
    double mass_ = 100;
    ShapeId shape_;
    std::vector<BodyId> balls_;
    int shots_ = 0;
};

/// Throws the dynamic bodies within `radius` outwards and upwards, the nearest by about that far.
void explode(World& world, const Vec3& centre, double radius);

}  // namespace cairn::viewer
