// From the control values of a scene's actuators to the springs and forces of its joints.
#pragma once

#include <cairn/batch.hpp>
#include <cairn/scene.hpp>
#include <string_view>

namespace cairn {

/// It holds no controls and no handles, so one serves every world that was made from the scene.
class Actuators {
public:
    Actuators() = default;
    /// These throw cairn::Error for an actuator that no drive could follow.
    explicit Actuators(const Scene& scene);
    /// For joints that are in a world, and have had no controls yet.
    Actuators(std::vector<SceneActuator> actuators, const World& world, std::span<const JointId> joints);

    [[nodiscard]] const std::vector<SceneActuator>& list() const { return actuators_; }
    /// Throws cairn::Error if none has the name.
    [[nodiscard]] std::size_t index_of(std::string_view name) const;
    [[nodiscard]] std::vector<double> first_controls() const;

    /// One for each joint that has an actuator, in the order of the joints. Give a control for each actuator. Each is
    /// clamped to its control_range.
    [[nodiscard]] std::vector<JointDrive> drives(std::span<const double> controls) const;

    /// Gives those drives to a world, all or none. They hold until they are set again. `joints` are the handles that
    /// add_scene gave, and one that has been removed is passed over.
    void apply(World& world, std::span<const JointId> joints, std::span<const double> controls) const;

    /// Lets Batch::set take `controls`, in place of any earlier actuators. Each world must begin with the scene's
    /// joints.
    void attach_to(Batch& batch) const { batch.set_actuators(actuators_, own_drives_); }
    /// Whether the batch's controls act as these actuators' do.
    [[nodiscard]] bool match(const Batch& batch) const { return batch.has_actuators(actuators_, own_drives_); }

private:
    template <class FreedomOf>
    void find_own_drives(std::size_t joint_count, const FreedomOf& freedom_of);

    std::vector<SceneActuator> actuators_;
    std::vector<JointDrive> own_drives_;  // without the actuators', in the order of the joints
};

}  // namespace cairn
