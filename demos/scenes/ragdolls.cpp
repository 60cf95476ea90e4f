// Scenes of figures made from capsules, hinges and ball joints.
#include "scenes/builder.hpp"
#include "scenes/figure.hpp"
#include "scenes/random.hpp"
#include "scenes/reference.hpp"

namespace cairn::scenes {

PartShapes add_part_shapes(Scene& scene) {
    return {.pelvis = add_shape(scene, "pelvis", Capsule{0.1, 0.08}),
            .chest = add_shape(scene, "chest", Capsule{0.13, 0.08}),
            .leg = add_shape(scene, "leg", Capsule{0.07, 0.14}),
            .arm = add_shape(scene, "arm", Capsule{0.05, 0.1}),
            .head = add_shape(scene, "head", Sphere{0.11})};
}

void add_figure(Scene& scene, const PartShapes& shapes, const Vec3& feet) {
    constexpr Vec3 kAcross{1, 0, 0};
    constexpr Vec3 kUp{0, 1, 0};
    const auto at = [&](double out, double up) { return Vec3{feet.x + out, feet.y + up, feet.z}; };
    const auto hinge = [](const Vec3& anchor, const Vec3& axis, double range) {
        return HingeJoint{.anchor = anchor, .axis = axis, .limits = Limits{-range, range}};
    };

    const std::size_t pelvis = add_body(scene, shapes.pelvis, at(0, 1), kOnItsSide);
    const std::size_t chest = add_body(scene, shapes.chest, at(0, 1.33));
    const std::size_t head = add_body(scene, shapes.head, at(0, 1.68));
    add_joint(scene, pelvis, chest, hinge(at(0, 1.11), kAcross, 0.5));
    add_joint(scene, chest, head, hinge(at(0, 1.56), kAcross, 0.6));
    for (const double side : {-1, 1}) {
        const std::size_t thigh = add_body(scene, shapes.leg, at(side * 0.11, 0.68));
        const std::size_t shin = add_body(scene, shapes.leg, at(side * 0.11, 0.24));
        add_joint(scene, pelvis, thigh, BallJoint{.anchor = at(side * 0.11, 0.9)});
        add_joint(scene, thigh, shin, hinge(at(side * 0.11, 0.46), kAcross, 1.2));

        const std::size_t upper_arm = add_body(scene, shapes.arm, at(side * 0.31, 1.42), kOnItsSide);
        const std::size_t forearm = add_body(scene, shapes.arm, at(side * 0.63, 1.42), kOnItsSide);
        add_joint(scene, chest, upper_arm, BallJoint{.anchor = at(side * 0.15, 1.42)});
        add_joint(scene, upper_arm, forearm, hinge(at(side * 0.47, 1.42), kUp, 1.2));
    }
}

namespace {

constexpr int kFiguresInHeap = 4;

Scene heaps_of_figures(int heaps, int figures_in_heap) {
    const Plots plots = lay_out_plots(heaps, 3, 3);
    Random random(1);
    Scene scene = awake_scene(300);
    add_floor(scene, plots.floor_half_width);
    const PartShapes shapes = add_part_shapes(scene);
    for (const Vec3& centre : plots.centres) {
        for (int level = 0; level < figures_in_heap; ++level) {
            add_figure(scene, shapes,
                       {centre.x + random.uniform(-0.2, 0.2), 0.2 + 2 * level, centre.z + random.uniform(-0.1, 0.1)});
        }
    }
    return scene;
}

}  // namespace

Scene ragdolls(int bodies) {
    constexpr double kPartsInHeap = kPartsInFigure * kFiguresInHeap;
    return heaps_of_figures(nearest_count(bodies / kPartsInHeap), kFiguresInHeap);
}

Scene ragdoll() {
    return heaps_of_figures(1, 1);
}

}  // namespace cairn::scenes
