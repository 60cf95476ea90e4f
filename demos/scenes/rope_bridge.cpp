// Planks that hang from two ropes across a gorge. Crates drop on them.
#include "scenes/parts.hpp"

namespace cairn::scenes {
namespace {

constexpr int kPlanks = 16;
constexpr double kHalfSpan = 5;
constexpr double kDeckHalfWidth = 0.8;
constexpr double kCliff = 4;
constexpr double kSag = 0.9;
constexpr Vec3 kRailHeight{0, 1, 0};

/// A point of the deck, `planks` from its start.
Vec3 on_deck(double planks, double z = 0) {
    const double along = 2 * planks / kPlanks - 1;
    return {along * kHalfSpan, kCliff - kSag * (1 - along * along), z};
}

std::size_t add_cliffs(Scene& scene) {
    std::vector<Child> parts{block({-kHalfSpan - 3, 0, -2.5}, {-kHalfSpan, kCliff, 2.5}),
                             block({kHalfSpan, 0, -2.5}, {kHalfSpan + 3, kCliff, 2.5})};
    for (const int end : {0, kPlanks}) {
        for (const double z : {-kDeckHalfWidth, kDeckHalfWidth})
            parts.push_back(rod(on_deck(end, z), on_deck(end, z) + 1.1 * kRailHeight, 0.08));
    }
    return add_structure(scene, "cliffs", parts);
}

void add_rail(Scene& scene, std::size_t cliffs, const std::vector<std::size_t>& planks, double z) {
    // The ropes pass through each other, but not through anything else.
    const auto add_rope = [&](const Vec3& from, const Vec3& to, double radius) {
        const std::size_t rope = add_part(scene, rod(from, to, radius), 2);
        BodyDef& def = scene.bodies[rope].def;
        def.user_data = kHemp;
        def.layers = 2;
        def.mask = 1;
        def.inertia = Inertia{{0.1, 0.1, 0.1}};
        def.angular_damping = 1;
        return rope;
    };
    std::size_t previous = cliffs;
    Vec3 knot = on_deck(0, z) + kRailHeight;
    for (int index = 0; index <= kPlanks; ++index) {
        const Vec3 foot = on_deck(index < kPlanks ? index + 0.5 : kPlanks, z);
        const std::size_t rope = add_rope(knot, foot + kRailHeight, 0.03);
        add_joint(scene, previous, rope, BallJoint{.anchor = knot});
        previous = rope;
        knot = foot + kRailHeight;
        if (index == kPlanks) break;
        const std::size_t hanger = add_rope(foot, knot, 0.015);
        add_joint(scene, rope, hanger, BallJoint{.anchor = knot});
        add_joint(scene, planks[index], hanger, BallJoint{.anchor = foot});
    }
    add_joint(scene, cliffs, previous, BallJoint{.anchor = knot});
}

}  // namespace

Scene rope_bridge() {
    Scene scene{.steps = 480};
    add_ground(scene);
    const std::size_t cliffs = add_cliffs(scene);
    const std::size_t shape = add_shape(scene, "plank", Box{{0.04, 0.27, kDeckHalfWidth + 0.05}});
    std::vector<std::size_t> planks;
    for (int index = 0; index < kPlanks; ++index) {
        const std::size_t plank =
            add_body(scene, shape, on_deck(index + 0.5), pointing(on_deck(index + 1) - on_deck(index)));
        scene.bodies[plank].def.mass = 15;
        scene.bodies[plank].def.user_data = kWood;
        scene.bodies[plank].def.linear_damping = 0.5;
        add_joint(scene, planks.empty() ? cliffs : planks.back(), plank,
                  HingeJoint{.anchor = on_deck(index), .axis = kZ});
        planks.push_back(plank);
    }
    add_joint(scene, cliffs, planks.back(), HingeJoint{.anchor = on_deck(kPlanks), .axis = kZ});
    for (const double z : {-kDeckHalfWidth, kDeckHalfWidth}) add_rail(scene, cliffs, planks, z);

    const std::size_t crate = add_shape(scene, "crate", Box{{0.35, 0.35, 0.35}});
    for (int index = 0; index < 4; ++index) {
        const Vec3 place{centred(index, 4) * 1.5, kCliff + 0.5 + 0.4 * index, 0};
        BodyDef& def = scene.bodies[add_body(scene, crate, place, rotation_about(kY, 0.3 * index))].def;
        def.mass = 40;
        def.linear_damping = 0.5;
    }
    return scene;
}

}  // namespace cairn::scenes
