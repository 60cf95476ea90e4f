// How the snapshot format bears change: columns and members that are added, moved and dropped.
#include <fstream>

#include "api/archive.hpp"
#include "api/snapshot_format.hpp"
#include "api/transfer.hpp"
#include "support/gpu.hpp"
#include "support/world.hpp"
#include "world/columns.hpp"
#include "world/test_modes.hpp"

namespace cairn::test {
namespace {

constexpr float kRoomTemperature = 293;

/// A store as a later version might add it: a temperature for each body, and a cache of its own.
class TemperatureStore final : public Store {
public:
    TemperatureStore(Device& device, Storage& storage) : Store(storage), device_(device) {
        storage.add_table(kRowForEachBody)
            .state("body.temperature", RowOwner::Body, temperature_, kRoomTemperature)
            .cache("heat flow", "body.heat_flow", heat_flow_);
    }

    /// It waits for the next call that edits the world, and is kept or undone with that.
    void set(int body, float temperature) { edits_.emplace_back(body, temperature); }
    [[nodiscard]] float of(int body) const { return device_.download(temperature_ + body, 1)[0]; }

    void keep_edits() noexcept override { kept_ = edits_.size(); }
    void undo_edits() noexcept override { edits_.resize(kept_); }

    void send_edits() override {
        for (const auto& [body, temperature] : edits_) device_.copy(temperature_ + body, &temperature, 1);
        drop_edits();
    }

    void restored() override { drop_edits(); }

private:
    void drop_edits() {
        edits_.clear();
        kept_ = 0;
    }

    Device& device_;
    float* temperature_ = nullptr;
    float* heat_flow_ = nullptr;
    std::vector<std::pair<int, float>> edits_;
    std::size_t kept_ = 0;
};

/// A world of that later version.
struct WarmWorld {
    explicit WarmWorld(Precision precision, DeviceKind device = DeviceKind::Cpu)
        : world(TestModes{.add_store = [this](Device& on, Storage& storage) {
                    auto store = std::make_shared<TemperatureStore>(on, storage);
                    temperatures = store.get();
                    return store;
                }}.make_world({.device = device, .precision = precision, .threads = 1})) {}

    void heat(BodyId body, float temperature) {
        temperatures->set(int(body.index), temperature);
        world.wake(body);
    }

    [[nodiscard]] float temperature(BodyId body) const {
        static_cast<void>(world.poses());  // which sends the edits
        return temperatures->of(int(body.index));
    }

    TemperatureStore* temperatures = nullptr;
    World world;
};

/// A stack of three that is asleep, and a pendulum that is swinging. Returns the top of the stack.
BodyId build_stack_and_pendulum(World& world) {
    const ShapeId box = world.add_shape(Box{{0.5, 0.5, 0.5}});
    world.add_body({.shape = world.add_shape(Plane{}), .motion = Motion::Static});
    BodyId top;
    for (int level = 0; level < 3; ++level) top = world.add_body({.shape = box, .position = (level + 0.5) * kY});
    const BodyId bob = world.add_body({.shape = box, .position = {7, 5, 0}});
    world.add_joint(HingeJoint{.body_b = bob, .anchor = {5, 5, 0}, .axis = kZ, .limits = Limits{-4, 4}});
    for (int step = 0; step < 90; ++step) world.step(kTimeStep);
    REQUIRE(world.activity(top).asleep);
    return top;
}

std::uint64_t hash_a_second_later(World& world) {
    for (int step = 0; step < 60; ++step) world.step(kTimeStep);
    return world.hash();
}

/// The snapshot that a version would have written whose columns were change(columns).
template <class Change>
std::vector<std::byte> with_columns_changed(const std::vector<std::byte>& bytes, const Change& change) {
    ReadSnapshot read = read_snapshot(bytes);
    change(read.state.columns);
    return write_snapshot(Device({.kind = DeviceKind::Cpu, .threads = 1}), read.precision, read.records, read.state);
}

std::vector<std::byte> without_column(const std::vector<std::byte>& bytes, std::string_view name) {
    return with_columns_changed(bytes, [&](std::vector<SavedColumn>& columns) {
        REQUIRE(std::erase_if(columns, [&](const SavedColumn& column) { return column.name == name; }) == 1);
    });
}

void check_added_column(DeviceKind device) {
    TestWorld old;
    const BodyId top = build_stack_and_pendulum(old);
    const std::vector<std::byte> old_bytes = old.save();
    const std::uint64_t old_hash = old.hash();
    WarmWorld later(old.precision(), device);
    later.heat(build_stack_and_pendulum(later.world), 500);

    SECTION("An older snapshot gives it its default, and keeps its hash and its bits") {
        later.world.restore(old_bytes);
        CHECK(later.temperature(top) == kRoomTemperature);
        CHECK(later.world.hash() == old_hash);
        CHECK(hash_a_second_later(later.world) == hash_a_second_later(old));
    }
    SECTION("It is in the hash, once it is not its default") {
        later.world.restore(old_bytes);
        later.heat(top, kRoomTemperature);
        const std::uint64_t cool = later.world.hash();
        later.heat(top, 294);
        CHECK(later.world.hash() != cool);
        later.heat(top, kRoomTemperature);
        CHECK(later.world.hash() == cool);
    }
    SECTION("It grows with its table, and new rows have the default") {
        const ShapeId ball = later.world.add_shape(Sphere{});
        const BodyId own_top = later.world.body_at(top.index);
        for (int i = 0; i < 300; ++i) {
            const BodyId added = later.world.add_body({.shape = ball, .position = {20.0 + 2 * i, 1, 0}});
            REQUIRE(later.temperature(added) == kRoomTemperature);
        }
        CHECK(later.temperature(own_top) == 500);
    }
    SECTION("Its edits are undone with a call that fails") {
        const BodyId own_top = later.world.body_at(top.index);
        later.temperatures->set(int(top.index), 900);
        CHECK_THROWS_AS(later.world.wake(BodyId{}), Error);
        later.world.wake(own_top);
        CHECK(later.temperature(own_top) == 500);
    }
    SECTION("It is rolled back, and it travels as bytes") {
        const BodyId own_top = later.world.body_at(top.index);
        Snapshot snapshot;
        later.world.save(snapshot);
        const std::vector<std::byte> bytes = later.world.save();
        const std::uint64_t hash = later.world.hash();
        later.heat(own_top, 100);
        later.world.step(kTimeStep);
        later.world.restore(snapshot);
        CHECK(later.temperature(own_top) == 500);
        CHECK(later.world.hash() == hash);

        WarmWorld other(old.precision());
        other.world.restore(bytes);
        CHECK(other.temperature(own_top) == 500);
        CHECK(other.world.hash() == hash);
    }
    SECTION("A version that lacks it refuses the snapshot, and loses nothing") {
        CHECK_THROWS_WITH(old.restore(later.world.save()), says("body.temperature") && says("upgrade"));
        CHECK(old.hash() == old_hash);
    }
    SECTION("A cache that a version lacks is passed over") {
        later.world.restore(old_bytes);
        old.restore(without_column(later.world.save(), "body.temperature"));
        CHECK(old.hash() == old_hash);
    }
}

TEST_CASE("A column that is declared once is grown and undone and saved and hashed", "[snapshot]") {
    check_added_column(DeviceKind::Cpu);
}

TEST_CASE("An added column works on the GPU too", "[snapshot][gpu]") {
    if (skipped_without_gpu()) return;
    check_added_column(DeviceKind::Cuda);
}

TEST_CASE("A snapshot of release 0.1.0 opens in a world that has gained a column", "[snapshot]") {
    const Precision precision = each_precision();
    std::ifstream file(
        std::string(CAIRN_SOURCE_DIR "/tests/compatibility/fixtures/0.1.0/") + name_of(precision) + "/rich.world",
        std::ios::binary);
    const std::vector<char> text(std::istreambuf_iterator<char>(file), {});
    TestWorld plain({}, precision);
    WarmWorld later(precision);
    plain.restore(std::as_bytes(std::span(text)));
    later.world.restore(std::as_bytes(std::span(text)));
    REQUIRE(later.world.bodies().size() > 20);
    for (const BodyId body : later.world.bodies()) CHECK(later.temperature(body) == kRoomTemperature);
    CHECK(hash_a_second_later(later.world) == hash_a_second_later(plain));
}

TEST_CASE("The order of a snapshot's columns makes no difference", "[snapshot]") {
    TestWorld world;
    build_stack_and_pendulum(world);
    TestWorld copy({}, world.precision());
    copy.restore(
        with_columns_changed(world.save(), [](std::vector<SavedColumn>& columns) { std::ranges::reverse(columns); }));
    CHECK(copy.hash() == world.hash());
    CHECK(hash_a_second_later(copy) == hash_a_second_later(world));
}

TEST_CASE("A world whose snapshot lacks part of a cache goes on from the same poses and velocities", "[snapshot]") {
    TestWorld world;
    const BodyId top = build_stack_and_pendulum(world);
    const std::vector<std::byte> bytes = world.save();
    const std::vector<BodyId> bodies = world.World::bodies();
    const std::vector<BodyState> saved = world.states(bodies);
    world.run(3);
    const std::vector<BodyState> expected = world.states(bodies);

    const ReadSnapshot read = read_snapshot(bytes);
    REQUIRE(std::ranges::count(read.state.columns, true, &SavedColumn::is_cache) >= 11);
    for (const SavedColumn& column : read.state.columns) {
        if (!column.is_cache) continue;
        CAPTURE(column.name);
        // A column whose layout has changed counts as missing.
        const auto shrink = [&](std::vector<SavedColumn>& columns) {
            std::ranges::find(columns, column.name, &SavedColumn::name)->item_bytes /= 2;
        };
        for (const std::vector<std::byte>& lacking :
             {without_column(bytes, column.name), with_columns_changed(bytes, shrink)}) {
            world.restore(lacking);
            for (std::size_t i = 0; i < bodies.size(); ++i) {
                CHECK(world.position(bodies[i]) == saved[i].position);
                CHECK(world.velocity(bodies[i]) == saved[i].velocity);
            }
            world.run(3);
            CHECK(world.activity(top).asleep);
            CHECK(world.contacts(top).size() == 1);
            for (std::size_t i = 0; i < bodies.size(); ++i)
                CHECK(distance(world.position(bodies[i]), expected[i].position) < 0.005);
        }
    }
}

TEST_CASE("A snapshot whose physical state is missing or of another layout is refused", "[snapshot]") {
    TestWorld world;
    build_stack_and_pendulum(world);
    const std::vector<std::byte> bytes = world.save();
    const auto velocity_in = [](std::vector<SavedColumn>& columns) {
        return std::ranges::find(columns, "body.velocity", &SavedColumn::name);
    };
    const std::uint64_t hash = hash_a_second_later(world);
    CHECK_THROWS_WITH(world.restore(without_column(bytes, "body.velocity")), says("\"body.velocity\" is missing"));
    CHECK_THROWS_WITH(world.restore(with_columns_changed(bytes, [&](auto& all) { velocity_in(all)->item_bytes /= 2; })),
                      says("wrong size"));
    CHECK_THROWS_WITH(world.restore(with_columns_changed(bytes, [&](auto& all) { --velocity_in(all)->rows; })),
                      says("wrong count"));
    CHECK(world.hash() == hash);
}

TEST_CASE("A record's members are read by name, and one that was not stored keeps its default", "[snapshot]") {
    std::vector<std::byte> bytes;
    Archive out(bytes);
    for (double friction : {0.25, 0.5}) {
        int id = 7;
        out.record({"Surface", "friction id"}, friction, id);
    }

    Archive later(std::span<const std::byte>{bytes});
    for (const double expected : {0.25, 0.5}) {
        int id = 0;
        double friction = 0, static_friction = 0.9;
        later.record({"Surface", "id static_friction friction"}, id, static_friction, friction);
        CHECK(std::tuple(id, static_friction, friction) == std::tuple(7, 0.9, expected));
    }
    CHECK(later.is_at_end());

    double friction = 0;
    CHECK_THROWS_WITH(Archive(std::span<const std::byte>{bytes}).record({"Surface", "friction"}, friction),
                      says("\"id\"") && says("upgrade"));
}

TEST_CASE("A snapshot with a kind of joint or motion or a feature from a later version is refused", "[snapshot]") {
    TestWorld world;
    build_stack_and_pendulum(world);
    const std::vector<std::byte> bytes = world.save();
    const auto restore_with = [&](const auto& change) {
        ReadSnapshot read = read_snapshot(bytes);
        change(read);
        world.restore(write_snapshot(Device({.kind = DeviceKind::Cpu}), read.precision, read.records, read.state));
    };
    CHECK_NOTHROW(restore_with([](ReadSnapshot&) {}));
    CHECK_THROWS_WITH(restore_with([](ReadSnapshot& s) { s.records.joints.edit(0).header.kind = JointKind{200}; }),
                      says("kind of joint") && says("upgrade"));
    CHECK_THROWS_WITH(restore_with([](ReadSnapshot& s) { s.records.bodies.edit(1).def.motion = Motion{200}; }),
                      says("kind of motion") && says("upgrade"));
    CHECK_THROWS_WITH(restore_with([](ReadSnapshot& s) { s.state.header.features |= kAllFeatures + 1; }),
                      says("feature") && says("upgrade"));
    CHECK(world.save() == bytes);
}

TEST_CASE("A list whose items take no bytes is refused", "[snapshot]") {
    std::vector<std::byte> bytes;
    Archive out(bytes);
    out.length(100);
    out.record({"Freedom", ""});
    bytes.resize(200);
    std::vector<Freedom> freedoms;
    CHECK_THROWS_WITH(Archive(std::span<const std::byte>{bytes})(freedoms), says("not sound"));
}

TEST_CASE("The handle of a body that never had room stays stale after a restore from bytes", "[snapshot]") {
    TestWorld world;
    const ShapeId ball = world.add_shape(Sphere{});
    world.add_body({.shape = ball});
    world.step(kTimeStep);
    world.set_memory_limit(world.statistics().memory_bytes);
    const std::vector<BodyId> crowd = world.add_bodies(std::vector<BodyDef>(1000, {.shape = ball}));
    REQUIRE_THROWS_AS(world.step(kTimeStep), Error);
    world.remove_bodies(crowd);

    TestWorld copy({}, world.precision());
    copy.restore(world.save());
    const BodyId next = copy.add_body({.shape = ball});
    CHECK(next == world.add_body({.shape = ball}));
    CHECK(next.index == crowd[0].index);
    CHECK(!copy.contains(crowd[0]));
}

}  // namespace
}  // namespace cairn::test
