// Seeded things that are hard to keep from tunnelling, and containers and ground to try them on.
#pragma once

#include <cstdlib>

#include "support/random.hpp"
#include "support/world.hpp"

namespace cairn::test {

inline constexpr Material kSlick{.friction = 0};

/// Calls check(random, precision) for each seed.
template <class Check>
void for_each_seed(const Check& check) {
    const char* text = std::getenv("CAIRN_RANDOM_CONTACTS");
    const Precision precision = each_precision();
    for (int seed = 0; seed < (text != nullptr ? std::atoi(text) : 3); ++seed) {
        CAPTURE(seed);
        TestRandom random(seed);
        check(random, precision);
    }
}

/// Evenly spread on a logarithmic scale.
double between_powers(TestRandom& random, double low, double high);

Vec3 direction(TestRandom& random);

/// A card, a coin, a pin, a marble or a shard: up to 0.4 m long, and down to 1 mm thick.
Geometry thin_thing(TestRandom& random);

/// Two to four of those, which need not touch each other.
Geometry thin_compound(TestRandom& random);

/// A cone on its point, 4 cm high and 4 cm in radius.
Hull spinning_top();

/// In the world's frame: the centre of mass of each of a body's convex parts.
class PartCentres {
public:
    PartCentres(BodyId body, const Geometry& geometry);
    [[nodiscard]] std::vector<Vec3> in(const World& world) const;

private:
    BodyId body_;
    std::vector<Vec3> own_;
};

enum class Walls { Mesh, Boxes, Compound };

/// A closed cube, whose inside reaches 1 m each way from `def.position`. Its walls are one mesh, six bodies, which
/// can't turn, or one compound. Returns a body with the cube's frame.
BodyId add_room(TestWorld& world, Walls walls, double thickness, const BodyDef& def);

/// A field of 31 by 31 heights round the origin, of up to a fifth of the pitch, with a high rim.
HeightField rough_ground(TestRandom& random, double pitch);

}  // namespace cairn::test
