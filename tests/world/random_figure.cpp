#include "world/random_figure.hpp"

namespace cairn::test {
namespace {

constexpr unsigned kAllThreeAxes = 0b111;
constexpr std::array kFrameAxes{kX, kY, kZ};

template <class Joint>
Joint with_freedom(Joint joint, const Freedom& freedom) {
    joint.limits = freedom.limits;
    joint.motor = freedom.motor;
    joint.spring = freedom.spring;
    joint.armature = freedom.armature;
    joint.friction = freedom.friction;
    joint.max_speed = freedom.max_speed;
    joint.force = freedom.force;
    return joint;
}

std::string parts_of(const Freedom& freedom) {
    std::string parts;
    if (freedom.limits) parts += " limits";
    if (freedom.motor) parts += freedom.motor->target ? " servo" : freedom.motor->speed != 0 ? " motor" : " brake";
    if (freedom.spring) parts += " spring " + std::to_string(freedom.spring->stiffness);
    if (freedom.armature > 0) parts += " armature";
    if (freedom.friction > 0) parts += " friction";
    if (freedom.max_speed < kUnlimited) parts += " max_speed";
    if (freedom.force != 0) parts += " force";
    return parts;
}

std::string label_of(BodyId body) {
    return body == BodyId{} ? "world" : std::to_string(body.index);
}

}  // namespace

RandomFigure::RandomFigure(TestWorld& world, unsigned seed, const FigureDef& def)
    : world_(world), random_(seed), def_(def) {
    const bool is_dense = def.loops == FigureLoops::Dense;
    const int count = (is_dense ? 6 : 2) + random_.below(7);
    const bool has_hub = one_in(3);
    add_link({}, def.is_anchored);
    for (int i = 1; i < count; ++i)
        add_link(world.bodies()[has_hub && !one_in(4) ? 0 : one_in(2) ? i - 1 : random_.below(i)], true);
    if (def.loops != FigureLoops::None) {
        for (int left = is_dense ? 30 : random_.below(3); left > 0; --left) add_loop();
        if (def.has_gears && !one_in(3)) add_gear();
        if (def.has_gears && one_in(3)) add_custom_joint();
    }
    if (def.has_floor) add_floor();
}

double RandomFigure::between_powers(double low, double high) {
    return low * std::pow(high / low, random_.between(0, 1));
}

Quat RandomFigure::any_rotation() {
    const Vec3 axis = random_.vector();
    return rotation_about(axis, random_.between(0, 2 * kPi));
}

// On one of its two ends.
Vec3 RandomFigure::point_on(BodyId body) {
    if (body == BodyId{}) return {};
    const Vec3 half = half_extents_[body.index];
    return world_.pose(body) *
           Vec3{one_in(2) ? half.x : -half.x, half.y * random_.between(-1, 1), half.z * random_.between(-1, 1)};
}

void RandomFigure::add_link(BodyId parent, bool is_joined) {
    const Vec3 half{between_powers(0.05, 0.5), between_powers(0.005, 0.15), between_powers(0.005, 0.15)};
    const Quat rotation = any_rotation();
    const Vec3 anchor = point_on(parent);
    const Vec3 position = anchor + rotate(rotation, half.x * kX);
    const BodyId body = world_.add(Box{half}, {.position = position,
                                               .rotation = rotation,
                                               .density = between_powers(500, 5000),
                                               .velocity = random_.vector(),
                                               .angular_velocity = random_.vector(2),
                                               .linear_damping = def_.damping,
                                               .angular_damping = def_.damping,
                                               .layers = 2,
                                               .mask = 1});
    half_extents_.push_back(half);
    description_ += "body " + label_of(body) + ": " + std::to_string(world_.mass_properties(body).mass) + " kg\n";
    if (is_joined)
        join(site_between(parent, body, anchor, anchor), parent == BodyId{} ? def_.anchor_options : JointOptions{});
}

void RandomFigure::add_loop() {
    const int count = int(world_.bodies().size());
    const int first = random_.below(count);
    const BodyId b = world_.bodies()[first];
    const bool may_join_world = def_.is_anchored && def_.anchor_options.break_force == kUnlimited;
    const BodyId a =
        may_join_world && one_in(5) ? BodyId{} : world_.bodies()[(first + 1 + random_.below(count - 1)) % count];
    const Vec3 on_a = point_on(a);
    join(site_between(a, b, on_a, point_on(b)));
}

// Two joints that end on the same body have a test of their own, in drive_test.cpp.
void RandomFigure::add_gear() {
    const int count = int(gearable_.size());
    if (count < 2) return;
    const int first = random_.below(count);
    const JointId second = gearable_[(first + 1 + random_.below(count - 1)) % count];
    const auto end_of = [&](JointId joint) {
        const JointState state = world_.joint_state(joint);
        return state.body_b == BodyId{} ? state.body_a : state.body_b;
    };
    if (end_of(gearable_[first]) == end_of(second)) return;
    gears_.push_back({gearable_[first], second, between_powers(0.2, 5)});
    if (one_in(2)) gears_.back().ratio *= -1;
    world_.add_joint(gears_.back());
    description_ += "gear of joints " + std::to_string(gears_.back().first.index) + " and " +
                    std::to_string(gears_.back().second.index) + "\n";
}

// It passes a pure torque, so it keeps both kinds of momentum.
void RandomFigure::add_custom_joint() {
    const Vec3 axis = rotate(any_rotation(), kX);
    CustomRow row{.angular_a = -axis, .angular_b = axis};
    if (one_in(2)) row.error = 0;
    if (!is_lossless() && !row.error) {
        row.upper = between_powers(0.01, 10);
        row.lower = -row.upper;
        if (def_.drives == FigureDrives::Powered) row.speed = random_.between(-2, 2);
    }
    world_.add_joint(CustomJoint{world_.bodies().front(), world_.bodies().back(), {row}});
    description_ += "custom joint\n";
}

void RandomFigure::add_floor() {
    double lowest = 0;
    for (const BodyId body : world_.bodies()) lowest = std::min(lowest, world_.extent(body).low.y);
    world_.add_body({.shape = world_.add_shape(Box{{150, 1, 150}}),
                     .position = {0, lowest - 1 - random_.between(0.05, 1), 0},
                     .motion = Motion::Static});
}

RandomFigure::Site RandomFigure::site_between(BodyId a, BodyId b, const Vec3& on_a, const Vec3& on_b) {
    Site site{a, b, on_a, on_b, any_rotation(), kUnlimited, kUnlimited};
    for (const BodyId body : {a, b}) {
        if (body == BodyId{}) continue;
        const MassProperties mass = world_.mass_properties(body);
        site.mass = std::min(site.mass, mass.mass);
        site.moment = std::min({site.moment, mass.inertia.x, mass.inertia.y, mass.inertia.z});
    }
    if (one_in(2)) {
        std::swap(site.a, site.b);
        std::swap(site.anchor_a, site.anchor_b);
    }
    return site;
}

void RandomFigure::join(const Site& site, const JointOptions& options) {
    Joined joined{{},
                  site.a,
                  site.b,
                  inverse(pose_of(site.a).rotation) * site.frame,
                  inverse(pose_of(site.b).rotation) * site.frame,
                  kAllThreeAxes,
                  kAllThreeAxes};
    const Vec3 axis = rotate(site.frame, kX);
    enum Kind { kBall, kHinge, kSlider, kWeld, kDistance, kWheel, kSixAxis };
    constexpr std::array kNames{"ball", "hinge", "slider", "weld", "distance", "wheel", "six-axis"};
    const Kind kind = std::array{
        kBall, kBall, kHinge, kHinge, kHinge, kSlider, kWeld, kDistance, kWheel, kSixAxis}[random_.below(10)];
    const auto define = [&]() -> JointDef {
        switch (kind) {
            case kBall: return ball(site, joined);
            case kHinge:
                joined.locked_turn = 0b110;
                return with_freedom(HingeJoint{site.a, site.b, site.anchor_b, axis},
                                    any_freedom(site.moment, 2, false));
            case kSlider:
                joined.locked_travel = 0b110;
                return with_freedom(SliderJoint{site.a, site.b, site.anchor_b, axis},
                                    any_freedom(site.mass, 0.3, true));
            case kWeld: return FixedJoint{site.a, site.b, site.anchor_b};
            case kDistance: return distance_joint(site, joined);
            case kWheel: return wheel(site, joined);
            default: return six_axis(site, joined);
        }
    };
    const JointDef def = define();
    joined.id = world_.add_joint(def, options);
    joints_.push_back(joined);
    if (kind == kHinge || kind == kSlider || kind == kWheel) gearable_.push_back(joined.id);

    description_ += "joint " + std::to_string(joined.id.index) + ": " + kNames[kind] + " from " + label_of(site.a) +
                    " to " + label_of(site.b) + (joined.cone ? " with a cone" : "");
    const std::vector<Axis> axes = kind == kWheel     ? std::vector{Axis::Suspension, Axis::Steering, Axis::Main}
                                   : kind == kSixAxis ? std::vector{Axis::AlongX, Axis::AlongY, Axis::AlongZ,
                                                                    Axis::AboutX, Axis::AboutY, Axis::AboutZ}
                                   : kind == kWeld || (kind == kBall && !joined.cone) ? std::vector<Axis>{}
                                                                                      : std::vector{Axis::Main};
    for (const Axis own : axes) {
        const std::optional<Freedom> freedom = world_.freedom(joined.id, own);
        if (!freedom) continue;
        const bool is_angle = own == Axis::Main ? kind != kSlider && kind != kDistance : own >= Axis::AboutX;
        drives_.push_back({joined.id, own, is_angle, *freedom});
        description_ += "; axis " + std::to_string(int(own)) + parts_of(*freedom);
    }
    description_ += "\n";
}

// A twist has no meaning at a swing of half a turn, so only a joint with a cone has limits on it.
JointDef RandomFigure::ball(const Site& site, Joined& joined) {
    BallJoint joint{site.a, site.b, site.anchor_b, rotate(site.frame, kX)};
    joined.locked_turn = 0;
    if (is_lossless() || one_in(2)) return joint;
    joined.cone = joint.cone = random_.between(0.2, 1.5);
    if (one_in(2)) joint.twist = Limits{-random_.between(0.1, 1), random_.between(0.1, 1)};
    return joint;
}

// A rod, a rope, or a strut with a drive.
JointDef RandomFigure::distance_joint(const Site& site, Joined& joined) {
    DistanceJoint joint{site.a, site.b, site.anchor_a, site.anchor_b};
    if (distance(joint.anchor_a, joint.anchor_b) < 0.1) joint.anchor_a = joint.anchor_b + rotate(site.frame, 0.2 * kX);
    const double apart = distance(joint.anchor_a, joint.anchor_b);
    joined.locked_travel = joined.locked_turn = 0;
    if (is_lossless() || one_in(3)) {
        joined.rod_length = apart;
    } else if (one_in(2)) {
        joint.limits = Limits{.upper = apart * random_.between(1, 1.3)};
    } else {
        joint = with_freedom(joint, any_freedom(site.mass, apart / 2, true, apart));
    }
    return joint;
}

JointDef RandomFigure::wheel(const Site& site, Joined& joined) {
    WheelJoint joint{site.a, site.b, site.anchor_b, rotate(site.frame, kX), rotate(site.frame, kY)};
    if (!one_in(3)) joint.suspension = any_freedom(site.mass, 0.2, true);
    if (!is_lossless() && one_in(2)) joint.steering = any_freedom(site.moment, 0.8, true);
    joint.drive = any_freedom(site.moment, 2, false);
    joined.locked_travel = joint.suspension ? 0b101 : kAllThreeAxes;
    joined.locked_turn = joint.steering ? 0b100 : 0b110;
    return joint;
}

// Swings need limits to keep them from the poles, so a lossless joint has none.
JointDef RandomFigure::six_axis(const Site& site, Joined& joined) {
    SixAxisJoint joint{site.a, site.b, site.anchor_b, site.frame};
    for (int k = 0; k < 3; ++k) {
        if (one_in(3)) joint.along[k] = any_freedom(site.mass, 0.2, true);
        if (one_in(2) && (k == 0 || !is_lossless())) joint.about[k] = any_freedom(site.moment, 1, k > 0);
        joined.locked_travel ^= unsigned(joint.along[k].has_value()) << k;
        joined.locked_turn ^= unsigned(joint.about[k].has_value()) << k;
    }
    return joint;
}

// Forces are in proportion to the inertia. A freedom that needs bounds gets limits, or if it is lossless, a spring.
Freedom RandomFigure::any_freedom(double inertia, double range, bool needs_bounds, double start) {
    Freedom freedom;
    if (one_in(3) || (needs_bounds && is_lossless())) freedom.spring = any_spring(inertia, start);
    if (one_in(4)) freedom.armature = inertia * between_powers(0.1, 100);
    if (is_lossless()) return freedom;

    if (needs_bounds || one_in(2))
        freedom.limits = Limits{start - range * random_.between(0.1, 1), start + range * random_.between(0.1, 1)};
    if (one_in(5)) freedom.friction = inertia * between_powers(0.3, 300);
    if (one_in(6)) freedom.max_speed = between_powers(0.5, 10);
    if (one_in(6)) freedom.motor = Motor{.max_force = one_in(4) ? kUnlimited : inertia * between_powers(1, 1000)};
    if (def_.drives != FigureDrives::Powered) return freedom;

    if (!one_in(3)) {
        freedom.motor = Motor{.speed = range * random_.between(-3, 3), .max_force = inertia * between_powers(3, 1000)};
        if (one_in(2)) freedom.motor->target = start + range * random_.between(-1, 1);
    }
    if (one_in(4)) freedom.force = inertia * random_.between(-5, 5);
    return freedom;
}

// It is slack at the start. Since the inertia is the least that it can move, a lossless one swings at under 30 rad/s.
Spring RandomFigure::any_spring(double inertia, double start) {
    Spring spring{.stiffness = inertia * std::pow(between_powers(4, 20), 2), .target = start};
    if (is_lossless()) return spring;
    if (one_in(2)) spring.stiffness = between_powers(spring.stiffness, 1e9);
    if (one_in(2)) spring.damping = std::sqrt(spring.stiffness * inertia) * between_powers(0.02, 5);
    if (one_in(6)) spring.stiffness = 0;
    if (one_in(5)) spring.max_force = inertia * between_powers(10, 1000);
    return spring;
}

// Past its cap, a spring's force is constant.
double RandomFigure::spring_energy() const {
    double energy = 0;
    for (const auto& [id, axis, is_angle, freedom] : drives_) {
        if (!freedom.spring || freedom.spring->stiffness == 0) continue;
        const double stretch = std::abs(world_.joint_state(id, axis).position - freedom.spring->target);
        const double force = std::min(freedom.spring->stiffness * stretch, freedom.spring->max_force);
        energy += force * (stretch - force / freedom.spring->stiffness / 2);
    }
    return energy;
}

double RandomFigure::armature_energy() const {
    double energy = 0;
    for (const auto& [id, axis, is_angle, freedom] : drives_) {
        if (freedom.armature > 0) energy += freedom.armature * std::pow(world_.joint_state(id, axis).speed, 2) / 2;
    }
    return energy;
}

RandomFigure::Gap RandomFigure::widest_gap() const {
    Gap gap;
    const auto widen = [](double& widest, double by) { widest = worse(widest, std::abs(by)); };
    for (const Joined& joint : joints_) {
        const JointState state = world_.joint_state(joint.id);
        const Quat frame = pose_of(joint.a).rotation * joint.frame_a;
        const Vec3 offset = unrotate(frame, state.anchor_b - state.anchor_a);
        for (int k = 0; k < 3; ++k) {
            if ((joint.locked_travel >> k & 1) != 0) widen(gap.metres, dot(offset, kFrameAxes[k]));
        }
        if (joint.rod_length) widen(gap.metres, length(offset) - *joint.rod_length);

        // The sines of the twist, the heading and the elevation.
        const Quat turned = inverse(frame) * pose_of(joint.b).rotation * joint.frame_b;
        const Vec3 x = rotate(turned, kX);
        const std::array sines{2 * turned.x, x.z, x.y};
        for (int k = 0; k < 3; ++k) {
            if ((joint.locked_turn >> k & 1) != 0) widen(gap.radians, sines[k]);
        }
        if (joint.cone) widen(gap.radians, std::max(std::acos(std::min(x.x, 1.0)) - *joint.cone, 0.0));
    }
    for (const Driven& drive : drives_) {
        if (!drive.freedom.limits) continue;
        const double position = world_.joint_state(drive.id, drive.axis).position;
        widen(drive.is_angle ? gap.radians : gap.metres,
              position - std::clamp(position, drive.freedom.limits->lower, drive.freedom.limits->upper));
    }
    for (const GearJoint& gear : gears_) {
        const double error =
            world_.joint_state(gear.second).position - gear.ratio * world_.joint_state(gear.first).position;
        widen(gap.radians, error / (1 + std::abs(gear.ratio)));
    }
    return gap;
}

}  // namespace cairn::test
