// Ranks of figures are shoved off the top of a flight of stairs.
#include "scenes/figure.hpp"
#include "scenes/parts.hpp"
#include "scenes/random.hpp"

namespace cairn::scenes {

Scene stairs(int bodies) {
    constexpr int kSteps = 16;
    constexpr double kRise = 0.25;
    constexpr double kRun = 0.28;
    constexpr double kLane = 1.7;
    constexpr int kRanks = 3;

    const int figures = nearest_count(1.0 * bodies / kPartsInFigure);
    const int lanes = (figures + kRanks - 1) / kRanks;
    const double half_width = lanes * kLane / 2 + 1;
    Scene scene{.steps = 420};
    add_ground(scene);
    std::vector<Child> steps;
    for (int step = 0; step < kSteps; ++step) {
        const double top = (kSteps - step) * kRise;
        steps.push_back(block({-half_width, top - kRise, -1.5}, {half_width, top, step * kRun}));
    }
    add_structure(scene, "stairs", steps, {.friction = 0.15});

    Random random(1);
    const PartShapes shapes = add_part_shapes(scene);
    for (int figure = 0; figure < figures; ++figure) {
        const int rank = figure / lanes;
        const std::size_t first = scene.bodies.size();
        const Vec3 feet{centred(figure % lanes, lanes) * kLane + random.uniform(-0.05, 0.05),
                        kSteps * kRise + 0.05 + 0.6 * rank, -0.1 - 0.5 * rank};
        add_figure(scene, shapes, feet);
        const Vec3 shove{random.uniform(-0.3, 0.3), 0, random.uniform(2, 2.6)};
        const Vec3 spin{random.uniform(1, 2.5), random.uniform(-2, 2), 0};
        for (std::size_t part = first; part < scene.bodies.size(); ++part) {
            BodyDef& def = scene.bodies[part].def;
            def.velocity = shove + cross(spin, def.position - feet - kY);
            def.angular_velocity = spin;
            def.angular_damping = 0.5;
        }
    }
    return scene;
}

}  // namespace cairn::scenes
