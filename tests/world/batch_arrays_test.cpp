#include <limits>

#include "support/gpu.hpp"
#include "support/world.hpp"

namespace cairn::test {
namespace {

using Floats = std::vector<float>;
using Flags = std::vector<std::uint8_t>;

constexpr double kShortStep = 0.005;
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

/// An array on a batch's device.
template <class T>
class OnDevice {
public:
    OnDevice(const Batch& batch, const std::vector<T>& values) : buffer_(batch.all(), values.size() * sizeof(T)) {
        buffer_.upload(std::as_bytes(std::span(values)));
    }

    [[nodiscard]] DeviceSpan<const T> in() const { return buffer_.as<const T>(); }
    [[nodiscard]] DeviceSpan<T> out() const { return buffer_.as<T>(); }

    [[nodiscard]] std::vector<T> values() const {
        std::vector<T> values(out().size);
        buffer_.download(std::as_writable_bytes(std::span(values)));
        return values;
    }

private:
    DeviceBuffer buffer_;
};

struct Observed {
    Floats positions, speeds, forces, roots, bodies, contact_forces, accelerations;
    Flags failed;

    friend bool operator==(const Observed&, const Observed&) = default;
};

Observed observe(const Batch& batch) {
    const BatchLayout layout = batch.layout();
    const auto rows = [&](std::size_t width) { return OnDevice(batch, Floats(batch.size() * width, kNan)); };
    const std::array arrays{rows(layout.freedoms.size()),
                            rows(layout.freedoms.size()),
                            rows(layout.freedoms.size()),
                            rows(layout.roots.size() * kStateWidth),
                            rows(std::size_t(layout.bodies) * kStateWidth),
                            rows(std::size_t(layout.bodies) * 3),
                            rows(layout.accelerometers.size() * 3)};
    const OnDevice failed(batch, Flags(batch.size(), 7));
    batch.observe({arrays[0].out(), arrays[1].out(), arrays[2].out(), arrays[3].out(), arrays[4].out(), arrays[5].out(),
                   arrays[6].out(), failed.out()});
    return {arrays[0].values(), arrays[1].values(), arrays[2].values(), arrays[3].values(),
            arrays[4].values(), arrays[5].values(), arrays[6].values(), failed.values()};
}

void set(Batch& batch, DeviceSpan<const float> BatchInputs::*member, const Floats& values, const Flags& mask = {}) {
    const OnDevice array(batch, values);
    BatchInputs inputs;
    inputs.*member = array.in();
    batch.set(inputs, OnDevice(batch, mask).in());
}

void reset(Batch& batch, const Flags& mask, const Observed& to) {
    batch.reset(OnDevice(batch, mask).in(),
                {OnDevice(batch, to.positions).in(), OnDevice(batch, to.speeds).in(), OnDevice(batch, to.roots).in()});
}

Vec3 vector_at(const Floats& values, std::size_t place) {
    return {values.at(place), values.at(place + 1), values.at(place + 2)};
}

double largest_difference(const Floats& a, const Floats& b) {
    REQUIRE(a.size() == b.size());
    double most = 0;
    for (std::size_t i = 0; i < a.size(); ++i) most = worse(most, std::abs(a[i] - b[i]));
    return most;
}

WorldDef on_cpu(Precision precision = Precision::Float) {
    return {.device = DeviceKind::Cpu, .precision = precision, .threads = 2};
}

Batch batch_of(int worlds, const std::function<void(World&)>& build, const WorldDef& def = on_cpu()) {
    Batch batch(def);
    for (int world = 0; world < worlds; ++world) batch.add_world(build);
    return batch;
}

BodyId add_ground(World& world) {
    return world.add_body({.shape = world.add_shape(Plane{}), .motion = Motion::Static});
}

void add_crate(World& world) {
    add_ground(world);
    world.add_body({.shape = world.add_shape(Box{}), .position = 0.5 * kY, .mass = 2});
}

constexpr int kRobotBodies = 7, kRobotFreedoms = 10;

/// A torso on the ground, with a limb on each kind of joint. The last limb is its joint's body a.
void add_robot(World& world) {
    add_ground(world);
    const ShapeId limb = world.add_shape(Box{{0.1, 0.05, 0.08}});
    const auto add_limb = [&](const Vec3& position) {
        return world.add_body({.shape = limb, .position = position, .rotation = turn(kY, 20), .mass = 0.5});
    };
    const BodyId torso = world.add_body(
        {.shape = world.add_shape(Box{{0.3, 0.1, 0.3}}), .position = 0.15 * kY, .mass = 4, .centre = 0.05 * kX});
    const BodyId thigh = add_limb({0.5, 0.15, 0});
    world.add_joint(HingeJoint{.body_a = torso, .body_b = thigh, .anchor = {0.35, 0.15, 0}, .axis = kZ});
    world.add_joint(SliderJoint{.body_a = thigh,
                                .body_b = add_limb({0.8, 0.15, 0}),
                                .anchor = {0.7, 0.15, 0},
                                .limits = Limits{-0.2, 0.2},
                                .spring = Spring{.stiffness = 64, .damping = 2}});
    world.add_joint(BallJoint{.body_a = torso, .body_b = add_limb({-0.5, 0.15, 0}), .anchor = {-0.35, 0.15, 0}});
    const Freedom limited{.limits = Limits{-1, 1}};
    world.add_joint(SixAxisJoint{.body_a = torso,
                                 .body_b = add_limb({0, 0.15, 0.55}),
                                 .anchor = {0, 0.15, 0.4},
                                 .frame = turn(kY, 70),
                                 .along = {{{}, limited, {}}},
                                 .about = {limited, limited, limited}});
    world.add_joint(HingeJoint{.body_a = add_limb({0, 0.15, -0.5}),
                               .body_b = torso,
                               .anchor = {0, 0.15, -0.35},
                               .motor = Motor{.target = 0, .max_force = 5}});
}

/// Numbers within ±size of a middle. Each depends on its world's number, the column and the seed.
Floats random_rows(int first_world, int worlds, int width, std::uint64_t seed, double size, double middle = 0) {
    Floats rows;
    for (int world = first_world; world < first_world + worlds; ++world) {
        for (int column = 0; column < width; ++column)
            rows.push_back(float(middle + size * jitter(seed, world, column).x));
    }
    return rows;
}

Observed random_robot_states(int first_world, int worlds, std::uint64_t seed) {
    Observed states{};
    states.positions = random_rows(first_world, worlds, kRobotFreedoms, seed, 0.2);
    states.speeds = random_rows(first_world, worlds, kRobotFreedoms, seed + 1, 1);
    states.roots = random_rows(first_world, worlds, kStateWidth, seed + 2, 0.2);
    for (std::size_t row = 0; row < states.roots.size(); row += kStateWidth) {
        states.roots[row + 1] += 0.6F;
        states.roots[row + 6] = 1;
    }
    return states;
}

void randomise_robots(Batch& batch, int first_world) {
    const int worlds = batch.size();
    set(batch, &BatchInputs::masses, random_rows(first_world, worlds, kRobotBodies, 1, 0.5, 1));
    set(batch, &BatchInputs::frictions, random_rows(first_world, worlds, kRobotBodies, 2, 0.4, 0.5));
    set(batch, &BatchInputs::gravity, random_rows(first_world, worlds, 3, 3, 2, -5));
    set(batch, &BatchInputs::stiffness, random_rows(first_world, worlds, kRobotFreedoms, 4, 5, 10));
    set(batch, &BatchInputs::damping, random_rows(first_world, worlds, kRobotFreedoms, 5, 0.1, 0.2));
}

/// A learning loop. What a world is given depends only on its number.
void train_robots(Batch& batch, int first_world, int rounds, std::uint64_t seed = 10) {
    const int worlds = batch.size();
    for (int round = 0; round < rounds; ++round, seed += 10) {
        set(batch, &BatchInputs::targets, random_rows(first_world, worlds, kRobotFreedoms, seed, 0.2));
        set(batch, &BatchInputs::forces, random_rows(first_world, worlds, kRobotFreedoms, seed + 1, 0.5));
        batch.step(kTimeStep, 4);
        Flags done;
        for (const float draw : random_rows(first_world, worlds, 1, seed + 2, 1)) done.push_back(draw > 0.7F ? 1 : 0);
        reset(batch, done, random_robot_states(first_world, worlds, seed + 3));
    }
}

Batch trained_robots(int first_world, int worlds, const WorldDef& def) {
    Batch batch = batch_of(worlds, add_robot, def);
    batch.add_accelerometer({.body = 2, .pose = {.position = 0.1 * kX}});
    randomise_robots(batch, first_world);
    train_robots(batch, first_world, 15);
    batch.step(kTimeStep);
    return batch;
}

TEST_CASE("The layout lists each freedom in order, and the bodies that nothing carries", "[batch]") {
    const BatchLayout layout =
        batch_of(2, [](World& world) {
            add_robot(world);
            const ShapeId ball = world.add_shape(Sphere{0.1});
            world.add_body({.shape = ball, .position = 3 * kX, .motion = Motion::Kinematic});
            world.add_joint(HingeJoint{.body_b = world.add_body({.shape = ball, .position = 5 * kY})});
        }).layout();
    CHECK(layout.bodies == kRobotBodies + 2);
    CHECK(layout.roots == std::vector{6, 7});
    CHECK(layout.freedoms == std::vector<JointFreedom>{{0, Axis::AboutX},
                                                       {1, Axis::AlongX},
                                                       {2, Axis::AboutX},
                                                       {2, Axis::AboutY},
                                                       {2, Axis::AboutZ},
                                                       {3, Axis::AlongY},
                                                       {3, Axis::AboutX},
                                                       {3, Axis::AboutY},
                                                       {3, Axis::AboutZ},
                                                       {4, Axis::AboutX},
                                                       {5, Axis::AboutX}});
}

TEST_CASE("Arrays by world hold what the host reads one by one", "[batch]") {
    const Batch batch = trained_robots(0, 3, on_cpu(each_precision()));
    const Observed seen = observe(batch);
    const BatchLayout layout = batch.layout();
    double heaviest_contact = 0;
    for (int world = 0; world < batch.size(); ++world) {
        for (int column = 0; column < kRobotFreedoms; ++column) {
            const auto [joint, axis] = layout.freedoms[column];
            if (joint == 2) continue;  // the ball joint has other coordinates there
            const JointState state = batch.all().joint_state(batch.joints(world)[joint], axis);
            CHECK(seen.positions[world * kRobotFreedoms + column] == float(state.position));
            CHECK_THAT(seen.speeds[world * kRobotFreedoms + column], near(state.speed, 1e-5));
            CHECK_THAT(seen.forces[world * kRobotFreedoms + column], near(state.drive_force, 1e-5));
        }
        for (int local = 0; local < kRobotBodies; ++local) {
            const BodyId body = batch.bodies(world)[local];
            const BodyState state = batch.all().state(body);
            const std::size_t item = world * kRobotBodies + local;
            CHECK(distance(vector_at(seen.bodies, item * kStateWidth), state.position) < 1e-6);
            CHECK_THAT(seen.bodies[item * kStateWidth + 6], near(state.rotation.w, 1e-6));
            CHECK(distance(vector_at(seen.bodies, item * kStateWidth + 7), state.velocity) < 1e-6);
            CHECK(distance(vector_at(seen.bodies, item * kStateWidth + 10), state.angular_velocity) < 1e-5);
            Vec3 sum{};
            for (const Contact& c : batch.all().contacts(body))
                sum = sum + (c.a == body ? 1 : -1) * (c.normal_force * c.normal + c.friction_force);
            CHECK(distance(vector_at(seen.contact_forces, item * 3), sum) < 1e-3);
            heaviest_contact = worse(heaviest_contact, length(sum));
        }
    }
    CHECK(heaviest_contact > 1);
    CHECK(seen.failed == Flags(3, 0));
}

TEST_CASE("A resting crate bears its own world's weight, and its accelerometer reads g, awake or asleep", "[batch]") {
    // Enough of them for their pairs to be set aside.
    constexpr int kWorlds = 100;
    Batch batch = batch_of(kWorlds, add_crate);
    batch.add_accelerometer({.body = 1, .pose = {.rotation = turn(kZ, 90)}});
    Floats masses, gravity;
    for (int world = 0; world < kWorlds; ++world) {
        masses.insert(masses.end(), {kNan, float(1 + world)});
        gravity.insert(gravity.end(), {0, float(-1 - world % 10), 0});
    }
    set(batch, &BatchInputs::masses, masses);
    set(batch, &BatchInputs::gravity, gravity);
    for (const bool is_asleep : {false, true}) {
        batch.step(kTimeStep, is_asleep ? 120 : 15);
        REQUIRE(batch.all().activity(batch.bodies(0)[1]).asleep == is_asleep);
        const Observed seen = observe(batch);
        for (const std::size_t world : {0, 7, 99}) {
            const auto g = double(1 + world % 10);
            const double weight = double(1 + world) * g;
            CHECK(distance(vector_at(seen.contact_forces, 6 * world + 3), weight * kY) < 1e-3 * weight);
            CHECK(vector_at(seen.contact_forces, 6 * world) == -vector_at(seen.contact_forces, 6 * world + 3));
            CHECK(distance(vector_at(seen.accelerations, 3 * world), g * kX) < 1e-3 * g);
        }
    }
}

TEST_CASE("An accelerometer in free fall reads only the centripetal acceleration of its mount", "[batch]") {
    Batch batch = batch_of(1, [](World& world) {
        world.add_body({.shape = world.add_shape(Sphere{1}), .angular_velocity = 3 * kZ, .centre = 0.25 * kX});
    });
    CHECK(batch.add_accelerometer({.body = 0, .pose = {.position = 0.25 * kX}}) == 0);
    CHECK(batch.add_accelerometer({.body = 0, .pose = {.position = 0.75 * kX}}) == 1);
    batch.step(kShortStep, 20);
    const Floats read = observe(batch).accelerations;
    CHECK(length(vector_at(read, 0)) < 1e-3);
    CHECK(distance(vector_at(read, 3), -3 * 3 * 0.5 * kX) < 1e-3);
}

TEST_CASE("Drives that are set from arrays give the bits that the host's setters give a world alone", "[batch]") {
    WorldDef def = on_cpu(each_precision());
    def.settings = kAwake;
    Batch batch = batch_of(3, add_robot, def);
    World alone(def);
    add_robot(alone);
    const BatchLayout layout = batch.layout();
    for (std::uint64_t round = 0; round < 12; ++round) {
        // Some rounds take all the forces or the springs away.
        const Floats forces = random_rows(0, 3, kRobotFreedoms, round, round % 3 == 1 ? 0 : 0.5);
        const Floats targets = random_rows(0, 3, kRobotFreedoms, 100 + round, 0.2);
        const Floats speeds = random_rows(0, 3, kRobotFreedoms, 200 + round, 0.2);
        const Floats gains = round % 4 == 1 ? Floats(targets.size()) : random_rows(0, 3, kRobotFreedoms, round, 1, 2);
        const OnDevice gains_on_device(batch, gains);
        batch.set({OnDevice(batch, forces).in(), OnDevice(batch, targets).in(), OnDevice(batch, speeds).in(),
                   gains_on_device.in(), gains_on_device.in()});
        for (int column = 0; column < kRobotFreedoms; ++column) {
            const auto [index, axis] = layout.freedoms[column];
            if (index == 2) continue;
            const JointId joint = alone.joints()[index];
            const int place = kRobotFreedoms + column;
            const bool is_servo = index == 4;
            alone.set_joint_force(joint, forces[place], axis);
            alone.set_spring(
                joint, Spring{gains[place], gains[place], is_servo ? 0 : targets[place], is_servo ? 0 : speeds[place]},
                axis);
            if (is_servo)
                alone.set_motor(joint, Motor{.target = targets[place], .max_force = 5, .target_speed = speeds[place]});
        }
        batch.step(kTimeStep, 3);
        for (int step = 0; step < 3; ++step) alone.step(kTimeStep);
        CHECK(batch.hashes()[1] == alone.hash());
    }
}

TEST_CASE("A friction from an array acts as that of the shape would", "[batch]") {
    const auto slide = [](double friction) {
        return [=](World& world) {
            add_ground(world);
            const Compound sledge{{{.geometry = Box{{0.5, 0.1, 0.5}}, .material = Material{.friction = friction}}}};
            world.add_body({.shape = world.add_shape(sledge), .position = 0.1 * kY, .velocity = 3 * kX});
        };
    };
    Batch batch = batch_of(3, slide(0.9));
    batch.add_world(slide(0.25));
    set(batch, &BatchInputs::frictions, {kNan, 0.25, 0.25, 0.25, 0, 0, 0, 0}, {1, 1, 0, 0});
    batch.step(kTimeStep, 90);
    const auto travel = [&](int world) { return batch.all().position(batch.bodies(world)[1]).x; };
    CHECK(travel(0) == travel(3));
    CHECK_THAT(travel(1), near(3 * 3 / (2 * 0.25 * kGravity), 0.03));
    CHECK_THAT(travel(2), near(3 * 3 / (2 * std::sqrt(0.9 * 0.6) * kGravity), 0.03));
}

TEST_CASE("The host's calls see what arrays have set, and keep it", "[batch]") {
    Batch batch = batch_of(2, add_robot);
    World& all = batch.all();
    const BodyId torso = batch.bodies(1)[1];
    const JointId hinge = batch.joints(1)[0];
    const Vec3 inertia = all.mass_properties(torso).inertia;
    set(batch, &BatchInputs::masses, Floats(std::size_t{2} * kRobotBodies, 8));
    set(batch, &BatchInputs::stiffness, Floats(std::size_t{2} * kRobotFreedoms, 30));

    all.set_limits(hinge, Limits{-1, 1});
    all.redefine(torso, all.definition(torso));
    batch.step(kTimeStep);
    CHECK(all.freedom(hinge)->spring->stiffness == 30);
    CHECK(all.mass_properties(torso).mass == 8);
    CHECK(all.mass_properties(torso).inertia == 2 * inertia);
    const Vec3 before = all.velocity(torso);
    all.apply_impulse({.body = torso, .linear = 8 * kY});
    CHECK(distance(all.velocity(torso) - before, kY) < 1e-6);
}

TEST_CASE("A reset puts the joints and the roots of the chosen worlds where it is told, and no others", "[batch]") {
    Batch batch = trained_robots(0, 3, on_cpu(each_precision()));
    const std::vector<std::uint64_t> before = batch.hashes();
    Observed given = random_robot_states(0, 3, 77);
    given.positions[0] = 15;  // over two whole turns
    given.positions[2] = 2;
    given.roots[3] = given.roots[4] = given.roots[5] = given.roots[6] = 0.5;
    reset(batch, {1, 0, 1}, given);

    CHECK(batch.hashes()[1] == before[1]);
    const Observed seen = observe(batch);
    const auto first_row = [](const Floats& rows) { return Floats(rows.begin(), rows.begin() + std::ssize(rows) / 3); };
    CHECK(largest_difference(first_row(seen.positions), first_row(given.positions)) < 1e-5);
    CHECK(largest_difference(first_row(seen.speeds), first_row(given.speeds)) < 1e-5);
    CHECK(largest_difference(first_row(seen.roots), first_row(given.roots)) < 1e-6);
    CHECK(largest_difference(first_row(seen.contact_forces), Floats(std::size_t{3} * kRobotBodies)) == 0);
    for (const int joint : {0, 2, 4}) {
        const JointState state = batch.all().joint_state(batch.joints(2)[joint]);
        CHECK(distance(state.anchor_a, state.anchor_b) < 1e-6);
        CHECK(distance(batch.all().velocity_at(state.body_a, state.anchor_a),
                       batch.all().velocity_at(state.body_b, state.anchor_a)) < 1e-5);
    }
}

TEST_CASE("A reset swings a pendulum to its angle, and queries find it there", "[batch]") {
    Batch batch = batch_of(1, [](World& world) {
        const BodyId bob = world.add_body({.shape = world.add_shape(Sphere{0.1}), .position = {7, 1, 0}});
        world.add_joint(HingeJoint{.body_b = bob, .anchor = {7, 3, 0}, .axis = kZ});
    });
    const Ray ray{.origin = {9, 9, 0}};
    CHECK_FALSE(batch.all().cast_ray(ray));
    Observed given{};
    given.positions = {float(kPi / 2)};
    given.speeds = {1.5};
    reset(batch, {}, given);
    const BodyState bob = batch.all().state(batch.bodies(0)[0]);
    CHECK(distance(bob.position, {9, 3, 0}) < 1e-6);
    CHECK(distance(bob.velocity, 3 * kY) < 1e-6);
    CHECK(batch.all().cast_ray(ray));
}

TEST_CASE("A world that is reset forgets its past, and keeps what was randomised", "[batch]") {
    const Precision precision = each_precision();
    Batch used = trained_robots(0, 2, on_cpu(precision));
    used.all().apply_force({.body = used.bodies(0)[1], .linear = 100 * kY});
    Batch fresh = batch_of(2, add_robot, on_cpu(precision));
    randomise_robots(fresh, 0);
    for (Batch* batch : {&used, &fresh}) {
        reset(*batch, {}, random_robot_states(0, 2, 5));
        train_robots(*batch, 0, 10);
    }
    CHECK(used.hashes() == fresh.hashes());
}

TEST_CASE("A world in a learning loop has the bits that it has alone", "[batch]") {
    const Precision precision = each_precision();
    const Batch batch = trained_robots(0, 6, on_cpu(precision));
    const Floats accelerations = observe(batch).accelerations;
    for (const int world : {0, 3, 5}) {
        const Batch alone = trained_robots(world, 1, on_cpu(precision));
        CHECK(alone.hashes()[0] == batch.hashes()[world]);
        CHECK(vector_at(observe(alone).accelerations, 0) == vector_at(accelerations, std::size_t{3} * world));
    }
}

Batch robots_or_their_copies(int worlds) {
    if (GENERATE(true, false)) return batch_of(worlds, add_robot);
    World original(on_cpu());
    add_robot(original);
    original.step(kTimeStep);
    return {original.save(), worlds, on_cpu()};
}

TEST_CASE("A world that fails is flagged, and a reset mends it with what was randomised", "[batch]") {
    Batch batch = robots_or_their_copies(3);
    Batch unharmed(on_cpu());
    randomise_robots(batch, 0);
    unharmed.restore(batch.save());

    Observed spoilt = random_robot_states(0, 3, 1);
    spoilt.positions[kRobotFreedoms] = kNan;
    reset(batch, {0, 1, 0}, spoilt);
    for (Batch* each : {&batch, &unharmed}) each->step(kTimeStep, 3);
    CHECK(observe(batch).failed == Flags{0, 1, 0});
    CHECK(batch.failed() == std::vector{1});
    CHECK_FALSE(batch.all().contains(batch.joints(1)[0]));

    for (Batch* each : {&batch, &unharmed}) {
        reset(*each, {0, 1, 0}, random_robot_states(0, 3, 2));
        train_robots(*each, 0, 5);
    }
    CHECK(observe(batch).failed == Flags{0, 0, 0});
    CHECK(batch.failed().empty());
    CHECK(batch.hashes() == unharmed.hashes());
}

TEST_CASE("A reset by number undoes what arrays set in those worlds alone", "[batch]") {
    Batch batch = robots_or_their_copies(2);
    Batch plain(on_cpu()), randomised(on_cpu());
    plain.restore(batch.save());
    randomise_robots(batch, 0);
    train_robots(batch, 0, 3);
    randomised.restore(batch.save());
    batch.reset(std::array{1});
    for (Batch* each : {&batch, &plain, &randomised}) {
        set(*each, &BatchInputs::targets, random_rows(0, 2, kRobotFreedoms, 9, 0.2));
        each->step(kTimeStep, 20);
    }
    CHECK(batch.hashes() == std::vector{randomised.hashes()[0], plain.hashes()[1]});
}

TEST_CASE("A copy that is reset alone to just after a change of gravity has the bits of a restore", "[batch]") {
    World original(on_cpu());
    add_crate(original);
    for (int step = 0; step < 120; ++step) original.step(kTimeStep);
    REQUIRE(original.activity(original.bodies()[1]).asleep);
    original.set_settings({.gravity = -5 * kY});
    Batch batch(original.save(), 2, on_cpu());
    batch.step(kTimeStep, 5);
    batch.reset(std::array{1});
    for (int step = 0; step < 60; ++step) {
        REQUIRE(batch.hashes()[1] == original.hash());
        batch.step(kTimeStep);
        original.step(kTimeStep);
    }
}

TEST_CASE("A restored batch goes on with the bits of the one that was saved", "[batch]") {
    Batch batch = robots_or_their_copies(3);
    batch.add_accelerometer({.body = 1});
    randomise_robots(batch, 0);
    train_robots(batch, 0, 5);
    Batch other = batch_of(GENERATE(0, 5), add_crate);
    other.step(kTimeStep);
    other.restore(batch.save());
    CHECK(observe(other) == observe(batch));
    CHECK(other.bodies(2) == batch.bodies(2));
    for (Batch* each : {&batch, &other}) {
        each->reset(std::array{0});
        train_robots(*each, 0, 5);
    }
    CHECK(other.hashes() == batch.hashes());
    CHECK(observe(other) == observe(batch));
}

TEST_CASE("Bytes that are not this batch's to restore are refused, and change nothing", "[batch]") {
    Batch batch = batch_of(2, add_crate);
    const std::vector<std::uint64_t> before = batch.hashes();
    std::vector<std::byte> bytes = batch.save();
    CHECK_THROWS_WITH(World(on_cpu()).restore(bytes), says("Batch::restore"));
    CHECK_THROWS_WITH(Batch(on_cpu(Precision::Double)).restore(bytes), says("saved in float"));
    CHECK_THROWS_WITH(batch.restore(World(on_cpu()).save()), says("not those of Batch::save"));
    bytes.pop_back();
    CHECK_THROWS_WITH(batch.restore(bytes), says("checksum"));
    CHECK(batch.hashes() == before);
}

std::vector<PackedHit> cast_rays(const Batch& batch, const std::vector<PackedRay>& rays) {
    const OnDevice hits(batch, std::vector<PackedHit>(rays.size()));
    batch.cast_rays(OnDevice(batch, rays).in(), hits.out());
    return hits.values();
}

std::vector<PackedRay> falling_rays(int count) {
    std::vector<PackedRay> rays;
    for (int ray = 0; ray < count; ++ray) {
        const Vec3 at = jitter(1, 0, ray);
        rays.push_back({{float(at.x), 2, float(at.z)}, 5, {float(at.y / 4), -1, 0}, ray % 3 - 1});
    }
    return rays;
}

void check_same(std::span<const PackedHit> found, std::span<const PackedHit> expected) {
    const auto members = [](const PackedHit& hit) { return std::tuple(hit.body, hit.part, hit.distance, hit.normal); };
    CHECK(std::ranges::equal(found, expected, {}, members, members));
}

TEST_CASE("A world's rays hit what they would in that world alone", "[batch]") {
    constexpr std::size_t kRays = 200;
    const std::array<void (*)(World&), 3> builders{add_robot, add_crate, [](World& /*empty*/) {}};
    Batch batch(on_cpu());
    for (const auto build : builders) batch.add_world(build);
    const std::vector<PackedRay> rays = falling_rays(3 * kRays);
    const std::vector<PackedHit> hits = cast_rays(batch, rays);
    for (std::size_t world = 0; world < builders.size(); ++world) {
        World alone(on_cpu());
        builders[world](alone);
        std::vector<PackedHit> expected(kRays);
        alone.cast_rays(std::span(rays).subspan(world * kRays, kRays), expected);
        check_same(std::span(hits).subspan(world * kRays, kRays), expected);
    }
    CHECK(std::ranges::count(hits, 1, &PackedHit::body) > 20);
    CHECK_THROWS_WITH(cast_rays(batch, falling_rays(4)), says("3 worlds can't share equally"));
}

TEST_CASE("Arrays of the wrong size, and worlds that are not alike, are refused by name", "[batch]") {
    Batch batch = batch_of(2, add_robot);
    const std::vector<std::uint64_t> before = batch.hashes();
    CHECK_THROWS_WITH(set(batch, &BatchInputs::targets, Floats(10)),
                      says("targets: has 10 entries, but needs 20: 10 for each of 2 worlds"));
    CHECK_THROWS_WITH(set(batch, &BatchInputs::gravity, Floats(6), {1}), says("mask: has 1"));
    CHECK_THROWS_WITH(reset(batch, {}, {}), says("joint_positions: has 0"));
    CHECK_THROWS_WITH(batch.add_accelerometer({.body = 7}), says("none with the index 7"));
    CHECK_THROWS_WITH(batch.step(kTimeStep, -1), says("steps"));
    set(batch, &BatchInputs::masses, Floats(14, -1));
    set(batch, &BatchInputs::forces, Floats(20, kNan));
    CHECK(batch.hashes() == before);
    batch.add_world(add_crate);
    CHECK_THROWS_WITH(batch.layout(), says("world 2 has 2 bodies, and world 0 has 7"));
}

TEST_CASE("GPU: a learning loop has the bits and the observations of the CPU", "[batch][gpu]") {
    if (skipped_without_gpu()) return;
    constexpr int kWorlds = 300;
    const Precision precision = each_precision();
    Batch on_gpu = trained_robots(0, kWorlds, {.device = DeviceKind::Cuda, .precision = precision});
    Batch expected = trained_robots(0, kWorlds, on_cpu(precision));
    CHECK(on_gpu.hashes() == expected.hashes());
    CHECK(observe(on_gpu) == observe(expected));
    const std::vector<PackedRay> rays = falling_rays(20 * kWorlds);
    check_same(cast_rays(on_gpu, rays), cast_rays(expected, rays));

    on_gpu.restore(expected.save());
    Observed spoilt = random_robot_states(0, kWorlds, 1);
    spoilt.roots[kStateWidth] = kNan;
    for (Batch* batch : {&on_gpu, &expected}) {
        reset(*batch, {}, spoilt);
        batch->step(kTimeStep);
        CHECK(observe(*batch).failed[1] == 1);
        reset(*batch, {}, random_robot_states(0, kWorlds, 2));
        train_robots(*batch, 0, 3);
    }
    CHECK(on_gpu.hashes() == expected.hashes());
}

}  // namespace
}  // namespace cairn::test
