#include "world/simulation.hpp"

#include "world/edit_queue.hpp"
#include "world/shape_store.hpp"
#include "world/stages.hpp"
#include "world/storage.hpp"

namespace cairn {
namespace {

// In bodies. A thread block takes about as long over an island of this size as the whole GPU does.
constexpr int kLargestSmallIslandOnGpu = 1280;
// A smaller island is not worth sharing among CPU threads.
constexpr int kLeastLargeIslandOnCpu = 256;

template <class Real>
class SimulationIn final : public Simulation {
public:
    SimulationIn(Device& device, const TestModes& modes)
        : device_(device),
          modes_(modes),
          storage_(device, modes.tight_lists),
          shapes_(device, view_),
          bodies_(device),
          joints_(device) {
        setting_.worlds = 1;
    }

    void add_shape(CookedGeometry geometry, const Material& material) override {
        shapes_.add(std::move(geometry), material);
        edited_ = true;
    }

    void add_shape(int original, const Material& material) override {
        shapes_.add_variant(original, material);
        edited_ = true;
    }

    void add_body(const NewBody<double>& body) override {
        bodies_.add(rounded<Real>(body));
        const TreeKind tree = body.placement.is_dynamic() ? kDynamicTree : kFixedTree;
        ++setting_.bodies;
        ++setting_.leaves[tree];
        setting_.new_leaves[tree] = 1;
        edited_ = true;
    }

    void add_joint(const NewJoint<double>& joint) override {
        joints_.add(rounded<Real>(joint));
        ++setting_.joints;
        bounded_rows_ |= joint.header.axial_rows != 0;
        edited_ = true;
    }

    void set_settings(const Settings& settings) override {
        if (settings.gravity != settings_.gravity && bodies_.sent() > 0) setting_.wake_all = 1;
        setting_.substeps = settings.substeps;
        setting_.sleep = settings.sleep;
        settings_ = settings;
        edited_ = true;
    }

    void step(double time_step) override {
        setting_.time_step = Real(time_step);
        send_edits();
        if (setting_ != sent_setting_) device_.copy(view_.setting, &setting_, 1);
        sent_setting_ = setting_;
        StepCounts counts = try_step();
        for (; counts.overflowed; counts = try_step()) {
            ++regrowths_;
            recordings_ = {};
            storage_.grow(counts.needed);
        }
        finish_step(counts);
    }

    Transform<double> pose(int body) override {
        const Placement<Real>& place = body < bodies_.sent() ? fetched(placements_, view_.bodies.placement)[body]
                                                             : bodies_.waiting(body).placement;
        return {normalised(quaternion_cast<double>(place.rotation)), place.position};
    }

    Twist<double> velocity(int body) override {
        const PackedTwist<Real>& velocity =
            body < bodies_.sent() ? fetched(velocities_, view_.bodies.velocity)[body] : bodies_.waiting(body).velocity;
        return {vector_cast<double>(velocity.linear), vector_cast<double>(velocity.angular)};
    }

    std::uint64_t hash() override {
        send_edits();
        return storage_.hash(setting_, counts_.lists);
    }

    [[nodiscard]] Statistics statistics() const override {
        std::vector<SubstepGroup> substeps;
        for (int tier = 0; tier < kTiers; ++tier) {
            const TierCounts& counts = counts_.islands.tiers[tier];
            const int taken = sent_setting_.substeps > 0 ? sent_setting_.substeps : substeps_of_tier(tier);
            if (const int bodies = counts.large_bodies + counts.small_bodies; bodies > 0)
                substeps.push_back({taken, bodies});
        }
        return {.bodies = setting_.bodies,
                .awake_bodies = counts_.islands.awake_bodies,
                .joints = setting_.joints,
                .pairs = counts_.lists.pairs,
                .contacts = counts_.contacts,
                .colours = count_bits(counts_.graph.colours),
                .hubs = counts_.graph.hubs,
                .substeps = substeps,
                .regrowths = regrowths_,
                .memory_bytes = device_.peak_bytes(),
                .stages = stage_times_};
    }

private:
    void launch_stages() {
        device_.backend().fill(view_.counts, 0, sizeof(StepCounts));
        launch("broad phase", find_pairs);
        launch("narrow phase", make_manifolds);
        launch("islands", update_islands);
        launch("colouring", colour_constraints);
        launch("rows", assemble_rows);
        launch("solve", solve);
        if (shapes_.any_restitution()) launch("bounce", bounce);
        launch("deflections", sweep_deflected_bodies);
        launch("commit", commit);
    }

    void launch(const char* name, void (*stage)(Device&, const StepView<Real>&)) {
        stage(device_, view_);
        if (!settings_.profile) return;
        device_.backend().mark_time();
        stage_times_.push_back({name, 0});
    }

    // The launches are recorded once for each way round of the lists, and again whenever a buffer has moved.
    StepCounts try_step() {
        stage_times_.clear();
        if (settings_.profile) {
            device_.backend().mark_time();
            launch_stages();
            const std::vector<double> times = device_.backend().take_times();
            for (std::size_t i = 0; i < stage_times_.size(); ++i) stage_times_[i].milliseconds = times[i];
        } else {
            if (!recordings_[0]) recordings_[0] = device_.backend().record([this] { launch_stages(); });
            recordings_[0]();
        }
        StepCounts counts{};
        device_.copy(&counts, view_.counts, 1);
        return counts;
    }

    void finish_step(const StepCounts& counts) {
        counts_ = counts;
        storage_.swap_lists();
        std::swap(recordings_[0], recordings_[1]);
        setting_.new_leaves = {};
        setting_.wake_all = 0;
        placements_.clear();
        velocities_.clear();
    }

    void send_edits() {
        if (!edited_) return;
        // If memory runs out part of the way, no recording is left that points at a freed buffer.
        std::array<Recording, 2> recordings = std::exchange(recordings_, {});
        bool changed = storage_.reserve(setting_, bounded_rows_);
        changed |= shapes_.upload();
        changed |= std::exchange(recorded_restitution_, shapes_.any_restitution()) != shapes_.any_restitution();
        if (!changed) recordings_ = std::move(recordings);
        view_.largest_small_island = modes_.largest_small_island.value_or(largest_small_island());

        const Vector3<double> gravity = vector_cast<double>(settings_.gravity);
        device_.upload(view_.gravity, {rounded<Real>(pack(gravity, length(gravity)))});
        bodies_.send(view_);
        if (joints_.send(view_)) list_joined_pairs(device_, view_, setting_.joints);
        edited_ = false;
    }

    [[nodiscard]] int largest_small_island() const {
        if (device_.is_cuda()) return kLargestSmallIslandOnGpu;
        return std::max(kLeastLargeIslandOnCpu, view_.room.bodies / (2 * device_.thread_count() - 1));
    }

    // The host's copy is fetched at most once a step, and only if someone reads it.
    template <class T>
    const std::vector<T>& fetched(std::vector<T>& mirror, const T* array) {
        if (static_cast<int>(mirror.size()) != bodies_.sent()) {
            mirror.resize(bodies_.sent());
            device_.copy(mirror.data(), array, mirror.size());
        }
        return mirror;
    }

    Device& device_;
    TestModes modes_;
    Storage<Real> storage_;
    StepView<Real>& view_ = storage_.view;
    ShapeStore<Real> shapes_;
    EditQueue<NewBody<Real>> bodies_;
    EditQueue<NewJoint<Real>> joints_;
    bool edited_ = true;
    bool bounded_rows_ = false;
    bool recorded_restitution_ = false;

    Settings settings_;
    StepSetting<Real> setting_{}, sent_setting_{};
    std::array<Recording, 2> recordings_;

    StepCounts counts_{};
    int regrowths_ = 0;
    std::vector<StageTime> stage_times_;
    std::vector<Placement<Real>> placements_;
    std::vector<PackedTwist<Real>> velocities_;
};

}  // namespace

std::unique_ptr<Simulation> Simulation::make(Device& device, Precision precision, const TestModes& modes) {
    if (precision == Precision::Double) return std::make_unique<SimulationIn<double>>(device, modes);
    return std::make_unique<SimulationIn<float>>(device, modes);
}

}  // namespace cairn
