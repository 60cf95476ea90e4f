// A client gets the player's input six frames late. It guesses that the input has not changed, and where that was
// wrong, goes back and plays those frames again. It ends with the same bits as a server that never had to guess.
#include <array>
#include <cairn/cairn.hpp>
#include <cstdio>

namespace {

constexpr double kTimeStep = 1.0 / 60;
constexpr int kFrames = 180;
constexpr int kDelay = 6;

/// Along z. The player always runs along x, into the crates.
double sidestep_at(int frame) {
    return frame / 40 % 2 == 0 ? 0 : 1;
}

struct Game {
    cairn::World world;
    cairn::Character player{world, {.position = {-2, 0, 0}}};

    Game() {
        world.add_body({.shape = world.add_shape(cairn::Plane{}), .motion = cairn::Motion::Static});
        const cairn::ShapeId crate = world.add_shape(cairn::Box{{0.25, 0.25, 0.25}});
        for (int level = 0; level < 4; ++level)
            for (int i = 0; i < 4; ++i)
                world.add_body({.shape = crate, .position = {0, 0.25 + 0.5 * level, 0.55 * i - 0.5}, .mass = 4});
    }

    void step(double sidestep) {
        player.move(world, {.velocity = {2, 0, sidestep}}, kTimeStep);
        world.step(kTimeStep);
    }
};

/// The game before a frame, and the input that the frame was played with.
struct Saved {
    cairn::Snapshot world;
    std::optional<cairn::Character> player;
    double sidestep = 0;
};

}  // namespace

int main() {
    Game server, client;
    std::array<Saved, kDelay + 1> history;
    double latest = 0;
    int rollbacks = 0;

    const auto play = [&](int frame) {
        Saved& saved = history[frame % history.size()];
        client.world.save(saved.world);
        saved.player = client.player;
        saved.sidestep = latest;
        client.step(latest);
    };

    for (int frame = 0; frame < kFrames; ++frame) {
        server.step(sidestep_at(frame));
        if (const int heard = frame - kDelay; heard >= 0) {
            latest = sidestep_at(heard);
            if (const Saved& saved = history[heard % history.size()]; saved.sidestep != latest) {
                client.world.restore(saved.world);
                client.player = *saved.player;
                for (int again = heard; again < frame; ++again) play(again);
                ++rollbacks;
            }
        }
        play(frame);
    }

    const bool same =
        client.world.hash() == server.world.hash() && client.player.position() == server.player.position();
    std::printf("After %d rollbacks, the client and the server %s\n", rollbacks, same ? "agree" : "differ");
    return same ? 0 : 1;
}
