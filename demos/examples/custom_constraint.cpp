// A pulley, which Cairn has no joint for. One row keeps the rope's length: the speeds at which the two weights leave
// their wheels add up to 0. With 3 kg and 1 kg, they accelerate at g / 2 and the rope carries 14.7 N.
#include <cairn/cairn.hpp>
#include <cstdio>

namespace {

struct Pulley {
    cairn::BodyId a, b;
    cairn::Vec3 wheel_a, wheel_b;
    double rope = 0;

    /// The error is the slack, and the other terms are its derivatives. A rope only pulls, so the force is at least 0.
    [[nodiscard]] cairn::CustomRow row(const cairn::World& world) const {
        const cairn::Vec3 up_a = wheel_a - world.position(a);
        const cairn::Vec3 up_b = wheel_b - world.position(b);
        return {.linear_a = 1 / length(up_a) * up_a,
                .linear_b = 1 / length(up_b) * up_b,
                .error = rope - length(up_a) - length(up_b),
                .lower = 0};
    }
};

}  // namespace

int main() {
    cairn::World world;
    const cairn::ShapeId weight = world.add_shape(cairn::Sphere{0.2});
    const Pulley pulley{.a = world.add_body({.shape = weight, .position = {-1, 0, 0}, .mass = 3}),
                        .b = world.add_body({.shape = weight, .position = {1, 0, 0}, .mass = 1}),
                        .wheel_a = {-1, 5, 0},
                        .wheel_b = {1, 5, 0},
                        .rope = 10};
    const cairn::JointId rope = world.add_joint(cairn::CustomJoint{pulley.a, pulley.b, {pulley.row(world)}});

    for (int i = 0; i < 60; ++i) {
        world.set_rows(rope, std::array{pulley.row(world)});
        world.step(1.0 / 60);
    }
    std::printf("After 1 s the light weight rises at %.1f m/s, and the rope carries %.1f N\n",
                world.velocity(pulley.b).y, world.row_forces(rope)[0]);
}
