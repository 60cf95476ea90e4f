#include "world/simulation.hpp"

#include "queries/query_store.hpp"
#include "reports/reading_store.hpp"
#include "world/body_store.hpp"
#include "world/joint_store.hpp"
#include "world/shape_store.hpp"
#include "world/stepper.hpp"

namespace cairn {
namespace {

// Fewer sleepers cost little where they are.
constexpr int kLeastToShelve = 256;

Grouping grouping_for(const Device& device, const TestModes& modes) {
    Grouping grouping = device.is_cuda() ? Grouping{device.gpu().multiprocessors, {192, 1280}, 1280}
                                         : Grouping{4 * device.thread_count(), {256, kMaxBodies}, 256};
    if (const std::optional<int> size = modes.largest_small_island) grouping.largest_small_island = {*size, *size};
    if (modes.teams) grouping.teams = std::min(grouping.teams, *modes.teams);
    return grouping;
}

int features_of(const BodyEdit<double>& edit) {
    int features = 0;
    if ((edit.fields & (kLoadField | kNewBody)) == kLoadField) features |= kLoads;
    if ((edit.fields & kMakeUpField) == 0) return features;
    const bool sensor = edit.placement.role == Role::Sensor;
    if (length_squared(edit.make_up.surface_velocity.xyz()) > 0) features |= kSurfaceVelocity;
    if (edit.make_up.locked_travel != 0) features |= kLockedTravel;
    if (sensor || edit.make_up.identity.layers != 1 || edit.make_up.identity.mask != kAllLayers) features |= kFilters;
    if (sensor || (edit.placement.wishes & (kReportsContacts | kReportsHits)) != 0) features |= kTouchReports;
    if ((edit.placement.wishes & (kReportsSleep | kReportsMoves)) != 0) features |= kBodyReports;
    return features;
}

int features_of(const ShapeData& shape, const Material& material) {
    const auto bounces = [](const CookedChild& child) { return child.material && child.material->restitution > 0; };
    return material.restitution > 0 || std::ranges::any_of(shape.cooked.children, bounces) ? kRestitution : 0;
}

template <class Real>
class SimulationIn final : public Simulation {
public:
    SimulationIn(Device& device, const TestModes& modes)
        : device_(device), modes_(modes), storage_(device, modes.tight_lists) {
        view_.grouping = grouping_for(device, modes);
    }

    void begin_edits() noexcept override {
        kept_setting_ = setting_;
        touched_bodies_ = false;
    }

    void keep_edits(const SlotCounts& counts) noexcept override {
        shapes_.keep();
        bodies_.keep();
        joints_.keep();
        gravity_log_.restart(gravities_.size());
        if (counts.bodies == setting_.bodies && counts.joints == setting_.joints) return;
        setting_.bodies = counts.bodies;
        setting_.joints = counts.joints;
        bodies_.truncate(counts.bodies);
        joints_.truncate(counts.joints, counts.bodies);
        queries_.stepped();
    }

    void undo_edits() noexcept override {
        setting_ = kept_setting_;
        shapes_.undo();
        joints_.undo();
        gravity_log_.undo(gravities_);
        // A refused argument must not cost the host its copies.
        if (!touched_bodies_) return;
        bodies_.undo(setting_.bodies);
        queries_.stepped();
    }

    void set_shape(int slot, const std::shared_ptr<const ShapeData>& data, const Material& material) override {
        shapes_.set(slot, data, material);
        note_edit(data ? features_of(*data, material) : 0);
    }

    void truncate_shapes(int count) override { shapes_.truncate(count); }

    void edit(const BodyEdit<double>& edit) override {
        touched_bodies_ = true;
        bodies_.edit(edit);
        setting_.bodies = std::max(setting_.bodies, edit.key + 1);
        if ((edit.fields & kPlacementField) != 0) queries_.body_moved(edit.key);
        note_edit(features_of(edit));
    }

    void change_tree(int from, int to) override {
        if (from == to) return;
        for (const int kind : {from, to}) {
            if (kind == kNoTree) continue;
            setting_.leaves[kind] += kind == to ? 1 : -1;
            setting_.new_leaves[kind] = 1;
        }
        queries_.bodies_came_or_went();
    }

    void edit(const JointEdit<double>& edit) override {
        joints_.edit(edit);
        setting_.joints = std::max(setting_.joints, edit.key + 1);
        const bool large = edit.header.kind != JointKind::None && edit.header.kind != JointKind::Point;
        note_edit((large ? kLargeJoints : 0) | (edit.header.breakable ? kBreakable : 0));
    }

    void edit(const DriveEdit<double>& edit) override {
        joints_.edit(edit);
        note_edit(kDrives);
    }

    void edit(const WideEdit<double>& edit) override {
        joints_.edit(edit);
        note_edit(kWideRows);
    }

    [[nodiscard]] std::optional<SlotCounts> sent_before_lack_of_room() const override {
        return lacks_room_ ? std::optional(sent_) : std::nullopt;
    }

    void set_settings(const Settings& settings) override {
        setting_.substeps = settings.substeps;
        setting_.sleep = settings.sleep;
        setting_.hit_speed = Real(settings.hit_speed);
        profile_ = settings.profile;
    }

    void set_gravity(int world, const Vec3& gravity) override {
        const Vector3<double> given = vector_cast<double>(gravity);
        const bool has_stepped = world < worlds_stepped_;
        setting_.worlds = std::max(setting_.worlds, world + 1);
        gravities_.resize(setting_.worlds);
        gravity_log_.save(world, gravities_[world]);
        const Vector4<Real> old = std::exchange(gravities_[world], rounded<Real>(pack(given, length(given))));
        if (length_squared(old.xyz() - gravities_[world].xyz()) > 0 && has_stepped) setting_.wake_all = 1;
        gravity_changed_ = true;
        note_edit(0);
    }

    void add_loads(std::span<const std::array<float, 6>> loads) override {
        note_edit(kLoads);
        cairn::add_loads(device_, sent_view(), loads);
        bodies_.loads_changed();
    }

    void set_goals(std::span<const float> goals, int coordinate) override {
        note_edit(0);
        cairn::set_goals(device_, sent_view(), goals, coordinate);
    }

    void start_step(double time_step) override {
        last_time_step_ = std::exchange(setting_.time_step, Real(time_step));
        attempt_step([&] {
            sent_view();
            // If memory runs out while a list grows, the next step must make room again.
            edited_ = true;
            // Once the step is committed, it is too late to lack a buffer.
            activity_.reserve(setting_.bodies);
            stepper_.start(setting_, profile_);
        });
    }

    bool finish_step() override {
        const int regrowths = stepper_.regrowths();
        attempt_step([&] { counts_ = stepper_.finish(); });
        edited_ = false;
        setting_.new_leaves = {};
        setting_.wake_all = 0;
        worlds_stepped_ = setting_.bodies > 0 ? setting_.worlds : 0;
        bodies_.stepped();
        queries_.stepped();
        readings_.state_changed();
        return stepper_.regrowths() > regrowths;
    }

    StepReport report() override {
        const ReportCounts& counts = counts_.reports;
        const std::size_t active = counts.frozen > 0 || (setting_.features & kBodyReports) != 0 ? setting_.bodies : 0;
        return {device_.download(view_.reports.changes, counts.changes),
                device_.download(view_.reports.hits, counts.hits),
                device_.download(view_.reports.broken, counts.broken),
                {activity_.download(view_.bodies.activity, active), active}};
    }

    Transform<double> pose(int body) override {
        const Placement<Real> place = bodies_.placement(body);
        return {normalised(quaternion_cast<double>(place.rotation)), place.position};
    }

    Transform<double> frozen_pose(int body) override {
        Placement<Real> place{};
        device_.copy(&place, view_.bodies.placement + body, 1);
        return {normalised(quaternion_cast<double>(place.rotation)), place.position};
    }

    Spatial<double> velocity(int body) override {
        const PackedSpatial<Real> velocity = bodies_.velocity(body);
        return {vector_cast<double>(velocity.linear), vector_cast<double>(velocity.angular)};
    }

    PackedSpatial<double> load(int body) override {
        const PackedSpatial<Real> load = bodies_.load(body);
        return {pack(vector_cast<double>(load.linear), load.linear.w), pack(vector_cast<double>(load.angular))};
    }

    BodyActivity activity(int body) override {
        sent_view();
        const auto [rest, island] = readings_.body(body, setting_.bodies);
        return {rest.sleep == kAsleep, substeps_of(rest.tier),
                std::uint32_t(body < counts_.graph.bodies ? island : body)};
    }

    const RenderPose* poses(bool on_device) override {
        sent_view();
        return on_device ? readings_.device_poses(setting_.bodies) : readings_.poses(setting_.bodies);
    }

    const std::array<float, 6>* device_velocities() override {
        sent_view();
        return readings_.device_velocities(setting_.bodies);
    }

    JointReading joint(int joint) override {
        sent_view();
        return readings_.joint(joint, setting_.joints);
    }

    std::vector<ContactReading> contacts(int body) override {
        sent_view();
        return readings_.contacts(body, stepper_.shelf_view());
    }

    std::vector<Bits64> hashes() override {
        sent_view();
        stepper_.clear_shelf();
        return readings_.hashes(setting_.worlds);
    }

    [[nodiscard]] Statistics statistics() const override {
        std::vector<SubstepGroup> substeps;
        for (int tier = 0; tier < kTiers; ++tier) {
            const TierCounts& counts = counts_.islands.tiers[tier];
            if (const int bodies = counts.large_bodies + counts.small_bodies; bodies > 0)
                substeps.push_back({substeps_of(tier), bodies});
        }
        return {.bodies = live_bodies(),
                .awake_bodies = counts_.islands.awake_bodies,
                .pairs = counts_.lists.pairs,
                .contacts = counts_.contacts,
                .colours = count_bits(counts_.graph.colours),
                .hubs = counts_.graph.hubs,
                .substeps = substeps,
                .regrowths = stepper_.regrowths(),
                .memory_bytes = device_.peak_bytes(),
                .stages = stepper_.stage_times()};
    }

    const Queries& queries() override {
        if (!queries_.is_fetched()) {
            sent_view();
            queries_.fetch(live_bodies());
        }
        return queries_.on_host(shapes_.on_host(), bodies_.placements(), bodies_.identities());
    }

    void cast_rays(std::span<const PackedRay> rays, PackedHit* hits, const BodyFilter& filter) override {
        sent_view();
        cairn::cast_rays(device_, queries_.on_device(live_bodies()), rays, hits, filter);
    }

    StateHeader prepare_to_save() override {
        sent_view();
        stepper_.clear_shelf();
        return {setting_.time_step, setting_.features, setting_.wake_all, setting_.worlds,
                setting_.bodies,    setting_.joints,   setting_.leaves,   counts_.lists};
    }

    [[nodiscard]] std::size_t state_bytes(const StateHeader& header) const override {
        std::size_t total = 0;
        storage_.visit_state(header, [&](std::byte*, std::size_t bytes) { total += bytes; });
        return total;
    }

    void save(const StateHeader& header, std::byte* to) override {
        storage_.visit_state(header, [&](std::byte* array, std::size_t bytes) {
            device_.start_copy(std::exchange(to, to + bytes), array, bytes);
        });
    }

    void restore(const StateHeader& header, const std::byte* from) override {
        StepSetting<Real> setting = setting_;
        setting.time_step = Real(header.time_step);
        setting.features |= header.features;
        setting.wake_all = header.wake_all;
        setting.bodies = header.bodies;
        setting.joints = header.joints;
        setting.leaves = header.leaves;
        setting.new_leaves = {1, 1};
        make_room(setting, header.lists);
        setting_ = setting;
        storage_.forget_features_but(header.features);
        storage_.visit_state(header, [&](std::byte* array, std::size_t bytes) {
            device_.start_copy(array, std::exchange(from, from + bytes), bytes);
        });
        stepper_.restart(header.lists);
        counts_ = {};
        counts_.lists = header.lists;
        worlds_stepped_ = header.lists.bodies > 0 ? header.worlds : 0;
        bodies_.restored(header.bodies);
        joints_.restored();
        queries_.stepped();
        queries_.bodies_came_or_went();
        note_edit(0);
    }

private:
    [[nodiscard]] int live_bodies() const { return setting_.leaves[kDynamicTree] + setting_.leaves[kFixedTree]; }
    [[nodiscard]] int substeps_of(int tier) const {
        return sent_setting_.substeps > 0 ? sent_setting_.substeps : substeps_of_tier(tier);
    }

    void note_edit(int features) {
        setting_.features |= features;
        edited_ = true;
        readings_.state_changed();
    }

    template <class Work>
    void attempt_step(const Work& work) {
        try {
            work();
        } catch (...) {
            setting_.time_step = last_time_step_;
            setting_.new_leaves = {1, 1};  // the trees hold the boxes of the failed try
            throw;
        }
    }

    void make_room(const StepSetting<Real>& setting, const ListCounts& lists) {
        try {
            const bool grew = storage_.reserve(setting, lists);
            if (shapes_.upload() || grew) stepper_.forget_launches();
        } catch (...) {
            stepper_.forget_launches();
            edited_ = lacks_room_ = true;
            throw;
        }
        lacks_room_ = false;
        sent_ = {setting.bodies, setting.joints};
    }

    // The view, once all that waits has been sent.
    const StepView<Real>& sent_view() {
        if (edited_) make_room(setting_, counts_.lists);
        if (setting_ != sent_setting_) device_.copy(view_.setting, &setting_, 1);
        sent_setting_ = setting_;
        if (!edited_) return view_;
        if (std::exchange(gravity_changed_, false)) device_.upload(view_.gravity, gravities_);
        bodies_.send();
        joints_.send(setting_.joints);
        edited_ = false;
        return view_;
    }

    Device& device_;
    TestModes modes_;
    Storage<Real> storage_;
    StepView<Real>& view_ = storage_.view;
    Stepper<Real> stepper_{device_, storage_, modes_.least_to_shelve.value_or(kLeastToShelve)};
    ShapeStore<Real> shapes_{device_, view_.shapes};
    BodyStore<Real> bodies_{device_, view_};
    JointStore<Real> joints_{device_, view_};
    QueryStore<Real> queries_{device_, view_};
    ReadingStore<Real> readings_{device_, view_};
    HostArray<std::uint8_t> activity_{device_};

    std::vector<Vector4<Real>> gravities_;
    UndoLog<Vector4<Real>> gravity_log_;
    StepSetting<Real> setting_{}, kept_setting_{}, sent_setting_{};
    Real last_time_step_ = 0;
    StepCounts counts_{};
    SlotCounts sent_;
    int worlds_stepped_ = 0;
    bool edited_ = true, lacks_room_ = false, touched_bodies_ = false, gravity_changed_ = false, profile_ = false;
};

}  // namespace

std::unique_ptr<Simulation> Simulation::make(Device& device, Precision precision, const TestModes& modes) {
    if (precision == Precision::Double) return std::make_unique<SimulationIn<double>>(device, modes);
    return std::make_unique<SimulationIn<float>>(device, modes);
}

}  // namespace cairn
