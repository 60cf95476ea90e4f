// The pointers to all of a world's device memory. Only this layer sees them together: a stage gets a view of some.
#pragma once

#include "stages/broad_phase/broad_phase.hpp"
#include "stages/figures/figures.hpp"
#include "stages/islands/islands.hpp"
#include "stages/narrow_phase/narrow_phase.hpp"
#include "stages/solve/solve.hpp"
#include "state/loads.hpp"
#include "world/storage.hpp"

namespace cairn {

/// What a step counts, and tells the host. It starts as zeros.
struct StepCounts {
    Retry retry;
    ListCounts lists;
    BroadPhaseCounts broad_phase;
    VehicleCounts vehicles;
    NarrowPhaseCounts narrow_phase;
    int contacts;
    GraphCounts graph;
    IslandCounts islands;
    EventCounts events;
};

template <class Real>
struct WorldColumns {
    // Single values.
    StepSettings<Real>* settings;
    StepCounts* counts;

    // What lasts from step to step.
    Gravity<Real>* gravity;  // for each world
    Shapes<Real> shapes;
    Bodies<Real> bodies;
    Joints<Real> joints;
    JoinedPairs<Access::Write> joined;
    Figures figures;
    PairList<Real> old_list;  // the last step's
    SetAsideBodies<Access::Write> set_aside;
    BodySet<Access::Write> active, moved;
    JointSet<Access::Write> active_joints;
    BodyTrees<Access::Write> trees;
    int* last_island;                   // for each body, the root of its island in the last completed step
    PackedSpatial<Real>* acceleration;  // for each body, the mean over the last step; only with kAccelerations

    // What the stages of one step hand on to each other.
    PredictedMotion<Real> motion;
    std::uint8_t* box_moved;
    Bounds* new_box;
    std::uint8_t* lost_contact;
    std::uint8_t* near_wall;
    Pairs<Real> pairs;  // swapped with the old ones after each step, as the manifolds are
    Manifolds<Real> manifolds;
    WheelLoads* wheel_loads;
    BodyLoad<Real>* loads;  // this and the next are null unless the world uses kLoads
    InverseMass<Real>* loaded_inverse_mass;
    IslandEdge* island_edges;
    Islands islands;
    Problem<Real> problem;
    JointEdge* joint_edges;
    AwakeFigures<Access::Write> awake_figures;
    JointWork<Real> joint_work;
    ExternalAcceleration<Real>* external_acceleration;
    BodyPose<Real>* safe_pose;
    EventLists events;

    // What one stage uses alone.
    BroadPhaseScratch broad_phase;
    VehicleScratch<Real> vehicles;
    NarrowPhaseScratch narrow_phase;
    FigureScratch figure_scratch;
    IslandScratch island_scratch;
    PackedSpatial<Real>* unconstrained_velocity;
    SubstepStart<Real>* substep_starts;
    BodyPose<Real>* first_safe_pose;
    std::uint8_t* gravity_changed;  // for each world, while its bodies are being woken
};

/// What each Store of a world is made with.
template <class Real>
struct WorldContext {
    Device& device;
    Storage& storage;
    WorldColumns<Real>& columns;
    const StepSettings<Real>& settings;  // the host's copy, whose counts include queued edits
};

// Row counts that many tables share, for Storage::add_table.
inline constexpr RowCount kSingleRow = [](const Sizes&) -> std::size_t { return 1; };
inline constexpr RowCount kRowForEachBody = [](const Sizes& s) -> std::size_t { return s.bodies; };
inline constexpr RowCount kRowForEachJoint = [](const Sizes& s) -> std::size_t { return s.joints; };
inline constexpr RowCount kRowForEachPair = [](const Sizes& s) -> std::size_t { return s.pairs; };
inline constexpr RowCount kRowForEachManifold = [](const Sizes& s) -> std::size_t { return s.manifolds; };

/// The pairs and their manifolds, with the boxes that they were found from. Without it, every body finds its contacts
/// afresh and solves them from a cold start, so sleepers wake for a moment, and each contact is reported as begun.
inline constexpr std::string_view kContactCache = "contacts";

/// The mean forces that contacts report. Without it, they report those of their last substep until they are next
/// solved.
inline constexpr std::string_view kContactMeanCache = "contact means";

/// The forces that joints report, and start a step from. Without it, they are zero until the joint is next solved.
inline constexpr std::string_view kJointForceCache = "joint forces";

}  // namespace cairn
