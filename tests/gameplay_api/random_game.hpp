#pragma once

#include <set>

#include "helpers.hpp"
#include "support/random.hpp"

namespace cairn::test {

/// Makes random calls of every kind on a world. A copy goes on just as the original would, given the same state.
class RandomGame {
public:
    RandomGame(World& world, unsigned seed);

    /// Some edits and a step. With `noise`, it also reads at random between the edits.
    void play_frame(World& world, TestRandom* noise = nullptr);

    /// All that the world tells of itself, by subject. It checks what must hold in any world as it goes.
    using Report = std::vector<std::pair<std::string, std::vector<double>>>;
    [[nodiscard]] Report report(const World& world) const;

private:
    using Pair = std::pair<BodyId, BodyId>;

    bool one_in(int count) { return random_.below(count) == 0; }
    BodyId any_body(const World& world);
    Pose any_pose();
    Geometry any_convex();
    Freedom any_freedom();
    ShapeId add_shape(World& world);
    BodyDef any_def();
    void add_joint(World& world);
    void add_tray(World& world);
    void edit_body(World& world);
    void edit_joint(World& world);
    void edit(World& world);
    void follow_events(const World& world);

    TestRandom random_;
    ShapeId mesh_;
    std::vector<ShapeId> shapes_;
    std::vector<BodyId> bodies_;
    std::set<Pair> contacts_, visits_;
};

}  // namespace cairn::test
