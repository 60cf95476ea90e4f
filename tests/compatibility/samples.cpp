#include "samples.hpp"

#include <array>
#include <cairn/vec3_math.hpp>
#include <vector>

namespace cairn::test {
namespace {

constexpr Vec3 kUp{0, 1, 0}, kFront{0, 0, 1};
constexpr Box kCube{{0.25, 0.25, 0.25}};
constexpr Reports kEveryReport{.contacts = true, .hits = true, .sleep = true, .moves = true};

BodyId add(World& world, const Geometry& geometry, BodyDef def, const Material& material = {}) {
    def.shape = world.add_shape(geometry, material);
    return world.add_body(def);
}

/// Three cubes of 2 kg on the ground. Returns the top one.
BodyId add_stack(World& world, BodyDef def) {
    def.shape = world.add_shape(kCube);
    def.mass = 2;
    def.position.y = 0.25;
    BodyId top;
    for (int i = 0; i < 3; ++i, def.position.y += 0.5) top = world.add_body(def);
    return top;
}

void build_empty(World& /*world*/) {}

/// No joints and no optional feature: a stack asleep, and beside it a ball that rolls and a cube that slides.
void build_plain(World& world) {
    add(world, Box{{50, 1, 50}}, {.position = {0, -1, 0}, .motion = Motion::Static});
    add_stack(world, {});
    add(world, Sphere{0.3}, {.position = {2, 0.3, 0}, .velocity = {2, 0, 0}});
    add(world, kCube, {.position = {-2, 0.25, 0}, .velocity = {0, 0, 12}});
    take_steps(world, 90);
}

/// Its last step was a short one, and new gravity is about to wake the stack.
void build_tilted(World& world) {
    build_plain(world);
    world.step(kSampleStep / 4);
    world.set_settings({.gravity = {1, -9, 0.5}, .substeps = 7});
}

/// Swings from the world by plain ball joints. `extend` may join the last link to more, before the steps.
void build_chain(World& world, void (*extend)(World&, BodyId last)) {
    const ShapeId link = world.add_shape(Box{{0.2, 0.05, 0.05}});
    BodyId last;
    for (int i = 0; i < 2; ++i) {
        const BodyId next = world.add_body({.shape = link, .position = {0.25 + 0.5 * i, 0, 0}, .mass = 1});
        world.add_joint(BallJoint{.body_a = last, .body_b = next, .anchor = {0.5 * i, 0, 0}});
        last = next;
    }
    extend(world, last);
    take_steps(world, 20);
}

void build_ball_joints(World& world) {
    world.set_settings({.sleep = false});
    build_chain(world, [](World&, BodyId) {});
}

// Drives, custom rows and strengths each take arrays of their own, so each has a sample that lacks the other two.

void build_drives(World& world) {
    build_chain(world, [](World& w, BodyId last) {
        w.add_joint(
            DistanceJoint{.body_b = last, .anchor_a = {1, 1, 0}, .anchor_b = {1, 0, 0}, .spring = Spring{20, 2, 1}});
    });
}

void build_custom_rows(World& world) {
    build_chain(world, [](World& w, BodyId last) {
        w.add_joint(CustomJoint{.body_b = last, .rows = {{.linear_b = kUp, .speed = -0.2}}});
    });
}

void build_breakable(World& world) {
    build_chain(world, [](World& w, BodyId last) {
        w.add_joint(BallJoint{.body_b = last, .anchor = {1, 0, 0}}, {.break_force = 5000});
    });
}

/// Every kind of joint, in a row along x, above the ground.
class Workshop {
public:
    explicit Workshop(World& world) : world_(world), part_(world.add_shape(Box{{0.2, 0.1, 0.15}})) {
        add_balls();
        add_hinges();
        add_distances();
        add_wheel_and_six_axis();
        add_the_rest();
    }

    JointId servo;

private:
    /// Starts a new place in the row, and returns it.
    Vec3 next_place() { return place_ = place_ + Vec3{4, 0, 0}; }

    /// A body of 1 kg, this far from the present place.
    BodyId part(const Vec3& offset, const Vec3& spin = {}) {
        return world_.add_body({.shape = part_, .position = place_ + offset, .mass = 1, .angular_velocity = spin});
    }

    void add_balls() {
        const Vec3 at = next_place();
        const BodyId upper = part({0.2, -0.5, 0});
        world_.add_joint(BallJoint{.body_b = upper, .anchor = at});
        world_.add_joint(
            BallJoint{
                upper, part({0.7, -0.5, 0}, {3, 0, 0}), at + Vec3{0.45, -0.5, 0}, {1, 0, 0}, 0.3, Limits{-0.1, 0.2}},
            {.bodies_collide = true, .user_data = 0xFEDCBA9876543210});
    }

    void add_hinges() {
        Vec3 at = next_place();
        const JointId crank = world_.add_joint(
            HingeJoint{.body_b = part({}), .anchor = at, .axis = kFront, .motor = Motor{.speed = 12, .max_force = 500}},
            {.user_data = kCrank});
        const JointId rack = world_.add_joint(
            SliderJoint{.body_b = part({0, 1, 0}), .anchor = at + kUp, .axis = kFront, .limits = Limits{-1, 9}});
        world_.add_joint(GearJoint{crank, rack, 0.05});

        at = next_place();
        servo = world_.add_joint(HingeJoint{
            .body_b = part({0.5, 0, 0}), .anchor = at, .axis = kFront, .motor = Motor{.target = 0.4, .max_force = 40}});

        // It hangs on its limit. The world is its second end, and it starts away from its zero.
        at = next_place();
        world_.add_joint(HingeJoint{.body_a = part({0.5, 0, 0}),
                                    .anchor = at,
                                    .axis = kFront,
                                    .limits = Limits{-0.5, 0.3},
                                    .spring = Spring{2, 0.5, -0.1, 0.2, 30}},
                         {.pose_a = Pose{at + Vec3{0.5, 0, 0}, rotation_about(kFront, 0.1)}});
    }

    void add_distances() {
        const auto hang = [&](DistanceJoint joint) {
            joint.anchor_a = next_place();
            joint.anchor_b = place_ + Vec3{0.6, -0.8, 0};
            joint.body_b = part({0.6, -0.9, 0});
            world_.add_joint(joint);
        };
        hang({});
        hang({.limits = Limits{.upper = 1.05}});
        hang({.spring = Spring{.stiffness = 60, .damping = 1, .target = 0.9}});
    }

    void add_wheel_and_six_axis() {
        const Vec3 at = next_place();
        const BodyId chassis = part({});
        world_.add_joint(FixedJoint{{}, chassis, at});
        world_.add_joint(WheelJoint{.body_a = chassis,
                                    .body_b = part({0, -0.5, 0}),
                                    .anchor = at - 0.5 * kUp,
                                    .axle = kFront,
                                    .suspension = Freedom{Limits{-0.2, 0.1}, {}, Spring{300, 20}},
                                    .steering = Freedom{.motor = Motor{.target = 0.25, .max_force = 20}},
                                    .drive = {.motor = Motor{.speed = -7, .max_force = 5}}});
        world_.add_joint(SixAxisJoint{.body_a = chassis,
                                      .body_b = part({1, 0, 0}),
                                      .anchor = at + Vec3{0.7, 0, 0},
                                      .frame = rotation_about({1, 2, 3}, 0.4),
                                      .along = {std::nullopt, Freedom{Limits{-0.1, 0.2}}, std::nullopt},
                                      .about = {Freedom{.motor = Motor{.speed = 2, .max_force = 30}},
                                                Freedom{.spring = Spring{15, 1}}, Freedom{Limits{-0.3, 0.4}}}});
    }

    void add_the_rest() {
        // A floor with friction, made of rows.
        next_place();
        world_.add_joint(
            CustomJoint{.body_b = part({}),
                        .rows = {{.linear_b = kUp, .error = 0.1, .lower = 0},
                                 {.linear_b = kFront, .speed = 3, .lower = -0.05, .upper = 0.05, .friction_row = 0}}});

        // These two overlap.
        const Vec3 at = next_place();
        const BodyId held = part({});
        const BodyId ghost = world_.add_body({.shape = part_, .position = at + 0.1 * kUp, .motion = Motion::Static});
        world_.add_joint(FixedJoint{{}, held, at}, {.break_force = 50, .break_torque = 70, .user_data = kFuse});
        world_.add_joint(IgnoredPair{held, ghost});
    }

    World& world_;
    ShapeId part_;
    Vec3 place_{0, 4, -10};
};

/// Every kind of shape but the plane, each with a contact.
void add_shapes(World& world) {
    const Hull wedge{{{-0.3, 0, -0.3}, {0.3, 0, -0.3}, {0.3, 0, 0.3}, {-0.3, 0, 0.3}, {0.1, 0.4, 0}, {0, 0.1, 0}}};
    add(world, Mesh{{{-2, 0, -2}, {-2, 0, 2}, {2, 0, 2}, {2, 0, -2}}, {{0, 1, 2}, {0, 2, 3}}},
        {.position = {0, 1, 10}, .motion = Motion::Static});
    add(world, wedge, {.position = {0, 1.01, 10}, .density = 400, .can_sleep = false});

    add(world, HeightField{3, {0.4, 0.3, 0.4, 0.3, 0, 0.3, 0.4, 0.3, 0.5}, 1.5, 2},
        {.position = {5, 1, 8}, .motion = Motion::Static}, {.friction = 0.9});
    add(world, Capsule{0.2, 0.3}, {.position = {6.5, 1.4, 10}, .rotation = rotation_about(kFront, 1.5)});

    add(world, Cylinder{0.3, 0.2},
        {.position = {12, 0.3, 10}, .rotation = rotation_about(kFront, 1.5707963267948966), .velocity = {0, 0, 3}},
        {.friction = 0.8, .rolling_resistance = 0.005});

    const Compound feet{{{.geometry = Sphere{0.15}, .position = {0, 0, -0.3}, .material = Material{0.2, 0.1, 0.01}},
                         {.geometry = Sphere{0.15}, .position = {0, 0, 0.3}, .relative_density = 3}}};
    const Compound stool{{{.geometry = feet, .position = {-0.4, 0.15, 0}, .rotation = rotation_about(kUp, 0.3)},
                          {.geometry = wedge, .position = {0.4, 0, 0}, .material = Material{.friction = 1.1}}}};
    add(world, stool, {.position = {16, 0, 10}, .can_sleep = false}, {.friction = 0.4});
}

/// The optional parts of a body's definition.
void add_traits(World& world) {
    const ShapeId cube = world.add_shape(kCube);
    const ShapeId slippery = world.add_shape(cube, {.friction = 0.02});
    world.add_body({.shape = cube,
                    .position = {0, 0.25, 20},
                    .mass = 3,
                    .centre = Vec3{0.05, -0.1, 0.02},
                    .inertia = Inertia{{0.1, 0.15, 0.2}, rotation_about({1, 1, 0}, 0.5)},
                    .can_sleep = false,
                    .reports = kEveryReport,
                    .user_data = ~std::uint64_t{0}});
    world.add_body({.shape = slippery,
                    .position = {3, 9, 20},
                    .velocity = {0, 0, 1},
                    .angular_velocity = {0, 4, 0},
                    .linear_damping = 0.3,
                    .angular_damping = 0.2,
                    .gravity_scale = 0.1,
                    .locked_travel = {.x = true},
                    .locked_turn = {.x = true, .z = true}});
    add(world, Sphere{0.2}, {.position = {6, 2.5, 20}}, {.restitution = 0.8});

    add(world, Box{{1, 0.1, 5}}, {.position = {10, 1, 20}, .motion = Motion::Static, .surface_velocity = {0, 0, 0.7}});
    world.add_body({.shape = cube, .position = {10, 1.35, 20}});

    // These two overlap, and their layers keep them from colliding.
    world.add_body({.shape = cube, .position = {14, 0.25, 20}, .can_sleep = false, .layers = 2, .mask = 1});
    world.add_body({.shape = slippery, .position = {14.1, 0.25, 20}, .can_sleep = false, .layers = 0x80000004});

    add(world, Sphere{1}, {.position = {18, 0.5, 20}, .motion = Motion::Static, .sensor = true});
    world.add_body({.shape = cube, .position = {18, 0.25, 20}, .can_sleep = false, .user_data = kVisitor});

    world.add_body({.shape = cube, .position = {22, 3, 20}, .motion = Motion::Kinematic, .angular_velocity = kUp});
}

void build_unstepped(World& world) {
    add(world, Plane{}, {.motion = Motion::Static});
    const BodyId gone = add(world, Sphere{}, {});
    const BodyId top = add_stack(world, {.reports = kEveryReport});
    const BodyId wheel = add(world, Cylinder{}, {.position = {3, 2, 0}, .angular_velocity = kUp});
    const BodyId rack = add(world, kCube, {.position = {5, 2, 0}});
    const JointId axle = world.add_joint(HingeJoint{{}, wheel, {3, 2, 0}, kUp, {}, Motor{.speed = 1}});
    const JointId rail = world.add_joint(SliderJoint{{}, rack, {5, 2, 0}}, {.break_force = 1e6});
    world.add_joint(GearJoint{axle, rail, 0.5});
    world.remove_body(gone);
    world.apply_force({.body = top, .linear = {1, 0, 0}});
}

void build_rich(World& world) {
    world.set_settings({.gravity = {0, -10, 0}, .hit_speed = 0.75});
    const BodyId frozen = add(world, Sphere{0.1}, {.position = {-20, 5, 0}});
    add(world, Plane{}, {.motion = Motion::Static}, {.friction = 0.7});
    const BodyId sleeper = add_stack(world, {.reports = kEveryReport});
    const BodyId roused = add_stack(world, {.position = {3, 0, 0}, .reports = {.sleep = true}});
    BodyDef labelled = world.definition(sleeper);
    labelled.user_data = kSleeper;
    world.redefine(sleeper, labelled);

    // What is going to be removed comes early, so that it leaves holes.
    std::vector<BodyId> doomed;
    std::vector<JointId> ties;
    for (int i = 0; i < 4; ++i) {
        const Vec3 at{-4.0 - i, 0.3, 0};
        doomed.push_back(add(world, Sphere{0.3}, {.position = at, .can_sleep = false, .reports = {.contacts = true}}));
        ties.push_back(world.add_joint(DistanceJoint{{}, doomed.back(), at + kUp, at, Limits{.upper = 2}}));
    }
    const auto remove_with_shape = [&](BodyId body) {
        const ShapeId shape = world.definition(body).shape;
        world.remove_body(body);
        world.remove_shape(shape);
    };

    const Workshop workshop(world);
    add_shapes(world);
    add_traits(world);
    const ShapeId slab = world.add_shape(Box{{1, 0.1, 1}});
    const BodyId lift =
        world.add_body({.shape = slab, .position = {8, 1, 0}, .motion = Motion::Kinematic, .user_data = kLift});
    add(world, kCube, {.position = {8, 1.35, 0}});
    const BodyId arrived = world.add_body({.shape = slab, .position = {12, 1, 0}, .motion = Motion::Kinematic});
    const BodyId pushed =
        add(world, Sphere{0.4}, {.position = {16, 3, 0}, .mass = 2, .gravity_scale = 0, .user_data = kPushed});
    const BodyId moved = add(world, kCube, {.position = {20, 0.25, 0}});
    const BodyId dropped = add(world, kCube, {.position = {24, 3, 0}, .mass = 1});
    world.add_joint(FixedJoint{{}, dropped, {24, 3, 0}}, {.break_force = 100});
    world.remove_shape(slab);  // which still has users

    // A force that is not finite freezes its body.
    std::vector<std::array<float, 6>> forces(frozen.index + 1);
    forces.back()[0] = float(kUnlimited);
    world.apply_force(DeviceSpan<const std::array<float, 6>>{forces.data(), forces.size()});
    take_steps(world, 30);

    // Of three free slots of each kind, one is used again.
    for (int i = 0; i < 3; ++i) remove_with_shape(doomed[i]);
    take_steps(world, 1);
    const BodyId heir = add(world, Capsule{0.1, 0.2}, {.position = {-4, 2, 3}});
    world.add_joint(BallJoint{.body_b = heir, .anchor = {-4, 2.5, 3}});

    // Only the device knows this goal: freedom() still has the old one.
    std::vector<float> goals(workshop.servo.index + 1, float(kUnlimited));
    goals.back() = -0.6F;
    world.set_motor_goals({goals.data(), goals.size()});

    // In the last step, one kinematic body reaches its target and a joint breaks.
    for (int i = 1; i <= 89; ++i) {
        world.move_kinematic(lift, {{8, 1 + 0.005 * i, 0}});
        if (i == 89) {
            world.move_kinematic(arrived, {{12.01, 1, 0}});
            world.apply_force({.body = dropped, .linear = {0, -200, 0}});
        }
        take_steps(world, 1);
    }

    // No step has seen these edits.
    world.add_joint(BallJoint{.body_b = add(world, kCube, {.position = {28, 3, 0}}), .anchor = {28, 4, 0.5}});
    world.remove_joint(ties[3]);
    remove_with_shape(doomed[3]);
    world.move_kinematic(lift, {{8, 1.45, 0}, rotation_about(kUp, 0.01)});
    world.apply_force({.body = pushed, .linear = {120, 0, 0}, .angular = {0, 3, 0}});
    world.teleport(moved, {{20, 4, 0}});
    world.wake(roused);
}

constexpr std::array kSamples{Sample{"empty", build_empty},
                              Sample{"unstepped", build_unstepped},
                              Sample{"plain", build_plain},
                              Sample{"tilted", build_tilted},
                              Sample{"ball_joints", build_ball_joints},
                              Sample{"drives", build_drives},
                              Sample{"custom_rows", build_custom_rows},
                              Sample{"breakable", build_breakable},
                              Sample{"rich", build_rich}};

}  // namespace

std::span<const Sample> samples() {
    return kSamples;
}

void build_busy(World& world) {
    const Workshop first(world);
    for (const BodyId body : world.bodies()) {
        BodyDef def = world.definition(body);
        def.mask = 0;
        world.redefine(body, def);
    }
    build_rich(world);
    world.set_settings({.gravity = {0, -3, 1}, .substeps = 3, .sleep = false, .hit_speed = 0.1});
}

}  // namespace cairn::test
