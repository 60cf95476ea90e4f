// Shots are bodies. Each is removed when it hits something, or is old.
#pragma once

#include <algorithm>
#include <vector>

#include "level.hpp"

namespace game {

class Gun {
public:
    explicit Gun(cairn::World& world) : shape_(world.add_shape(cairn::Sphere{0.03})) {}

    void fire(cairn::World& world, const cairn::Vec3& from, const cairn::Vec3& at) {
        const cairn::BodyId body = world.add_body({.shape = shape_,
                                                   .position = from,
                                                   .mass = 0.05,
                                                   .velocity = 80 / length(at - from) * (at - from),
                                                   .gravity_scale = 0,
                                                   .layers = kShots,
                                                   .mask = ~(kShots | kPlayer),
                                                   .reports = {.hits = true}});
        shots_.push_back({body, 0.5});
        ++fired;
    }

    void after_step(cairn::World& world, double time_step) {
        for (const cairn::HitEvent& hit : world.events().hits) {
            for (Shot& shot : shots_) {
                if (shot.life <= 0 || (shot.body != hit.a && shot.body != hit.b)) continue;
                shot.life = 0;
                ragdoll_hits += int(world.definition(shot.body == hit.a ? hit.b : hit.a).layers == kRagdolls);
            }
        }
        for (Shot& shot : shots_) {
            shot.life -= time_step;
            if (shot.life <= 0) world.remove_body(shot.body);
        }
        std::erase_if(shots_, [](const Shot& shot) { return shot.life <= 0; });
    }

    [[nodiscard]] int in_flight() const { return int(shots_.size()); }

    int fired = 0, ragdoll_hits = 0;

private:
    struct Shot {
        cairn::BodyId body;
        double life;  ///< Seconds.
    };

    cairn::ShapeId shape_;
    std::vector<Shot> shots_;
};

}  // namespace game
