// The matrix-free operator of a soft solid: from its nodes' positions and velocities to the forces on them. No
// stiffness matrix is assembled. Each cell goes through five phases:
//
//   read         its corners' values
//   evaluate     its modes, by tensor-product sums (hexahedron.hpp)
//   respond      the material's stress at the quadrature point (material.hpp and hourglass.hpp)
//   integrate    back to forces on the corners (hexahedron.hpp)
//   distribute   each force to a slot of its own, so that a node sums them in a fixed order and with no atomics
//
// They are one source for a CUDA thread, which takes one cell, and for the CPU's Lanes, which take a cell in each.
#pragma once

#include "compute/intrinsics.hpp"
#include "compute/range.hpp"
#include "fem/hourglass.hpp"

namespace cairn::fem {

struct alignas(16) Cell {
    std::array<int, kCorners> nodes;
};

/// Cubic cells of one size and one material. No two cells have the same node at the same corner.
template <class Real>
struct Solid {
    int node_count, cell_count;
    Real cell_size, density;
    Elasticity<Real> material;
    const Cell* cells;
    const Real* fills;          ///< The share of each cell that is material, which scales its mass and its stiffness
    Vector4<Real>* positions;   ///< With the node's inverse mass, which is 0 if it is fixed
    Vector4<Real>* velocities;  ///< The mean over the last substep
    Vector4<Real>* slots;       ///< kCorners for each node. Those that no cell writes must be zeros

    [[nodiscard]] CAIRN_KERNEL Real inverse_mass(int node) const { return positions[node].w; }
    [[nodiscard]] CAIRN_KERNEL Vector4<Real>& slot(int node, int corner) const {
        return slots[std::size_t(corner) * node_count + node];
    }

    /// Once the operator has run.
    [[nodiscard]] CAIRN_KERNEL Vector3<Real> force_on(int node) const {
        Vector3<Real> sum{};
        CAIRN_UNROLL
        for (int corner = 0; corner < kCorners; ++corner) sum += slot(node, corner).xyz();
        return sum;
    }
};

/// How a scalar reaches a cell's memory. CellsInLanes does the same for Lanes.
template <class Real>
struct OneCell {
    using Number = Real;

    Cell cell;
    Real fill;

    [[nodiscard]] CAIRN_KERNEL Vector3<Real> load(const Vector4<Real>* field, int corner) const {
        return field[cell.nodes[corner]].xyz();
    }
    CAIRN_KERNEL void store(const Solid<Real>& solid, int corner, const Vector3<Real>& force) const {
        solid.slot(cell.nodes[corner], corner) = pack(force);
    }
    [[nodiscard]] CAIRN_KERNEL static Real greatest(Real value) { return value; }
};

template <class Real>
struct CellForces {
    Solid<Real> solid;
    Real last_substep;         ///< Seconds, or 0 for the elastic forces alone
    GreatestFloat* stiffness;  ///< Is offered each cell's. It gets infinity for one that is not finite

    CAIRN_KERNEL void operator()(int cell) const { apply(OneCell<Real>{solid.cells[cell], solid.fills[cell]}); }
    void in_lanes(Range cells) const;

    template <class Access, class T = typename Access::Number>
    CAIRN_KERNEL void apply(const Access& cell) const {
        const Real per_length = 1 / (4 * solid.cell_size);
        const Modes<T> now = evaluate(read(cell, solid.positions), per_length);
        const Modes<T> change = evaluate(read(cell, solid.velocities), per_length * last_substep);
        const Response<T> response = respond(now, change);
        distribute(cell, integrate(response.stress, cell.fill * T(-square(solid.cell_size) / 4)));
        const T finite = select(response.stiffness < T(kHuge<Real>), response.stiffness, T(kInfinity<Real>));
        stiffness->offer(float(cell.greatest(finite)));
    }

private:
    // A cell that is crushed, or has this |F|², loses this share of its corners' relative velocity in each substep.
    // Its strains say little of its shape then, so viscosity alone would leave it thrashing.
    static constexpr Real kOverstretched = 20;
    static constexpr Real kDrag = Real(0.1);

    template <class Access, class T = typename Access::Number>
    CAIRN_KERNEL static CornerValues<T> read(const Access& cell, const Vector4<Real>* field) {
        CornerValues<T> values;
        CAIRN_UNROLL
        for (int corner = 0; corner < kCorners; ++corner) values[corner] = cell.load(field, corner);
        return values;
    }

    template <class T>
    [[nodiscard]] CAIRN_KERNEL Response<T> respond(const Modes<T>& now, const Modes<T>& change) const {
        const Modes<T> before = add_modes(now, change, T(-1));
        Response<T> response = respond_at_centre(solid.material, now, before);
        add_hourglass(solid.material, now, before, response);
        const auto is_wrecked = volume_ratio(now) < T(Real(kCrushed)) || stretch_squared(now) > T(kOverstretched);
        const Real drag = last_substep > 0 ? kDrag * solid.density * square(solid.cell_size / (2 * last_substep)) : 0;
        response.stress = add_modes(response.stress, change, select(is_wrecked, T(drag), T(0)));
        return response;
    }

    template <class Access, class T>
    CAIRN_KERNEL void distribute(const Access& cell, const CornerValues<T>& forces) const {
        CAIRN_UNROLL
        for (int corner = 0; corner < kCorners; ++corner) cell.store(solid, corner, forces[corner]);
    }
};

}  // namespace cairn::fem
