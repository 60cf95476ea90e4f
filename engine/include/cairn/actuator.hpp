// Actuators as data. <cairn/actuators.hpp>, of cairn::io, puts their controls into worlds and batches.
#pragma once

#include <cairn/joint.hpp>
#include <string>
#include <vector>

namespace cairn {

/// constant + length · (an actuator's length) + speed · (the rate of that length)
struct AffineTerms {
    double constant = 0, length = 0, speed = 0;

    friend bool operator==(const AffineTerms&, const AffineTerms&) = default;
};

struct Transmission {
    std::size_t joint = 0;  ///< An index into Scene::joints: a hinge, a slider, a distance joint or a tendon.
    double gear = 1;

    friend bool operator==(const Transmission&, const Transmission&) = default;
};

/// Turns a control value into forces on joints, as MuJoCo's actuators do. Its length is the sum of gear · position over
/// its joints, its force is gain · control + bias, and each joint gets gear times that. One whose force depends on its
/// length or its speed can have only one joint. <cairn/actuators.hpp> puts controls into a world.
struct SceneActuator {
    std::string name{};
    std::vector<Transmission> joints{};
    AffineTerms gain{1, 0, 0};
    AffineTerms bias{};
    Limits control_range{};
    Limits force_range{};
    double control = 0;  ///< The one that it starts with.
};

/// The Freedom::spring and Freedom::force of a joint: its own, with its actuators' added.
struct JointDrive {
    std::size_t joint = 0;  ///< An index into Scene::joints.
    std::optional<Spring> spring{};
    double force = 0;

    friend bool operator==(const JointDrive&, const JointDrive&) = default;
};

}  // namespace cairn
