#include "stages/sweeps.hpp"

#include "stages/solve/assemble_block.hpp"
#include "stages/solve/solve_block.hpp"
#include "stages/stage_rig.hpp"

namespace cairn::test {
namespace {

template <class Real>
class Sweeper {
public:
    Sweeper(std::span<const Mechanism> mechanisms, bool in_lanes) : mechanisms_(mechanisms), in_lanes_(in_lanes) {
        rig_.settings.substeps = int(std::lround(kRigTimeStep / kSweptSubstep));
        for (const Mechanism& mechanism : mechanisms) add(mechanism);
        rig_.send_edits();
        rig_.add_constraints(contacts_);
        rig_.prepare_to_solve();
        if (in_lanes) return;
        for (int i = 0; i < graph().counts->blocks; ++i) assemble_in_lanes(rig_.views().solve(), {i, i + 1});
    }

    std::vector<Swept> operator()(const SweepCase& sweep) {
        if (sweep.has_moved) move_for_one_substep();
        converge(sweep, true);
        if (sweep.relaxes) converge(sweep, false);
        return results();
    }

private:
    [[nodiscard]] const Graph& graph() const { return rig_.columns.problem.graph; }

    void add(const Mechanism& mechanism) {
        const int first = rig_.settings.bodies;
        for (std::size_t i = 0; i < mechanism.bodies.size(); ++i) {
            RigBody body = mechanism.bodies[i];
            body.shape = rig_.settings.bodies;
            rig_.set_shape(body.shape, sphere_, mechanism.materials.empty() ? Material{} : mechanism.materials[i]);
            rig_.set_body(rig_.settings.bodies, body);
        }
        for (const RigContact& c : mechanism.contacts)
            contacts_.push_back({first + c.a, first + c.b, c.normal, c.points});
    }

    void move_for_one_substep() {
        const SolverBodies<Real>& bodies = rig_.columns.problem.bodies;
        const Real h(kSweptSubstep);
        for (const int body : std::span(rig_.columns.islands.awake, rig_.columns.islands.counts->solved_bodies)) {
            const Spatial<Real> velocity = unpack(bodies.velocity[body]);
            bodies.delta_pose[body] = {pack(velocity.linear * h), pack(velocity.angular * h)};
        }
    }

    void converge(const SweepCase& sweep, bool soft) {
        const SolveView<Real> view = rig_.views().solve();
        SweepSettings<Real> settings = view.substep_of(graph().blocks[0]).sweep(soft, int(sweep.has_moved));
        settings.leaves_open_gaps = sweep.leaves_open_gaps;
        const std::vector<Range> runs = runs_of_blocks();
        for (int repeat = 0; repeat < sweep.repeats; ++repeat) {
            for (const Range run : runs) solve_in_lanes(view, settings, run);
        }
    }

    // A run is a whole colour, or one block.
    [[nodiscard]] std::vector<Range> runs_of_blocks() const {
        std::vector<Range> runs;
        for (const Group& group : std::span(graph().groups, graph().counts->groups)) {
            for (int colour = 0; colour < kColours; ++colour) {
                if ((group.colours >> colour & 1) == 0) continue;
                const Range wave = group.waves[colour].all();
                const int size = in_lanes_ ? wave.end - wave.begin : 1;
                for (int i = wave.begin; i < wave.end; i += size) runs.push_back({i, i + size});
            }
        }
        return runs;
    }

    [[nodiscard]] Velocity velocity_of(int body) const {
        const SolverBodies<Real>& bodies = rig_.columns.problem.bodies;
        const auto [v, w] = graph().group_of[body] == kNoGroup
                                ? unpack(rig_.columns.bodies.velocity[body])
                                : bodies.mass[body].unwhiten(unpack(bodies.velocity[body]));
        return {{v.x, v.y, v.z}, {w.x, w.y, w.z}};
    }

    [[nodiscard]] std::vector<Swept> results() const {
        std::vector<std::vector<double>> of_contacts(contacts_.size());
        for (int i = 0; i < graph().counts->blocks; ++i) {
            const Block& block = graph().blocks[i];
            std::vector<double>& impulses = of_contacts[graph().item_of[i]];
            for (int k = 0; k < block.rows; ++k) impulses.push_back(rig_.columns.problem.rows.lambda[block.row(k)]);
        }

        std::vector<Swept> all;
        int body = 0;
        auto contact = of_contacts.begin();
        for (const Mechanism& mechanism : mechanisms_) {
            Swept& swept = all.emplace_back();
            while (swept.velocities.size() < mechanism.bodies.size()) swept.velocities.push_back(velocity_of(body++));
            while (swept.of_contacts.size() < mechanism.contacts.size()) swept.of_contacts.push_back(*contact++);
        }
        return all;
    }

    std::span<const Mechanism> mechanisms_;
    bool in_lanes_;
    std::shared_ptr<const ShapeData> sphere_ = ShapeData::of(Sphere{});
    StageRig<Real> rig_;
    std::vector<RigContact> contacts_;
};

}  // namespace

std::vector<Swept> sweep_to_convergence(std::span<const Mechanism> mechanisms, const SweepCase& sweep,
                                        const SweepPath& path) {
    if (path.precision == Precision::Float) return Sweeper<float>(mechanisms, path.in_lanes)(sweep);
    return Sweeper<double>(mechanisms, path.in_lanes)(sweep);
}

}  // namespace cairn::test
