#pragma once

#include <cairn/vec3_math.hpp>

#include "scenes/library.hpp"
#include "support/catch.hpp"

/// A scene in a world on the CPU, with its pilot if it has one.
struct Played {
    explicit Played(cairn::Scene given) : scene(std::move(given)) {}
    explicit Played(std::string_view name) : Played(cairn::scenes::make(name)) {}

    void step(int steps, const cairn::scenes::Stick& stick = {}) {
        for (int done = 0; done < steps; ++done) {
            if (pilot) pilot->steer(world, stick, scene.time_step);
            world.step(scene.time_step);
        }
    }
    void finish() { step(scene.steps); }

    /// The bodies whose shape's name starts so.
    [[nodiscard]] std::vector<cairn::BodyId> shaped(std::string_view name) const {
        std::vector<cairn::BodyId> found;
        for (std::size_t index = 0; index < bodies.size(); ++index) {
            if (scene.shapes[scene.bodies[index].shape].name.starts_with(name)) found.push_back(bodies[index]);
        }
        REQUIRE(!found.empty());
        return found;
    }
    /// The cosine of a body's lean.
    [[nodiscard]] double uprightness(cairn::BodyId body) const { return rotate(world.rotation(body), {0, 1, 0}).y; }
    [[nodiscard]] double moved(cairn::BodyId body) const {
        return length(world.position(body) - scene.bodies[body.index].def.position);
    }

    cairn::Scene scene;
    cairn::World world{{.device = cairn::DeviceKind::Cpu, .threads = 1}};
    std::vector<cairn::BodyId> bodies = add_scene(world, scene);
    std::unique_ptr<cairn::scenes::Pilot> pilot = cairn::scenes::make_pilot(world, scene);
};
