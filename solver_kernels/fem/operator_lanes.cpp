// The operator on the CPU, for as many cells at a time as a vector register holds.
#include "fem/operator.hpp"
#include "math/lanes.hpp"

namespace cairn::fem {
namespace {

template <class Real>
struct CellsInLanes {
    using Number = Lanes<Real>;

    const Cell* cells;
    Number fill;

    [[nodiscard]] CAIRN_KERNEL Vector3<Number> load(const Vector4<Real>* field, int corner) const {
        return load_lanes<Real>([&](int k) { return &field[cells[k].nodes[corner]].x; }).xyz();
    }
    CAIRN_KERNEL void store(const Solid<Real>& solid, int corner, const Vector3<Number>& force) const {
        store_lanes(pack(force), [&](int k) { return &solid.slot(cells[k].nodes[corner], corner).x; });
    }
    [[nodiscard]] CAIRN_KERNEL static Real greatest(Number values) {
        Real most = 0;
        for (int k = 0; k < Number::kCount; ++k) most = greater<Real>(most, values.lanes[k]);
        return most;
    }
};

}  // namespace

template <class Real>
void CellForces<Real>::in_lanes(Range cells) const {
    int cell = cells.begin;
    for (; cell + Lanes<Real>::kCount <= cells.end; cell += Lanes<Real>::kCount)
        apply(CellsInLanes<Real>{solid.cells + cell, Lanes<Real>::load(solid.fills + cell)});
    for (; cell < cells.end; ++cell) (*this)(cell);
}

template void CellForces<float>::in_lanes(Range) const;
template void CellForces<double>::in_lanes(Range) const;

}  // namespace cairn::fem
