// A short game is played once for each allocation that it makes, and that allocation fails.
#pragma once

#include <functional>

#include "heap.hpp"
#include "support/world.hpp"

namespace cairn::test {

/// How memory is lacking, and what the player does about it.
struct Shortage {
    heap::Use use;
    bool lasts;  ///< Until a call throws, so that there is no memory with which to recover either.
    bool looks;  ///< At the state, before the call is made again. Looking sends the edits that wait.
};

inline Shortage each_shortage() {
    using enum heap::Use;
    return GENERATE(Shortage{Buffer, false, true}, Shortage{Buffer, true, false}, Shortage{Other, false, false},
                    Shortage{Other, true, true});
}

/// A Game has a state() that can be compared.
template <class Game>
struct Script {
    /// One call that may take memory, and nothing else that does. It returns a number for what the call gave, or 0.
    using Move = std::function<double(Game&)>;

    std::function<Game()> start;
    std::vector<Move> moves;

    /// Requires that a call that fails says so, changes nothing and can be made again, and that nothing leaks. Returns
    /// how many failed.
    [[nodiscard]] long fail_each_allocation(const Shortage& shortage) const {
        const Reference reference = play();
        long errors = 0;
        for (long number = 0;; ++number) {
            heap::Failure failure(shortage.use, number, shortage.lasts);
            const std::size_t before = heap::bytes_in_use();
            const Outcome outcome = play(reference, failure, shortage);
            const std::size_t after = heap::bytes_in_use();
            CAPTURE(shortage.use, shortage.lasts, shortage.looks, number, outcome.failed_move, outcome.move);
            REQUIRE(outcome.fault == std::string_view());
            REQUIRE(after == before);
            if (!failure.happened()) return errors;
            errors += outcome.failed_move >= 0;
        }
    }

private:
    struct Reference {
        std::vector<double> results;
        std::vector<decltype(std::declval<Game&>().state())> states;  // before each move, and at the end
    };

    /// It holds no memory, as Catch's assertions would.
    struct Outcome {
        std::string_view fault;
        int move = 0, failed_move = -1;
    };

    [[nodiscard]] Reference play() const {
        Reference reference;
        Game game = start();
        for (const Move& move : moves) {
            reference.states.push_back(game.state());
            reference.results.push_back(move(game));
        }
        reference.states.push_back(game.state());
        return reference;
    }

    Outcome play(const Reference& reference, heap::Failure& failure, const Shortage& shortage) const {
        Game game = start();
        int failed = -1;
        for (int i = 0; i < std::ssize(moves); ++i) {
            double result = 0;
            try {
                result = failure.watch([&] { return moves[i](game); });
            } catch (const Error& error) {
                failure.end();
                if (std::exchange(failed, i) >= 0) return {"a second call failed", i, failed};
                const std::string_view message = error.what();
                if (error.kind() != Error::Kind::OutOfMemory || !message.starts_with("out of host memory"))
                    return {"the error is of another kind", i, failed};
                if (!shortage.lasts && shortage.use == heap::Use::Buffer && message.find("asked for") == message.npos)
                    return {"the error lacks the buffer's size", i, failed};
                if (shortage.looks && game.state() != reference.states[i]) return {"the state changed", i, failed};
                result = moves[i](game);
            } catch (const std::bad_alloc&) {
                return {"it threw std::bad_alloc", i, i};
            }
            if (result != reference.results[i]) return {"a call gave another result", i, failed};
        }
        return {game.state() == reference.states.back() ? "" : "the game ended otherwise", 0, failed};
    }
};

}  // namespace cairn::test
