// The volume, centre of mass and principal inertia of a polyhedron, or of several solids together.
#pragma once

#include <vector>

#include "math/rotation.hpp"
#include "shapes/convex_surface.hpp"

namespace cairn {

struct SolidMeasures {
    double volume;
    Transform<double> frame;       // the centre of mass and principal axes
    Vector3<double> unit_inertia;  // principal moments per kg
};

/// Of the uniform solid inside a closed surface. Axes that are already principal are kept.
[[nodiscard]] SolidMeasures mass_properties(const std::vector<Vector3<double>>& points, const Surface& surface);

/// Of several solids together, by the parallel axis theorem. Each `volume` acts as that solid's mass.
[[nodiscard]] SolidMeasures mass_properties(const std::vector<SolidMeasures>& solids);

}  // namespace cairn
