// What the host sends to the device between steps. An edit overwrites, so sending two is the same as sending their
// merger, and it makes no difference when they are sent.
#pragma once

#include <span>

#include "compute/device.hpp"
#include "world/step_view.hpp"

namespace cairn {

enum BodyField { kPlacementField = 1, kVelocityField = 2, kLoadField = 4, kMakeUpField = 8, kNewBody = 16 };

/// What a body is made of.
template <class Real>
struct MakeUp {
    Vector4<Real> inverse_mass;
    Vector4<Real> surface_velocity;
    Traits<Real> traits;
    Identity identity;
    int locked_travel;
};

/// Any edit wakes its body.
template <class Real>
struct BodyEdit {
    int key;  // the body
    int fields;
    Placement<Real> placement;
    PackedSpatial<Real> velocity, load;
    MakeUp<Real> make_up;
};

enum JointChange { kRetuned, kNewOrGone };

template <class Real>
struct JointEdit {
    int key;  // the joint
    int change;
    JointHeader header;  // of one that has gone, this has its bodies and no kind
    JointAnchors<Real> anchors;
    JointAxes<Real> axes;
    Vector3<double> world_anchor;
    Strength<Real> strength;
};

template <class Real>
struct DriveEdit {
    int key;  // kCoordinates · joint + coordinate
    int sets_goal;
    Drive<Real> drive;
};

template <class Real>
struct WideEdit {
    int key;  // the joint
    std::array<CustomEquation<Real>, kCoordinates> equations;
    Gearing gearing;
};

/// Takes edits that are in device memory, and of which no two have the same key.
template <class Real, template <class> class Edit>
void apply_edits(Device& device, const StepView<Real>& view, std::span<const Edit<Real>> edits);

/// Fills the set of joined pairs from the first `count` joints.
template <class Real>
void list_joined_pairs(Device& device, const StepView<Real>& view, int count);

/// These two read arrays that the user keeps in device memory.
template <class Real>
void add_loads(Device& device, const StepView<Real>& view, std::span<const std::array<float, 6>> loads);
/// A coordinate of kCoordinates means each joint's main one.
template <class Real>
void set_goals(Device& device, const StepView<Real>& view, std::span<const float> goals, int coordinate);

}  // namespace cairn
