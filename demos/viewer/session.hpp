#pragma once

#include <cairn/actuators.hpp>
#include <cairn/scene.hpp>
#include <filesystem>

#include "viewer/display.hpp"
#include "viewer/film.hpp"
#include "viewer/frame.hpp"
#include "viewer/history.hpp"
#include "viewer/saved_start.hpp"

namespace cairn::viewer {

/// An open scene: its world, and what the user does to it. It knows nothing of windows or pacing. A body's index is the
/// same in the scene and the world, unless a saved start has slots that are not in use.
class Session {
public:
    /// With a film, the world is never stepped, only posed, and whatever would change the run is refused.
    Session(Scene scene, WorldDef def, std::optional<Film> film = {}, SavedStart saved = {});

    void step(const scenes::Stick& stick = {});
    /// Goes back to the start, and keeps the settings.
    void reset();
    void scrub_to(int step);
    void scrub_by(double seconds);
    /// Saves the time and the memory that scrubbing needs.
    void keep_no_history() { keeps_history_ = false; }
    void set_settings(const Settings& settings);
    void set_control(std::size_t actuator, double control);
    /// Goes on from the present state. The history is lost.
    void set_device(DeviceKind device);
    /// Likewise, but contacts start cold, and balls that were shot are lost.
    void set_precision(Precision precision);

    /// Picks the body that the ray hits, and takes hold of it if it is dynamic. Returns whether it did.
    bool grab(const Ray& ray);
    void drag(const Ray& ray) { play_.hand.aim(ray); }
    void release() { play_.hand.release(world_); }
    void unpick() { picked_ = {}; }
    void shoot(const Ray& ray);
    /// Where the ray hits. The blast is wider from further away, so it always fills the same share of the view.
    void explode_at(const Ray& ray);
    void save(const std::filesystem::path& file);

    /// Leaves the timing of frames to the caller.
    [[nodiscard]] Frame frame(const Display& display);
    /// Around the bodies that move.
    [[nodiscard]] Extent action() const;
    [[nodiscard]] double time_step() const { return scene_.time_step; }
    /// For the next scene that is opened.
    [[nodiscard]] const WorldDef& def() const { return def_; }
    [[nodiscard]] const World& world() const { return world_; }

private:
    void copy_poses(Frame& frame);
    /// Poses the bodies, if the film has them at that step.
    bool show_film_at(int step);
    void require_live() const;
    /// With the bodies as they stand, and without the joints that broke.
    [[nodiscard]] Scene present_scene() const;
    /// `world` has no bodies but those of `scene`, and any that its pilot added after them.
    void adopt(Scene scene, World world, std::vector<JointId> joints);

    Scene scene_;  ///< What the world was built from. A change of precision rewinds its joints and actuators.
    std::vector<SceneJoint> first_joints_;
    std::vector<SceneActuator> first_actuators_;
    WorldDef def_;
    std::optional<Film> film_;
    SavedStart saved_;
    std::vector<JointId> joints_;  ///< In the scene's order.
    World world_;
    std::vector<BodyId> bodies_;  ///< In the scene's order.
    Play play_;
    History history_;
    std::shared_ptr<const Staging> staging_;
    std::vector<std::shared_ptr<DeviceBuffer>> device_buffers_;
    BodyId picked_;
    bool keeps_history_ = true;
    double step_milliseconds_ = 0;
};

}  // namespace cairn::viewer
