// Turns the command line's SCENE into a scene, or into a world that is ready to step.
#pragma once

#include "command_line.hpp"
#include "records/recording.hpp"

namespace cairn::tool {

struct FrozenBody {
    std::size_t body = 0;  ///< Its place in the scene.
    std::int64_t step = 0;
};

struct SceneRun {
    Origin origin;  ///< Its counts of steps are kept up to date by step().
    World world;
    std::vector<BodyId> bodies;        ///< In the scene's order, which is also that of their indices.
    std::vector<JointId> joints;       ///< Likewise. Those that have broken keep their places.
    std::vector<FrozenBody> frozen{};  ///< In the order in which they blew up.
    std::vector<std::pair<std::string, BodyId>> named_bodies{};  ///< Only if `origin` lacks the bodies.

    /// Calls take_step(world, time step), and counts it.
    template <class TakeStep>
    void step(const TakeStep& take_step) {
        take_step(world, origin.scene.time_step);
        ++origin.step;
        --origin.steps_left;
        note_frozen();
    }

    void note_frozen();
    [[nodiscard]] std::string describe(const FrozenBody& lost) const;
    [[nodiscard]] Frame frame(bool with_bodies) const;
    /// The bodies are kept at multiples of `every`, and after the last step.
    [[nodiscard]] bool keeps_bodies(int every) const { return origin.step % every == 0 || origin.steps_left == 0; }
};

/// A snapshot goes on with the bits of an unbroken run, unless it is jittered.
[[nodiscard]] SceneRun start_run(const Options& options);
/// The same, but `origin` may lack the scene's shapes, bodies and joints, which can take more memory than the world.
[[nodiscard]] SceneRun start_lean_run(const Options& options);

/// With no jitter. A snapshot gives its bodies as they stood, without its contacts and sleep, and sets the precision
/// in `options` unless one was asked for.
[[nodiscard]] Scene open_scene(Options& options);

/// Whether SCENE is a file that `is_kind`. The name of a built-in scene never is.
[[nodiscard]] bool names_file(const Options& options, bool (*is_kind)(const std::filesystem::path&));

}  // namespace cairn::tool
