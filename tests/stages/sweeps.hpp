// Takes mechanisms through the engine's own assembly, and repeats its sweeps with the poses held, so that they
// converge.
#pragma once

#include <cairn/settings.hpp>
#include <span>
#include <string>

#include "stages/parts.hpp"

namespace cairn::test {

/// The length of a substep.
inline constexpr double kSweptSubstep = kRigTimeStep / 2;

struct SweepCase {
    bool relaxes = false;    ///< Relaxing sweeps follow the soft ones, and start from their impulses.
    bool has_moved = false;  ///< The delta poses are those of one substep at the starting velocities.
    bool leaves_open_gaps = false;
    int repeats = 1500;  ///< Of each kind of sweep.
};

/// One of the builds of the code that assembles and solves a block.
struct SweepPath {
    Precision precision;
    bool in_lanes;  ///< If not, it takes one block at a time, as a thread of a GPU does.

    [[nodiscard]] std::string name() const {
        return std::string(precision == Precision::Float ? "float" : "double") + (in_lanes ? ", SIMD" : ", scalar");
    }
};

inline constexpr std::array<SweepPath, 4> kSweepPaths{
    {{Precision::Float, false}, {Precision::Float, true}, {Precision::Double, false}, {Precision::Double, true}}};

struct Swept {
    std::vector<Velocity> velocities;              ///< For each body.
    std::vector<std::vector<double>> of_contacts;  ///< The impulses of each one's rows.
};

/// They are solved in one world, so that blocks which are alike share SIMD lanes.
std::vector<Swept> sweep_to_convergence(std::span<const Mechanism> mechanisms, const SweepCase& sweep,
                                        const SweepPath& path);

}  // namespace cairn::test
