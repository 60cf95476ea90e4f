#pragma once

#include <cairn/shape.hpp>
#include <vector>

#include "math/rotation.hpp"
#include "shapes/collider_view.hpp"
#include "shapes/polyhedron.hpp"

namespace cairn {

/// A shape that has been checked, measured and put in the form that collision needs.
struct CookedGeometry {
    Collider<double> collider{};
    Transform<double> frame{Quaternion<double>::identity(), {}};  // the collider's, in the frame the shape was given in
    double volume = 0;
    Vector3<double> unit_inertia{};                 // principal moments per kg
    std::vector<MeshTriangle<double>> triangles{};  // a mesh's; each stands alone, so they may be put in any order
    Polyhedron hull{};                              // a hull's, in the collider's frame
};

/// Throws Error::Kind::BadInput, naming the field and the fault. The result has the same bits on every machine.
[[nodiscard]] CookedGeometry cook(const Geometry& geometry);

}  // namespace cairn
