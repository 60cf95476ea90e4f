// usage: yard_cpp yard.json
//
// The game of yard.c, in C++. It prints the same.
#include <cairn/cairn.hpp>
#include <cairn/scene_file.hpp>
#include <cinttypes>
#include <cstdio>

namespace {

constexpr std::uint64_t kRock = 1;
constexpr int kRocks = 6;

struct Game {
    cairn::Character player;
    int tick = 0, shots = 0, impacts = 0;
};

/// Returns the gate's hinge.
cairn::JointId build_level(cairn::World& world, const char* file) {
    const cairn::JointId hinge = cairn::load_scene(world, file).joints[0];
    world.set_motor(hinge, cairn::Motor{.target = -1.5, .max_force = 60});

    const cairn::ShapeId hull = world.add_shape(cairn::Hull{{{-0.4, 0, -0.4},
                                                             {0.4, 0, -0.4},
                                                             {0.4, 0, 0.4},
                                                             {-0.4, 0, 0.4},
                                                             {-0.3, 0.5, -0.3},
                                                             {0.3, 0.5, -0.3},
                                                             {0.3, 0.5, 0.3},
                                                             {-0.3, 0.5, 0.3}}});
    for (int i = 0; i < kRocks; ++i)
        world.add_body(
            {.shape = hull, .position = {0.125, 0.5 * i, 10}, .reports = {.hits = true}, .user_data = kRock});
    return hinge;
}

void shoot(cairn::World& world, Game& game) {
    const cairn::Vec3 feet = game.player.position();
    const cairn::Filter rocks{.accept = [&](cairn::BodyId body) { return world.user_data(body) == kRock; }};
    const auto hit = world.cast_ray({.origin = {feet.x, 0.25, feet.z}, .direction = {0, 0, 1}}, rocks);
    if (!hit) return;
    world.apply_impulse({.body = hit->body, .linear = {0, 0, 1500}, .point = hit->point});
    ++game.shots;
}

/// Two seconds, at 50 frames a second.
void play(cairn::World& world, Game& game) {
    const auto give_input = [&](double time_step) {
        game.player.move(world, {.velocity = {0, 0, 1.5}}, time_step);
        if (++game.tick % 50 == 0) shoot(world, game);
    };
    const auto read_events = [&](double /*time_step*/) { game.impacts += int(world.events().hits.size()); };
    cairn::FixedStep loop;
    for (int frame = 0; frame < 100; ++frame) loop.advance(world, 0.02, give_input, read_events);
    std::printf("step %d: %d shots, %d impacts, hash %016" PRIx64 "\n", game.tick, game.shots, game.impacts,
                world.hash());
}

}  // namespace

int main(int argc, char** argv) {
    cairn::World world;
    const cairn::JointId hinge = build_level(world, argc > 1 ? argv[1] : "yard.json");
    Game game{cairn::Character(world, {})};
    play(world, game);

    const Game saved_game = game;
    cairn::Snapshot snapshot;
    world.save(snapshot);
    play(world, game);

    game = saved_game;
    world.restore(snapshot);
    play(world, game);

    std::printf("the gate is at %.2f rad\n", world.joint_state(hinge).position);
    try {
        world.step(-1);
    } catch (const cairn::Error& error) {
        std::printf("refused: %s\n", error.what());
    }
}
