// Bodies of every motion and shape that drift through each other, for the broad phase to follow. Between steps, some
// are teleported, added, removed, joined, parted or put to sleep.
#pragma once

#include <functional>
#include <map>

#include "stages/stage_rig.hpp"

namespace cairn::test {

/// A ball that lies within a part. It has no radius if it is a corner.
struct Ball {
    Vec3 centre;
    double radius;
};

struct CrowdShape {
    std::shared_ptr<const ShapeData> data;
    /// For each triangle or child, or for the whole of a convex shape: balls that reach its extremes.
    std::vector<std::vector<Ball>> parts;

    [[nodiscard]] bool is_convex() const { return parts.size() == 1; }
};

/// One step of a crowd: what the broad phase was given, and what it made.
struct CrowdStep {
    std::vector<CrowdShape> shapes;
    std::vector<RigBody> bodies;
    std::map<std::pair<int, int>, int> joined;  ///< From two bodies, the lower first, to their joint.

    std::vector<Bounds> boxes;
    std::vector<PairKey> pairs;
    std::vector<int> first_of;

    [[nodiscard]] const CrowdShape& shape_of(int body) const { return shapes[bodies[body].shape]; }
};

/// Follows several crowds: in both precisions, in a batch, far from the origin, with lists that overflow, and with
/// launches that are shuffled or on several threads.
void for_each_crowd_step(unsigned seed, const std::function<void(const CrowdStep&)>& check);

}  // namespace cairn::test
