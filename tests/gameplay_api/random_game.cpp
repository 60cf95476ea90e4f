// The edits. No call has two random arguments, since only braces fix the order in which they are drawn.
#include "random_game.hpp"

namespace cairn::test {
namespace {

constexpr std::size_t kMostBodies = 40;

void read_at_random(const World& world, TestRandom& noise) {
    const BodyId body = world.body_at(noise.below(kMostBodies));
    const int kind = noise.below(12);
    if (kind == 0) static_cast<void>(world.hash());
    if (kind == 1) static_cast<void>(world.poses());
    if (kind == 2) static_cast<void>(world.cast_ray({noise.vector(3)}));
    if (kind == 3) static_cast<void>(world.contacts(body));
    if (kind == 4) static_cast<void>(world.save());
    if (kind == 5 && body) static_cast<void>(world.state(body));
    if (kind == 6 && body) static_cast<void>(world.activity(body));
    if (kind == 7 && !world.joints().empty()) static_cast<void>(world.joint_state(world.joints().back()));
}

}  // namespace

RandomGame::RandomGame(World& world, unsigned seed) : random_(seed) {
    HeightField field{9, {}};
    for (int i = 0; i < 81; ++i) field.heights.push_back(random_.between(0, 0.3));
    world.add_body({.shape = world.add_shape(Plane{}), .motion = Motion::Static});
    mesh_ = world.add_shape(triangulate(Box{{0.6, 0.2, 0.6}}));
    world.add_body({.shape = world.add_shape(field), .position = {0, 0, -4}, .motion = Motion::Static});
    for (int i = 0; i < 5; ++i) shapes_.push_back(add_shape(world));
    for (int i = 0; i < 12; ++i)
        bodies_.push_back(world.add_body({.shape = shapes_[i % 5], .position = any_pose().position}));
}

BodyId RandomGame::any_body(const World& world) {
    const BodyId body = bodies_[random_.below(int(bodies_.size()))];
    REQUIRE(world.contains(body));
    return body;
}

Pose RandomGame::any_pose() {
    return {random_.vector(2) + 2.5 * kY, random_.rotation()};
}

Geometry RandomGame::any_convex() {
    const Vec3 size = random_.vector(0.15) + Vec3{0.35, 0.35, 0.35};
    return std::array<Geometry, 5>{Box{size}, Sphere{size.x}, Capsule{size.x, size.y}, Cylinder{size.x, size.y},
                                   box_hull(size)}[random_.below(5)];
}

ShapeId RandomGame::add_shape(World& world) {
    const Material material{random_.between(0.2, 1), one_in(8) ? 0.5 : 0, one_in(2) ? 0.05 : 0};
    if (!one_in(3)) return world.add_shape(any_convex(), material);
    return world.add_shape(Compound{{{any_convex(), random_.vector(0.4), random_.rotation()},
                                     {any_convex(), random_.vector(0.4), random_.rotation(), Material{}}}},
                           material);
}

BodyDef RandomGame::any_def() {
    BodyDef def{.shape = shapes_[random_.below(int(shapes_.size()))],
                .position = any_pose().position,
                .rotation = random_.rotation()};
    if (one_in(5)) def.motion = one_in(2) ? Motion::Static : Motion::Kinematic;
    if (def.motion != Motion::Static && one_in(2))
        def.velocity = random_.vector(def.motion == Motion::Dynamic ? 9 : 0.2);
    if (one_in(6)) def.centre = random_.vector(0.1);
    if (one_in(8)) def.inertia = Inertia{{20, 25, 30}, random_.rotation()};
    if (one_in(8)) def.gravity_scale = random_.between(0, 2);
    if (one_in(10)) def.locked_travel = {one_in(2), false, one_in(2)};
    if (one_in(10)) def.locked_turn = {one_in(2), one_in(2), one_in(2)};
    if (one_in(10)) def.layers = 2, def.mask = 1;
    if (one_in(20)) def.surface_velocity = random_.vector();
    if (one_in(3)) def.reports = {one_in(2), one_in(2), one_in(2), one_in(2)};
    def.sensor = one_in(12);
    if (def.motion != Motion::Dynamic && !def.sensor && one_in(3)) def.shape = mesh_;
    def.linear_damping = def.angular_damping = 0.5;
    return def;
}

Freedom RandomGame::any_freedom() {
    Freedom freedom;
    if (one_in(2)) freedom.limits = Limits{random_.between(-1, 0), random_.between(0, 1)};
    if (one_in(3)) freedom.motor = Motor{random_.between(-1, 1), one_in(2) ? std::optional(0.2) : std::nullopt, 500};
    if (one_in(3)) freedom.spring = Spring{random_.between(0, 1e4), 100};
    return freedom;
}

void RandomGame::add_joint(World& world) {
    const BodyId b = any_body(world);
    const BodyId a = one_in(4) ? BodyId{} : any_body(world);
    const Vec3 at = world.position(b);
    if (a == b || (a && distance(world.position(a), at) > 4)) return;
    const Vec3 axis = random_.vector();
    const Freedom f = any_freedom();
    const std::vector<JointId> joints = world.joints();
    const auto any_joint = [&] { return joints.empty() ? JointId{} : joints[random_.below(int(joints.size()))]; };
    const std::array<JointDef, 11> defs{
        BallJoint{a, b, at},
        BallJoint{a, b, at, axis, 1, f.limits},
        HingeJoint{a, b, at, axis, f.limits, f.motor, f.spring},
        SliderJoint{a, b, at, axis, f.limits, f.motor, f.spring},
        FixedJoint{a, b, at},
        DistanceJoint{a, b, at + axis, at, {}, {}, f.spring},
        WheelJoint{a, b, at, axis, kY, any_freedom(), any_freedom(), f},
        SixAxisJoint{a, b, at, random_.rotation(), {f}, {f, any_freedom()}},
        GearJoint{any_joint(), any_joint(), -2},
        CustomJoint{a, b, {{.linear_a = axis, .linear_b = kY, .error = 0, .lower = -1e4, .upper = 1e4}}},
        IgnoredPair{a, b}};
    const JointOptions options{.break_force = one_in(3) ? 2e4 : kUnlimited, .bodies_collide = one_in(6)};
    const JointDef& def = defs[random_.below(11)];
    try {
        world.add_joint(def, options);
    } catch (const Error&) {
        if (!std::holds_alternative<GearJoint>(def)) throw;
    }
}

// It has too many contacts to colour.
void RandomGame::add_tray(World& world) {
    Compound tray;
    for (int i = 0; i < 49; ++i) tray.children.push_back({Sphere{0.1}, {0.2 * (i % 7), 0, 0.2 * (i / 7 % 7)}});
    const ShapeId shape = world.add_shape(tray);
    bodies_.push_back(world.add_body({.shape = shape, .position = {-3, 0.1, random_.between(-3, 3)}}));
    world.remove_shape(shape);
}

void RandomGame::edit_joint(World& world) {
    const std::vector<JointId> joints = world.joints();
    if (joints.empty()) return;
    const JointId joint = joints[random_.below(int(joints.size()))];
    const Freedom freedom = any_freedom();
    const std::vector<CustomRow> rows(random_.below(3), {.angular_b = kY, .lower = -100, .upper = 100});
    const int kind = random_.below(5);
    try {
        if (kind == 0) world.remove_joint(joint);
        if (kind == 1) world.set_limits(joint, freedom.limits);
        if (kind == 2) world.set_motor(joint, freedom.motor);
        if (kind == 3) world.set_spring(joint, freedom.spring);
        if (kind == 4) world.set_rows(joint, rows);
    } catch (const Error& error) {
        REQUIRE_THAT(error.what(), says("not free") || says("not a CustomJoint"));
    }
}

void RandomGame::edit_body(World& world) {
    const BodyId body = any_body(world);
    BodyDef now = world.definition(body);
    const Vec3 v = random_.vector();
    const int kind = random_.below(8);
    if (kind == 0) world.teleport(body, {now.position + 0.3 * (v + kY), now.rotation});
    if (kind == 1 && now.motion != Motion::Static) world.set_velocity(body, {0.3 * v, v});
    if (kind == 2 && now.motion == Motion::Kinematic)
        world.move_kinematic(body, {now.position + 0.05 * v, now.rotation});
    if (kind == 3) world.apply_force({body, 1e4 * v, {}, now.position});
    if (kind == 4) world.apply_impulse({body, 300 * v, v});
    if (kind == 5) world.wake(body);
    if (kind == 6) world.redefine(body, now);
    if (kind != 7) return;
    BodyDef def = any_def();
    def.position = now.position;
    def.rotation = now.rotation;
    world.redefine(body, def);
}

void RandomGame::edit(World& world) {
    const int kind = random_.below(40);
    if (kind < 6) {
        if (bodies_.size() < kMostBodies) bodies_.push_back(world.add_body(any_def()));
    } else if (kind < 11) {
        const BodyId body = any_body(world);
        if (bodies_.size() > 8) world.remove_body(body), std::erase(bodies_, body);
    } else if (kind < 16) {
        add_joint(world);
    } else if (kind < 21) {
        edit_joint(world);
    } else if (kind < 23) {
        const ShapeId shape = add_shape(world);
        world.remove_shape(std::exchange(shapes_[random_.below(int(shapes_.size()))], shape));
    } else if (kind == 23) {
        world.set_settings(
            {.gravity = {one_in(4) ? 1.0 : 0, -kGravity, 0}, .substeps = one_in(2) ? 4 : 0, .sleep = !one_in(5)});
    } else if (kind == 24 && one_in(3)) {
        if (bodies_.size() < kMostBodies) add_tray(world);
    } else {
        edit_body(world);
    }
}

void RandomGame::play_frame(World& world, TestRandom* noise) {
    for (int edits = one_in(3) ? random_.below(12) : 0; edits > 0; --edits) {
        edit(world);
        if (noise != nullptr) read_at_random(world, *noise);
    }
    // Now and then a long wait lets bodies sleep.
    const double time_step = one_in(10) ? 0.01 : kTimeStep;
    for (int steps = one_in(40) ? 40 + random_.below(160) : 1; steps > 0; --steps) {
        noise != nullptr && noise->below(4) == 0 ? world.start_step(time_step) : world.step(time_step);
        follow_events(world);
        if (noise != nullptr && noise->below(20) == 0) read_at_random(world, *noise);
    }
}

}  // namespace cairn::test
