#include "gameplay/character_move.hpp"

#include <algorithm>

#include "api/transaction.hpp"
#include "math/functions.hpp"

namespace cairn {
namespace {

constexpr double kStill = 1e-6;  // metres
// A force acts for a whole step, so a character's full weight would shoot a pebble from under it.
constexpr double kMostWeightRatio = 10;

/// The mass that a push along `direction` at `point` feels.
double felt_mass(const MassProperties& mass, const Pose& pose, const Vec3& point, const Vec3& direction) {
    const Vec3 arm = rotate(inverse(pose.rotation * mass.axes), cross(point - pose * mass.centre, direction));
    return 1 / (1 / mass.mass + arm.x * arm.x / mass.inertia.x + arm.y * arm.y / mass.inertia.y +
                arm.z * arm.z / mass.inertia.z);
}

}  // namespace

CharacterMove::CharacterMove(World& world, Character& character, double time_step)
    : world_(world),
      character_(character),
      def_(character.def_),
      state_(character.state_),
      feeler_(world, def_, character.shape_, character.body_),
      time_step_(time_step) {}

void CharacterMove::run(const CharacterInput& input) {
    const Vec3 start = state_.position;
    state_.turn = 0;
    if (state_.ground) catch_up_with_ground();
    if (state_.ground && input.jump_speed > 0) leave_ground(input.jump_speed);
    state_.ground ? walk(feeler_.level(input.velocity)) : fly(feeler_.level(input.velocity));
    if (state_.ground) {
        weigh();
        ride();
    }
    state_.velocity = 1 / time_step_ * (state_.position - start);
    const Transaction transaction(world_);
    world_.apply_force(forces_);
    world_.move_kinematic(character_.body_, capsule_pose(def_, state_.position));
}

void CharacterMove::catch_up_with_ground() {
    if (world_.contains(state_.ground)) {
        const Vec3 error = world_.pose(state_.ground) * character_.foothold_ - character_.forecast_;
        // Ground that has gone further was teleported.
        if (length(error) < def_.height) return carry(error, 0);
    }
    state_.ground = {};
}

void CharacterMove::walk(const Vec3& velocity) {
    const Vec3 start = state_.position;
    const Vec3 wish = time_step_ * velocity;
    const Slide slide = feeler_.slide(start, wish);
    const double run = length(wish);
    if (run > kStill) {
        const double progress = dot(slide.end - start, wish) / run;
        if (progress < 0.99 * run && step_up(wish, progress)) return;
    }
    push(slide.touched, velocity + ground_velocity());

    const double depth = std::max(def_.step_height, feeler_.steepest_rise(run)) + skin_of(def_);
    const std::optional<Landing> landing = feeler_.landing(slide.end, depth);
    if (landing && (landing->drop < skin_of(def_) || dot(state_.ground_point - landing->hit.point, def_.up) <= depth))
        return stand_on(slide.end, *landing);
    state_.position = slide.end;
    if (const std::optional<Landing> support = support_among(slide.touched)) return stand_on(slide.end, *support);
    leave_ground(0);
}

/// Up, forward and down. It is taken if that gets further than `progress`, and ends on a floor that is low enough.
bool CharacterMove::step_up(const Vec3& wish, double progress) {
    const Vec3 start = state_.position;
    const double rise = feeler_.headroom(start, def_.step_height);
    if (rise < kStill) return false;
    const Vec3 ahead = feeler_.slide(start + rise * def_.up, wish).end;
    if (dot(ahead - start, wish) / length(wish) < progress + 0.01 * length(wish)) return false;
    const std::optional<Landing> landing = feeler_.landing(ahead, rise + skin_of(def_));
    if (!landing || dot(landing->hit.point - state_.ground_point, def_.up) > def_.step_height + skin_of(def_) / 4)
        return false;
    stand_on(ahead, *landing);
    return true;
}

void CharacterMove::fly(const Vec3& velocity) {
    const Vec3 start = state_.position;
    const Vec3 gain = time_step_ * world_.settings().gravity;
    const Vec3 mean = velocity + state_.flight + 0.5 * gain;
    Slide slide = feeler_.slide(start, time_step_ * mean);
    push(slide.touched, mean);
    // On a steep slope it falls first and steers after, or steering into the slope would hold it up.
    if (velocity != Vec3{} &&
        std::ranges::any_of(slide.touched, [&](const Obstacle& o) { return feeler_.is_steep(o.hit.normal); })) {
        const Slide fall = feeler_.slide(start, time_step_ * (mean - velocity));
        slide = {feeler_.slide(fall.end, time_step_ * velocity).end, fall.touched};
    }
    state_.position = slide.end;

    // It keeps only the velocity that what it touches allows.
    const Vec3 free = state_.flight + gain;
    std::vector<Barrier> barriers;
    barriers.reserve(slide.touched.size());
    for (const auto& [hit, barrier] : slide.touched)
        barriers.push_back({hit.normal, std::max(-dot(hit.normal, world_.velocity_at(hit.body, hit.point)), 0.0)});
    state_.flight = nearest_allowed(free, barriers, kUnlimited);
    // A slope does not throw it higher.
    state_.flight =
        state_.flight - std::max(dot(state_.flight, def_.up) - std::max(dot(free, def_.up), 0.0), 0.0) * def_.up;

    std::optional<Landing> landing = feeler_.landing(slide.end, skin_of(def_) / 4);
    if (!landing) landing = support_among(slide.touched);
    if (landing) {
        const Vec3 approach = free - world_.velocity_at(landing->hit.body, landing->hit.point);
        if (dot(approach, def_.up) <= 0 || dot(approach + velocity, landing->hit.normal) < 0)
            stand_on(slide.end, *landing);
    }
}

/// What holds it up where a cast downwards meets a steep slope first: a floor at the foot of that slope, or else slopes
/// whose crease is no steeper than a floor. Those count as level ground, so that it can jump out.
std::optional<Landing> CharacterMove::support_among(const std::vector<Obstacle>& touched) const {
    if (touched.empty()) return {};
    Hit hit = std::ranges::max(touched, {}, [&](const Obstacle& o) { return dot(o.hit.normal, def_.up); }).hit;
    if (feeler_.is_floor(hit.normal)) return Landing{hit, 0};
    std::vector<Barrier> barriers;
    barriers.reserve(touched.size());
    for (const Obstacle& obstacle : touched) barriers.push_back({obstacle.hit.normal, 0});
    // The length of what is left of a fall is the sine of the steepest way down.
    const double sine = length(nearest_allowed(-def_.up, barriers, kUnlimited));
    if (sine > feeler_.steepest_rise(std::sqrt(std::max(1 - sine * sine, 0.0)))) return {};
    hit.normal = def_.up;
    return Landing{hit, 0};
}

void CharacterMove::stand_on(const Vec3& feet, const Landing& landing) {
    state_.position = landing.drop > kStill ? feet - landing.drop * def_.up : feet;
    state_.flight = {};
    state_.ground = landing.hit.body;
    state_.ground_point = landing.hit.point;
    state_.ground_normal = landing.hit.normal;
}

void CharacterMove::leave_ground(double jump_speed) {
    state_.flight = ground_velocity() + jump_speed * def_.up;
    state_.ground = {};
}

Vec3 CharacterMove::belt_velocity() const {
    const BodyDef ground = world_.definition(state_.ground);
    const Vec3 belt = rotate(ground.rotation, ground.surface_velocity);
    return belt - dot(belt, state_.ground_normal) * state_.ground_normal;
}

Vec3 CharacterMove::ground_velocity() const {
    return world_.velocity_at(state_.ground, state_.position) + belt_velocity();
}

void CharacterMove::ride() {
    const BodyState ground = world_.state(state_.ground);
    const Pose pose{ground.position, ground.rotation};
    character_.foothold_ = inverse(pose) * state_.position;
    Vec3 way = time_step_ * ground.velocity;
    if (const std::optional<Pose> target = world_.target(state_.ground)) {
        way = *target * character_.foothold_ - state_.position;
        const Quat turn = target->rotation * inverse(pose.rotation);
        state_.turn = wrap_angle(2 * arctangent(dot(Vec3{turn.x, turn.y, turn.z}, def_.up), turn.w));
    } else if (const double angle = time_step_ * length(ground.angular_velocity); angle > 1e-9) {
        const Vec3 arm = state_.position - pose * world_.mass_properties(state_.ground).centre;
        way = way + rotate(rotation_about(ground.angular_velocity, angle), arm) - arm;
        state_.turn = time_step_ * dot(ground.angular_velocity, def_.up);
    }
    character_.forecast_ = state_.position + way;
    carry(way + time_step_ * belt_velocity(), time_step_);
}

/// Moves with the ground, which therefore is no obstacle. Other bodies are taken where they will be after `time_ahead`.
void CharacterMove::carry(const Vec3& wish, double time_ahead) {
    if (length(wish) < kStill) return;
    std::vector<Barrier> barriers;
    for (const auto& [hit, barrier] : feeler_.obstacles(state_.position, length(wish))) {
        if (hit.body == state_.ground) continue;
        const double retreat = -time_ahead * dot(hit.normal, world_.velocity_at(hit.body, hit.point));
        barriers.push_back({barrier.normal, std::max(barrier.room + retreat, 0.0)});
    }
    const Vec3 move = nearest_allowed(wish, barriers, kUnlimited);
    state_.position = state_.position + move;
    state_.ground_point = state_.ground_point + move;
}

/// Asks for the force that would bring each body to the character's velocity in one step, and shares out what there is.
void CharacterMove::push(const std::vector<Obstacle>& touched, const Vec3& velocity) {
    std::vector<Push> pushes;
    double total = 0;
    for (const Obstacle& obstacle : touched) {
        const Hit& hit = obstacle.hit;
        const MassProperties mass = world_.mass_properties(hit.body);
        if (mass.mass == 0 || hit.body == state_.ground || feeler_.is_floor(hit.normal)) continue;
        if (std::ranges::find(pushes, hit.body, &Push::body) != pushes.end()) continue;
        const Pose pose = world_.pose(hit.body);
        // A flat side touches all along the capsule. It is pushed level with its centre, so as not to tip.
        Vec3 point = hit.point;
        if (std::abs(dot(hit.normal, def_.up)) < 0.1) {
            const double height = std::clamp(dot(pose * mass.centre - state_.position, def_.up), 0.0, def_.height);
            point = state_.position + feeler_.level(point - state_.position) + height * def_.up;
        }
        const double closing = dot(world_.velocity_at(hit.body, point) - velocity, hit.normal);
        if (closing <= 0) continue;
        const double force = felt_mass(mass, pose, point, hit.normal) * closing / time_step_;
        pushes.push_back({.body = hit.body, .linear = -force * hit.normal, .point = point});
        total += force;
    }
    if (total > def_.push_force)
        for (Push& each : pushes) each.linear = def_.push_force / total * each.linear;
    forces_.insert(forces_.end(), pushes.begin(), pushes.end());
}

void CharacterMove::weigh() {
    const double mass = std::min(def_.mass, kMostWeightRatio * world_.mass_properties(state_.ground).mass);
    if (mass > 0)
        forces_.push_back(
            {.body = state_.ground, .linear = mass * world_.settings().gravity, .point = state_.ground_point});
}

}  // namespace cairn
