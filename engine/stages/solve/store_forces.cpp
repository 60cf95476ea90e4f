#include "compute/launch.hpp"
#include "stages/joints/joint_impulses.hpp"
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
        const int item = view.graph.item_of[i];
        const ColourTag tag = view.graph.tags[view.graph.constraint_of(block.kind, item)];
        const auto substep = Substep<Real>::of(view.islands.plans[view.graph.group_of_block(block)], view.time_step());
        switch (block.kind) {
            case ConstraintKind::Joint: return store_joint(i, block, item, tag, substep);
            case ConstraintKind::Contact: return store_contact(block, item, tag, substep);
        }
    }

private:
    CAIRN_KERNEL void store_contact(const Block& block, int manifold, ColourTag tag, Substep<Real> substep) const {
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
            weighted = fma(forces.normal[k], forces.normal[k] / rows.ad(block.row(k)), weighted);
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

    CAIRN_KERNEL void store_joint(int index, const Block& block, int joint, ColourTag tag,
                                  Substep<Real> substep) const {
        const JointHeader header = view.joint_blocks.header[index];
        const JointProgress<Real> progress =
            header.is_wide() ? JointProgress<Real>{} : view.joint_blocks.progress[index];
        const JointImpulses<Real> impulses{header, block, view.rows.lambda};
        const Real per_second = 1 / substep.h;
        view.joint_forces[joint] = scaled(impulses.along_coordinates(), per_second);
        impulses.for_each_drive_row([&](int coordinate, int kind, int k) {
            view.drive_forces[joint][coordinate][kind] = impulses.lambda(k) * per_second;
        });

        JointHistory& history = view.joint_history[joint];
        const auto strain = float(progress.strain * Real(square(substep.count)));
        if (header.is_wide()) {
            history.tag = tag;
        } else if (header.kind == JointKind::Point) {
            history.tag = tag;
            history.strain = strain;
        } else {
            history = {tag, strain, int(progress.revolutions), progress.driven > 0, float(progress.twist)};
        }
        if (header.breakable && is_overloaded(joint, header))
            view.broken_joints[atomic_add(*view.broken_count, 1)] = joint;
    }

    // Whether its mean force or torque over the step exceeds its strength. The rows of a gear or a custom joint may be
    // forces or torques, so they are compared with the lower of the two strengths.
    [[nodiscard]] CAIRN_KERNEL bool is_overloaded(int joint, const JointHeader& header) const {
        const JointForces<Real> mean = scaled(view.summed_impulses[joint], 1 / view.time_step());
        const Real force = length_squared(Vector3<Real>{mean[0], mean[1], mean[2]});
        const Real torque = length_squared(Vector3<Real>{mean[3], mean[4], mean[5]});
        const Strength<Real> strength = view.strength[joint];
        if (header.is_wide()) return force + torque > square(lesser(strength.force, strength.torque));
        return force > square(strength.force) || torque > square(strength.torque);
    }
};

}  // namespace

template <class Real>
void store_forces(Device& device, const StoreForcesView<Real>& view) {
    for_each(device, {&view.graph.counts->blocks, view.capacities.constraints()}, StoreForces<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(store_forces, StoreForcesView);

}  // namespace cairn
