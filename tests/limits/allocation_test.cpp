// A short game is played once for each allocation that it makes, and that allocation fails.
#include <functional>

#include "heap.hpp"
#include "support/world.hpp"
#include "world/test_modes.hpp"

namespace cairn::test {
namespace {

struct Game {
    World world;
    Snapshot snapshot{};
    std::vector<std::byte> bytes{};
    ShapeId shape{};
    BodyId body{};
};

/// One call to the world. It returns a number for what the call gave, or 0.
using Move = std::function<double(Game&)>;

World make_world(bool tight_lists) {
    return TestModes{.tight_lists = tight_lists, .least_to_shelve = 1}.make_world(
        {.device = DeviceKind::Cpu, .threads = 1});
}

double step(Game& game) {
    game.world.step(0.1);
    const Events& events = game.world.events();
    return double(events.contacts_begun.size() + 10 * events.hits.size() + 100 * events.fell_asleep.size() +
                  1000 * events.joints_broken.size() + 10000 * events.frozen.size());
}

Move add_shape(const Geometry& geometry, const Material& material = {}) {
    return [=](Game& game) { return (game.shape = game.world.add_shape(geometry, material)).index; };
}

Move add_body(const BodyDef& def) {
    return [=](Game& game) {
        BodyDef shaped = def;
        shaped.shape = game.shape;
        return (game.body = game.world.add_body(shaped)).index;
    };
}

/// Crates fall asleep and are shelved, and then each feature comes into use.
std::vector<Move> script() {
    const Reports all{.contacts = true, .hits = true, .sleep = true, .moves = true};
    std::vector<Move> moves{add_shape(Box{{20, 1, 20}}), add_body({.position = -kY, .motion = Motion::Static}),
                            add_shape(Box{{0.5, 0.5, 0.5}}), add_body({.position = 0.5 * kY}),
                            add_body({.position = 1.5 * kY})};
    moves.insert(moves.end(), 10, step);
    moves.insert(moves.end(),
                 {[](Game& game) { return game.world.save(game.snapshot), 0; },
                  add_shape(Compound{{{Sphere{0.3}, -0.3 * kX}, {Cylinder{0.3, 0.3}, 0.3 * kX}}}, {.restitution = 0.5}),
                  add_body({.position = 2.5 * kY, .velocity = -3 * kY, .reports = all}),
                  step,
                  add_body({.position = {5, 2, 0}}),
                  [](Game& game) {
                      const HingeJoint hinge{.body_a = game.body, .anchor = {5, 3, 0}, .motor = Motor{1, {}, 10}};
                      return game.world.add_joint(hinge, {.break_force = 1}).index;
                  },
                  [](Game& game) {
                      return game.world.apply_impulse({game.body, kX}), 0;
                  },
                  step,
                  add_body({.position = {1e9 - 1, 0, 0}, .velocity = 100 * kX}),
                  step,
                  [](Game& game) {
                      return game.world.cast_ray({{0, 9, 0}, -kY}).value().distance;
                  },
                  [](Game& game) { return game.world.contacts().size(); },
                  [](Game& game) { return game.world.poses()[1].position[1]; },
                  [](Game& game) { return game.world.remove_body(game.body), 0; },
                  step,
                  [](Game& game) { return (game.bytes = game.world.save()).size(); },
                  [](Game& game) { return game.world.restore(game.snapshot), 0; },
                  step,
                  [](Game& game) { return game.world.restore(game.bytes), 0; },
                  step});
    return moves;
}

/// What each move gives when nothing fails, and the hash before it and at the end.
struct Reference {
    std::vector<Move> moves = script();
    std::vector<double> results;
    std::vector<std::uint64_t> hashes;
    std::vector<std::byte> last_state;
    std::uint64_t next_hash;  // a step later

    Reference() {
        Game game{make_world(false)};
        for (const Move& move : moves) {
            hashes.push_back(game.world.hash());
            results.push_back(move(game));
        }
        hashes.push_back(game.world.hash());
        last_state = game.world.save();
        step(game);
        next_hash = game.world.hash();
    }
};

TEST_CASE("Whichever buffer can't be had the call changes nothing and can be made again", "[memory]") {
    const Reference reference;
    const bool tight_lists = GENERATE(false, true);
    long errors = 0;
    for (long number = 0;; ++number) {
        Game game{make_world(tight_lists)};
        const heap::Failure failure(heap::Use::Buffer, number);
        for (std::size_t i = 0; i < reference.moves.size(); ++i) {
            CAPTURE(tight_lists, number, i);
            double result = 0;
            try {
                result = reference.moves[i](game);
            } catch (const Error& error) {
                ++errors;
                REQUIRE(error.kind() == Error::Kind::OutOfMemory);
                REQUIRE_THAT(error.what(), says("asked for") && says("bytes"));
                REQUIRE(game.world.hash() == reference.hashes[i]);
                result = reference.moves[i](game);
            }
            REQUIRE(result == reference.results[i]);
        }
        const bool was_last = !failure.happened();
        if (was_last) break;
        REQUIRE(game.world.hash() == reference.hashes.back());
    }
    CHECK(errors > 100);
}

TEST_CASE("Whichever record can't be had the world goes on from a snapshot and leaks nothing", "[memory]") {
    const Reference reference;
    long errors = 0;
    for (bool failed = true; failed;) {
        CAPTURE(errors);
        const std::size_t before = heap::bytes_in_use();
        std::uint64_t hash = 0;
        {
            Game game{make_world(false)};
            try {
                const heap::Failure failure(heap::Use::Other, errors);
                for (const Move& move : reference.moves) move(game);
                failed = failure.happened();
            } catch (const std::bad_alloc&) {
            }
            ++errors;
            game.world.restore(reference.last_state);
            step(game);
            hash = game.world.hash();
        }
        const std::size_t after = heap::bytes_in_use();
        REQUIRE(hash == reference.next_hash);
        REQUIRE(after == before);
    }
    CHECK(errors > 100);
}

TEST_CASE("A world that can't be made leaks nothing", "[memory]") {
    const heap::Use use = GENERATE(heap::Use::Buffer, heap::Use::Other);
    long number = 0;
    for (bool made = false; !made; ++number) {
        const std::size_t before = heap::bytes_in_use();
        try {
            const heap::Failure failure(use, number);
            const World world({.device = DeviceKind::Cpu, .threads = 3});
            made = true;
        } catch (const std::bad_alloc&) {
        } catch (const Error& error) {
            if (error.kind() != Error::Kind::OutOfMemory) throw;
        }
        const std::size_t after = heap::bytes_in_use();
        REQUIRE(after == before);
    }
    CHECK(number > 1);
}

}  // namespace
}  // namespace cairn::test
