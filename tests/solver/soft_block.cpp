#include "soft_block.hpp"

#include "compute/launch.hpp"
#include "compute/table.hpp"
#include "fem/explicit_step.hpp"

namespace cairn::test {
namespace {

template <class Real>
struct BlockOnDevice {
    fem::Solid<Real> solid;
    fem::Pace<Real>* pace = nullptr;
    Table table;

    BlockOnDevice(Device& device, const SoftBlock& block)
        : solid{int(block.rest.size()),
                int(block.cells.size()),
                Real(block.cell_size),
                Real(SoftBlock::kDensity),
                fem::Elasticity<Real>::of(block.youngs_modulus, block.poissons_ratio),
                nullptr,
                nullptr,
                nullptr,
                nullptr,
                nullptr},
          table(device) {
        table.bind(Lifetime::Kept, cells_, fills_, solid.positions, solid.velocities, solid.slots, pace);
        table.reserve(block.rest.size() * fem::kCorners);
        solid.cells = cells_;
        solid.fills = fills_;
        const std::vector<double> masses = block.masses();
        std::vector<Vector4<Real>> positions(masses.size()), velocities(masses.size());
        for (std::size_t node = 0; node < masses.size(); ++node) {
            const double inverse_mass = block.is_fixed[node] ? 0 : 1 / masses[node];
            positions[node] = pack(vector_cast<Real>(block.positions[node]), Real(inverse_mass));
            velocities[node] = pack(vector_cast<Real>(block.velocities[node]));
        }
        device.upload(cells_, block.cells);
        device.upload(fills_, std::vector<Real>(block.fills.begin(), block.fills.end()));
        device.upload(solid.positions, positions);
        device.upload(solid.velocities, velocities);
        device.upload(pace, {fem::Pace<Real>{Real(block.last_substep), 0, false, {}}});
    }

private:
    fem::Cell* cells_ = nullptr;
    Real* fills_ = nullptr;
};

template <class Real>
struct SumForces {
    fem::Solid<Real> solid;

    CAIRN_KERNEL void operator()(int node) const { solid.velocities[node] = pack(solid.force_on(node)); }
};

template <class Real>
Field field_at(const Device& device, const Vector4<Real>* values, int count) {
    Field field;
    for (const Vector4<Real>& value : device.download(values, count)) field.push_back(vector_cast<double>(value));
    return field;
}

}  // namespace

SoftBlock::SoftBlock(double modulus, double ratio, double size, Vector3<int> counts)
    : youngs_modulus(modulus), poissons_ratio(ratio), cell_size(size) {
    const int row = counts.x + 1, layer = row * (counts.y + 1);
    for (int node = 0; node < layer * (counts.z + 1); ++node) {
        const Vector3<int> at{node % row, node % layer / row, node / layer};
        rest.push_back(vector_cast<double>(at) * size);
        if (at.x == counts.x || at.y == counts.y || at.z == counts.z) continue;
        fem::Cell& cell = cells.emplace_back();
        for (int c = 0; c < fem::kCorners; ++c) cell.nodes[c] = node + (c & 1) + (c >> 1 & 1) * row + (c >> 2) * layer;
    }
    fills.resize(cells.size(), 1);
    positions = rest;
    velocities.resize(rest.size());
    is_fixed.resize(rest.size());
}

std::vector<double> SoftBlock::masses() const {
    std::vector<double> lumped(rest.size());
    for (std::size_t i = 0; i < cells.size(); ++i)
        for (const int node : cells[i].nodes) lumped[node] += fills[i] * kDensity * cell_size * square(cell_size) / 8;
    return lumped;
}

template <class Real>
Field SoftBlock::forces(Device& device) const {
    const BlockOnDevice<Real> on(device, *this);
    for_each(device, on.solid.cell_count, fem::CellForces<Real>{on.solid, Real(last_substep), &on.pace->stiffness});
    for_each(device, on.solid.node_count, SumForces<Real>{on.solid});
    return field_at(device, on.solid.velocities, on.solid.node_count);
}

template <class Real>
void SoftBlock::step(Device& device, double duration, int steps) {
    const BlockOnDevice<Real> on(device, *this);
    const fem::ExplicitStep<Real> program{on.solid, vector_cast<Real>(gravity), Real(duration), on.pace};
    for (int i = 0; i < steps; ++i) run(device, on.solid.node_count, program);
    positions = field_at(device, on.solid.positions, on.solid.node_count);
    velocities = field_at(device, on.solid.velocities, on.solid.node_count);
    const fem::Pace<Real> pace = device.download(on.pace, 1)[0];
    last_substep = pace.last_substep;
    substeps = pace.substeps;
    unfinished = pace.unfinished;
}

template Field SoftBlock::forces<float>(Device&) const;
template Field SoftBlock::forces<double>(Device&) const;
template void SoftBlock::step<float>(Device&, double, int);
template void SoftBlock::step<double>(Device&, double, int);

}  // namespace cairn::test
