#pragma once

#include "compute/sort.hpp"
#include "state/views.hpp"

namespace cairn {

/// What the search knows of one body.
struct FigureNode {
    Bits64 best_joint;      // of those that leave its part of the spanning forest
    int part;               // the root of that part
    int bodies, loop_rows;  // of the figure that it stands for
    int degree;             // its joints that may yet be peeled
    unsigned joint_sum;     // of their indices, which is the last one's index once only one is left
    int joint_up;           // by which it hangs, or kNone
    int top, depth;         // in its tree
    int tree_links;         // of the tree that it is the top of
    int articulation;       // the number of the one that it stands for
};

/// What no other stage uses.
struct FigureScratch {
    int* parent;  // in a union–find, for each body and then the world
    FigureNode* nodes;
    SortSpace<Bits64> by_body;
    SortSpace<unsigned> by_side;  // for each side of each joint
};

template <class Real>
struct FigureView : StepInputs<Real> {
    ConstJoints<Real> joints;

    // Written.
    Figures figures;
    FigureScratch scratch;
    Retry* retry;
};

/// If they are stale, finds the figures, and shares out their joints between articulations and soft joints.
template <class Real>
void find_figures(Device& device, const FigureView<Real>& view);

template <class Real>
struct AwakeFigureView : StepInputs<Real> {
    ConstFigures figures;
    const JointEdge* edges;
    ConstIslands islands;
    ConstGraph graph;

    // Written.
    AwakeFigures<Access::Write> awake;
    Constraint* constraints;  // the kind and the form of those on links
};

/// Lists the articulations and the soft joints of each group, and chooses the links whose mass is shared.
template <class Real>
void list_awake_figures(Device& device, const AwakeFigureView<Real>& view);

}  // namespace cairn
