// What the host can ask of the state between steps. Each launches kernels that write to device memory.
#pragma once

#include <cairn/events.hpp>
#include <cairn/joint.hpp>

#include "compute/device.hpp"
#include "reports/state_view.hpp"

namespace cairn {

struct JointReading {
    std::array<double, kCoordinates> position, speed, drive_force, row_force;
    Vector3<double> force, torque, anchor_a, anchor_b;
};

/// The parts of a Drive and an Actuation that a batch's arrays can change.
struct DriveReading {
    double goal, target_speed, stiffness, damping, spring_target, spring_speed, spring_force, force;
};

struct ContactReading {
    int a, b, part_a, part_b, colour;
    Vector3<double> point, normal, friction;
    double gap, force;
    std::uint32_t material_a, material_b;
};

template <class Real>
struct Readings {
    Device& device;
    StateView<Real> view;

    void poses(int bodies, RenderPose* poses) const;
    void velocities(int bodies, std::array<float, 6>* velocities) const;
    void joints(Range joints, JointReading* readings) const;
    /// The contacts of one body, or of all if `body` is kFixed. Adds their number to `count`, and lists as many as fit,
    /// in no order.
    void contacts(int body, ContactReading* readings, int capacity, int* count) const;
};

}  // namespace cairn
