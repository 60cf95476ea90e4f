// What the host sends to the device between steps. An edit only overwrites values, so two edits of one thing can be
// merged, and results do not depend on when they are sent. The API makes edits in double, and each store rounds them to
// the world's precision.
#pragma once

#include <span>

#include "compute/device.hpp"
#include "state/views.hpp"

namespace cairn {

enum BodyField {
    kPlacementField = 1,
    kVelocityField = 2,
    kInputField = 4,
    kPropertiesField = 8,
    kNewBody = 16,
    kSwitchesJoints = 32,  // it has joints, and has been enabled or disabled
    kQuiet = 64,           // it does not wake the body
};

/// The columns of a body that no step changes.
template <class Real>
struct BodyProperties {
    InverseMass<Real> inverse_mass;
    Vector4<Real> surface_velocity;
    BodyCoefficients<Real> coefficients;
    Identity identity;
    int locked_translation;
    Vector4<Real> solid_side;
    FluidProperties<Real> fluid;
};

template <class Real>
struct BodyEdit {
    int key;     // the body
    int fields;  // of BodyField: which of the members below are set
    Placement<Real> placement{};
    PackedSpatial<Real> velocity{};
    BodyInput<Real> input{};
    BodyProperties<Real> properties{};

    [[nodiscard]] CAIRN_KERNEL bool has(BodyField field) const { return (fields & field) != 0; }
};

/// kRetuned changes the parameters of an existing joint, which keeps its forces and its history.
enum JointChange { kRetuned, kAddedOrRemoved };

template <class Real>
struct JointEdit {
    int key;  // the joint
    int change;
    JointHeader header;  // for a removal: the bodies to wake, JointKind::None, and bodies_collide set
    JointAnchors<Real> anchors;
    JointAxes<Real> axes;
    Vector3<double> world_anchor;
    Strength<Real> strength;
};

template <class Real>
struct DriveEdit {
    int key;        // kCoordinates · joint + coordinate
    int sets_goal;  // if not, the goal that the device has stays
    Drive<Real> drive;
    Actuation<Real> actuation{};
    Real damping = 0;
    int lost_spring = 0;  // at some time since the last edits were sent
};

template <class Real>
struct WideEdit {
    int key;  // the joint
    EachCoordinate<CustomEquation<Real>> equations;
    Gearing gearing;
};

template <class Real>
struct AimEdit {
    int key;        // the joint
    Aim<Real> aim;  // but for its `turn`, which stays
};

template <class Real>
struct VehicleEdit {
    int key;  // the joint
    VehicleSpec<Real> spec;
};

template <class Real>
struct ControlsEdit {
    int key;  // the joint
    PackedControls controls;
};

/// Some of the heights of a body's height field have changed.
struct GroundEdit {
    int body, world;
    Transform<double> pose;       // of the body, when they did
    Bounds changed;               // in its frame: all the triangles that may collide differently, as they were and are
    Vector3<float> half_extents;  // of the whole field, in its frame
};

template <class Real>
struct EditView {
    const StepSettings<Real>* settings;
    const Membership* membership;  // null if the world has never had a joint
    ConstPairList<Real> old_list;

    // Written.
    Bodies<Real> bodies;
    Joints<Real> joints;
    JoinedPairs<Access::Write> joined;
    FigureCounts* figure_counts;  // whether they are stale
    BodySet<Access::Write> active, moved;
    JointSet<Access::Write> active_joints;
    PackedSpatial<Real>* acceleration;
};

/// Takes edits that are in device memory, and of which no two have the same key.
template <class Real, template <class> class Edit>
void apply_edits(Device& device, const EditView<Real>& view, std::span<const Edit<Real>> edits);

enum class Activated { DynamicBodies, BodiesAndJoints };

/// Makes all of these active, but for removed bodies that the last step's list of pairs no longer names.
template <class Real>
void activate(Device& device, const EditView<Real>& view, Activated which, const Capacities& capacities);

/// Wakes those of the first `bodies` whose world's flag is not 0.
template <class Real>
void wake_worlds(Device& device, const EditView<Real>& view, int bodies, const std::uint8_t* flags);

/// Grows the ground's box, and wakes those of the first `bodies` that are near the change, which then find their
/// contacts afresh. `trees` are those of the last step, or null if they are out of date.
template <class Real>
void apply_ground_edit(Device& device, const EditView<Real>& view, int bodies, const BodyTrees<Access::Read>* trees,
                       const GroundEdit& edit);

/// Fills the set of joined pairs from the first `count` joints.
template <class Real>
void list_joined_pairs(Device& device, const EditView<Real>& view, int count);

/// Adds a force and a torque to each body's input, from the user's array in device memory.
template <class Real>
void add_forces(Device& device, const EditView<Real>& view, std::span<const std::array<float, 6>> forces, bool wakes);

/// Sets each joint's motor goal, from the user's array in device memory. A coordinate of kCoordinates means each
/// joint's main one.
template <class Real>
void set_goals(Device& device, const EditView<Real>& view, std::span<const float> goals, int coordinate);

/// Sets each vehicle's controls, from the user's array in device memory.
template <class Real>
void set_controls(Device& device, const EditView<Real>& view, std::span<const std::array<float, 4>> controls);

/// Copies the rows of a column that belong to the first `count` bodies of a list.
template <class T>
void gather_rows(Device& device, const T* column, const int* bodies, int count, T* rows);

}  // namespace cairn
