// What the worlds of a batch have in common, for the kernels that read and write arrays by world. Bodies and joints are
// counted from their world's first.
#pragma once

#include "compute/range.hpp"
#include "math/rotation.hpp"
#include "state/actuator_law.hpp"

namespace cairn {

/// Where a world's bodies and joints are among the batch's.
struct WorldSlots {
    Range bodies;
    int first_joint;
};

/// A joint's columns in the arrays of freedoms.
struct JointFreedoms {
    Range columns;
    int is_ball;  // its three are then a rotation vector, and not its Coordinates
};

/// A body that a reset moves. Each comes after its parent.
struct TreeLink {
    int body;
    int joint;  // that it hangs by, or kFixed for a root
    int root;   // its column in the root states, if it is one
};

struct AccelerometerMount {
    int body;
    Transform<double> pose;  // in the frame of the body's shape
};

/// One actuator's part in one freedom's drive.
struct ActuatorTerm {
    int actuator;
    double gear;
    ActuatorLaw law;
};

struct ActuatedFreedom {
    Range terms;
    int has_feedback;  // so controls set its spring, as well as its force
    Spring own_spring;
    double own_force;
};

/// The arrays are in device memory.
struct BatchView {
    int worlds, bodies, joints, freedoms, roots, trees, accelerometers;  // all but the first are for each world
    const WorldSlots* slots;                                             // for each world
    const JointFreedoms* of_joint;
    const int* coordinate;  // for each freedom
    const Range* links_of;  // for each tree
    const TreeLink* links;
    const int* root_bodies;
    const AccelerometerMount* mounts;
    int actuators;                    // in each world
    const ActuatedFreedom* actuated;  // for each freedom
    const ActuatorTerm* terms;

    /// Where a world's row begins, in an array with this many numbers for each world.
    [[nodiscard]] CAIRN_KERNEL static std::size_t row(int world, int width) { return std::size_t(world) * width; }
};

}  // namespace cairn
