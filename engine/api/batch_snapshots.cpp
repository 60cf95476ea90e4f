// A batch as bytes: the snapshot of all its worlds, and its own records. docs/snapshot-format.md has the layout.
#include <cairn/batch.hpp>

#include "api/implementation.hpp"
#include "api/snapshot_format.hpp"
#include "api/transfer.hpp"

namespace cairn {

// An Archive finds these by their arguments' namespace.

static void transfer(Archive& a, Spatial<double>& s) {
    a(s.linear, s.angular);
}

static void transfer(Archive& a, Gravity<double>& g) {
    a(g.acceleration, g.magnitude);
}

static void transfer(Archive& a, Accelerometer& m) {
    a.record({"Accelerometer", "body position rotation"}, m.body, m.pose.position, m.pose.rotation);
}

static void transfer(Archive& a, AffineTerms& t) {
    a(t.constant, t.length, t.speed);
}

static void transfer(Archive& a, Transmission& t) {
    a.record({"Transmission", "joint gear"}, t.joint, t.gear);
}

static void transfer(Archive& a, SceneActuator& m) {
    a.record({"Actuator", "joints gain bias control_range force_range"}, m.joints, m.gain, m.bias, m.control_range,
             m.force_range);
}

static void transfer(Archive& a, JointDrive& d) {
    a.record({"JointDrive", "joint spring force"}, d.joint, d.spring, d.force);
}

static void transfer(Archive& a, CustomEquation<double>& e) {
    a.record({"Equation", "a b speed error lower upper friction_row has_error"}, e.a, e.b, e.speed, e.error, e.lower,
             e.upper, e.friction_row, e.has_error);
}

static void transfer(Archive& a, WideEdit<double>& w) {
    Gearing& g = w.gearing;
    a.record({"WideJoint", "joint equations geared ratio error last_position"}, w.key, w.equations, g.joints, g.ratio,
             g.error, g.last_position);
}

static void transfer(Archive& a, BatchRecords::BuiltBody& built) {
    BodyRecord body{.def = built.def};
    BodyDef& d = body.def;
    Spatial<double> input = built.input.value();
    double kind = built.input.packed.linear.w;
    a.record({"BuiltBody", "body position rotation velocity angular_velocity input input_kind"}, body, d.position,
             d.rotation, d.velocity, d.angular_velocity, input, kind);
    if (a.reads()) built = {d, {{pack(input.linear, kind), pack(input.angular)}}};
}

static void transfer(Archive& a, BatchRecords::MemberWorld& w) {
    a.record({"MemberWorld", "first_body first_joint body_count joint_count sleeps gravity bodies joints"},
             w.first_body, w.first_joint, w.body_count, w.joint_count, w.sleeps, w.gravity, w.bodies, w.joints);
}

namespace {

constexpr std::uint32_t kBatchVersion = 1;

/// What a batch's bytes hold besides its BatchRecords.
struct BatchParts {
    std::span<const std::byte> worlds, original;  // snapshots
    std::vector<Gravity<double>> gravities;
};

void transfer_batch(Archive& archive, BatchRecords& batch, BatchParts& parts) {
    std::vector<int> failed(batch.failed.begin(), batch.failed.end());
    std::vector<int> damaged(batch.damaged.begin(), batch.damaged.end());
    std::vector<WideEdit<double>> wide_joints;
    wide_joints.reserve(batch.wide_joints.size());
    for (const auto& [joint, edit] : batch.wide_joints) wide_joints.push_back(edit);
    archive.record({"Batch",
                    "snapshot original gravities settings worlds failed damaged wide_joints accelerometers "
                    "has_set_drives has_set_masses actuators own_drives"},
                   parts.worlds, parts.original, parts.gravities, batch.given, batch.worlds, failed, damaged,
                   wide_joints, batch.accelerometers, batch.has_set_drives, batch.has_set_masses, batch.actuators,
                   batch.own_drives);
    if (!archive.reads()) return;
    batch.failed.insert(failed.begin(), failed.end());
    batch.damaged.insert(damaged.begin(), damaged.end());
    for (const WideEdit<double>& edit : wide_joints) batch.wide_joints[edit.key] = edit;
}

/// Checks the magic, the checksum and the version. Returns a reader of what follows them.
Archive open_batch(std::span<const std::byte> bytes) {
    std::array<char, 8> magic{};
    std::uint32_t version = 0;
    std::uint64_t sum = 0;
    if (bytes.size() < sizeof magic + sizeof version + sizeof sum)
        check::refuse("bytes", "are too few to be a batch's");
    const std::span<const std::byte> summed = bytes.first(bytes.size() - sizeof sum);
    Archive archive(summed);
    archive(magic, version);
    if (magic != kBatchMagic)
        check::refuse("bytes", "are not those of Batch::save; for a world's snapshot, make a Batch of copies of it");
    Archive(bytes.last(sizeof sum))(sum);
    if (sum != checksum(summed)) check::refuse("bytes", "have been cut short or altered: their checksum is wrong");
    if (version != kBatchVersion) Archive::refuse_unknown("version of a batch");
    return archive;
}

void check_members(const BatchRecords& batch, const ReadSnapshot& all, std::size_t gravities) {
    const std::size_t worlds = all.state.header.worlds;
    Archive::require(gravities == worlds && std::max<std::size_t>(batch.worlds.size(), 1) == worlds);
    for (const BatchRecords::MemberWorld& member : batch.worlds) {
        const Records* const original = batch.original ? &batch.original->records : nullptr;
        Archive::require(member.body_count == (original ? original->bodies.size() : std::ssize(member.bodies)) &&
                         member.joint_count == (original ? original->joints.size() : std::ssize(member.joints)));
        Archive::require(member.first_body >= 0 && member.first_body <= all.records.bodies.size() - member.body_count &&
                         member.first_joint >= 0 &&
                         member.first_joint <= all.records.joints.size() - member.joint_count);
    }
}

}  // namespace

std::vector<std::byte> Batch::save() const {
    return world_.call([](World::Implementation& self) {
        self.require_built("save");
        BatchRecords& batch = *self.batch;
        const std::vector<std::byte> worlds =
            write_snapshot(*self.device, self.precision, self, self.simulation->state());
        const std::vector<std::byte> original =
            batch.original
                ? write_snapshot(*self.device, self.precision, batch.original->records, batch.original->state.saved)
                : std::vector<std::byte>();
        BatchParts parts{worlds, original, self.simulation->gravities()};

        std::vector<std::byte> bytes;
        Archive archive(bytes);
        std::array<char, 8> magic = kBatchMagic;
        std::uint32_t version = kBatchVersion;
        archive(magic, version);
        transfer_batch(archive, batch, parts);
        std::uint64_t sum = checksum(bytes);
        archive(sum);
        return bytes;
    });
}

void Batch::restore(std::span<const std::byte> bytes) {
    world_.call([&](World::Implementation& self) {
        self.require_built("restore");
        Archive archive = open_batch(bytes);
        BatchRecords batch{};
        BatchParts parts;
        transfer_batch(archive, batch, parts);
        Archive::require(archive.is_at_end());

        ReadSnapshot all = read_snapshot(parts.worlds, Saved::Batch);
        if (all.precision != self.precision) {
            check::refuse("bytes", std::string("were saved in ") +
                                       (all.precision == Precision::Float ? "float" : "double") +
                                       ", and need a batch of that precision");
        }
        if (!parts.original.empty()) {
            std::vector<std::byte> kept(parts.original.begin(), parts.original.end());
            ReadSnapshot original = read_snapshot(kept);
            batch.original = {std::move(original.records), copy_to_host(*self.device, original.state), std::move(kept)};
        }
        check_members(batch, all, parts.gravities.size());

        all.records.settings.profile = self.settings.profile;
        self.replace_state(std::move(all.records), all.state);
        self.simulation->restore_gravities(parts.gravities);
        self.batch = std::move(batch);
        self.send_settings();
        self.events = {};
        self.device->backend().finish();
    });
}

}  // namespace cairn
