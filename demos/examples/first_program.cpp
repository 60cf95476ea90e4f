#include <cairn/cairn.hpp>
#include <iostream>

int main() {
    cairn::World world;
    world.add_body(
        {.shape = world.add_shape(cairn::Box{{50, 1, 50}}), .position = {0, -1, 0}, .motion = cairn::Motion::Static});
    const auto ball = world.add_body({.shape = world.add_shape(cairn::Sphere{0.5}), .position = {0, 10, 0}});
    for (int i = 0; i < 120; ++i) world.step(1.0 / 60);
    std::cout << world.position(ball).y << '\n';
}
