// A world's memory on the CPU, made of the engine's own stores, with no stepper. A test launches the stages that it
// wants, and reads and writes the columns in between.
#pragma once

#include <cairn/settings.hpp>
#include <memory>
#include <span>

#include "geometry/shape_data.hpp"
#include "stages/parts.hpp"
#include "world/stage_views.hpp"

namespace cairn::test {

struct RigDef {
    int threads = 1;
    std::uint32_t shuffle_seed = 0;  ///< As in DeviceDef.
    bool tight_lists = false;        ///< As in TestModes.
    int worlds = 1;
    Vec3 gravity{};
};

template <class Real>
class StageRig {
public:
    Device device;
    StepSettings<Real> settings{};
    WorldColumns<Real> columns{};

    explicit StageRig(const RigDef& def = {});
    ~StageRig();

    // Edits, which wait for send_edits.

    void set_shape(int slot, const std::shared_ptr<const ShapeData>& shape, const Material& material = {});
    /// Adds a body or teleports it. One whose role is Absent is removed.
    void set_body(int slot, const RigBody& body);
    void set_joint(int slot, const RigJoint& joint);
    /// Sends the settings too.
    void send_edits();

    /// Gives a body another pose and velocity, as a step does. Unlike an edit, that leaves its box alone.
    void move_body(int slot, const Pose& pose, const Velocity& velocity);

    // Stages.

    /// Predicts the motion and finds the pairs, which it leaves as the old list. The new boxes are stored.
    void run_broad_phase();
    /// Finds the figures, with as many tries as their lists need to grow.
    void run_figure_search();
    /// Predicts the motion and fills the graph, with these contacts in place of the narrow phase's.
    void add_constraints(std::span<const RigContact> contacts);
    /// The stages from the islands to the assembly of rows. The substeps would come next.
    void prepare_to_solve();

    [[nodiscard]] StageViews<Real> views() const;

private:
    struct Stores;

    void write_manifold(int index, const RigContact& contact);

    std::unique_ptr<Stores> stores_;
    std::vector<RigBody> bodies_;
};

extern template class StageRig<float>;
extern template class StageRig<double>;

}  // namespace cairn::test
