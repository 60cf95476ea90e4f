#include "compute/launch.hpp"
#include "stages/articulations/link_block.hpp"
#include "stages/solve/solve.hpp"
#include "state/substep.hpp"

namespace cairn {
namespace {

template <class Real>
struct StoreForces {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 8 : 4;

    StoreForcesView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const Block block = view.graph.blocks[i];
        const int manifold = view.graph.item_of[i];
        const ColourTag tag = view.graph.tags[manifold];
        const auto substep = Substep<Real>::of(view.islands.plans[view.graph.group_of_block(block)], view.time_step());
        const ConstRows<Real>& rows = view.rows;
        const Real per_second = 1 / substep.h;
        const auto force = [&](int k) { return k < block.rows ? rows.lambda[block.row(k)] * per_second : Real(0); };
        const int points = block.points();
        ContactForces<Real> forces{};
        Real total = 0;
        Real weighted = 0;  // Σ f²/Ad
        CAIRN_UNROLL
        for (int k = 0; k < kMaxPoints; ++k) {
            if (k >= points) continue;
            forces.normal[k] = force(k);
            total += forces.normal[k];
            const Real per_ad = block.has(kOnLink)
                                    ? forces.normal[k] * mobility_on_links(block, k) / (1 - rows.adcfm(block.row(0)))
                                    : forces.normal[k] / rows.ad(block.row(k));
            weighted = fma(forces.normal[k], per_ad, weighted);
        }
        const Vector3<Real> normal = rows.linear[block.row(0)].xyz();
        const Vector3<Real> u = perpendicular(normal);
        const Vector3<Real> v = cross(normal, u);
        forces.sliding = add_scaled(u * force(points), v, force(points + 1));
        forces.torsion = force(points + 2);
        forces.rolling = pack(add_scaled(u * force(points + 3), v, force(points + 4)));

        // K = (1 − Adcfm)/Ad, so this is the mean of f·K over the points, weighted by their forces.
        const Real acceleration =
            total > 0 ? weighted * (1 - rows.adcfm(block.row(0))) / total * Real(block.softening()) : Real(0);
        const Real for_hub = block.has(kSplitA | kSplitB) ? kHubStrain : 1;
        view.contact_forces[manifold] = forces;
        view.headers[manifold].tag = tag;
        view.headers[manifold].load = {float(total), float(for_hub * acceleration)};
    }

private:
    // The K that a sweep solves a normal row with. As it is stored, K = (1 − Adcfm)/Ad.
    [[nodiscard]] CAIRN_KERNEL Real mobility_on_links(const Block& block, int k) const {
        const Row<Real> row = view.rows.load(block.row(k));
        Real mobility = (1 - row.adcfm) / row.ad;
        const auto correct = [&](int body, const Spatial<Real>& side) {
            const ContactMass<Real>* mass = shared_mass_of(view.figures, view.awake_figures, view.links, body);
            if (mass == nullptr) return;
            const Spatial<Real> whitened = whitened_by(*mass, side);
            mobility += dot(whitened, whitened) - view.bodies.inverse_mass[body].mass - length_squared(side.angular);
        };
        correct(block.a, row.a);
        correct(block.b, row.b);
        return greater(mobility, Real(0));
    }
};

}  // namespace

template <class Real>
void store_forces(Device& device, const StoreForcesView<Real>& view) {
    for_each(device, {&view.graph.counts->blocks, view.capacities.manifolds}, StoreForces<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(store_forces, StoreForcesView);

}  // namespace cairn
