#include "gameplay/character_move.hpp"

#include <algorithm>

#include "api/transaction.hpp"
#include "math/functions.hpp"

namespace cairn {
namespace {

constexpr double kMinDistance = 1e-6;  // Metres. A shorter move counts as none.
// The weight on the ground body is at most this many times that body's own. A force acts for a whole step, so the
// character's full weight would shoot a pebble out from under it.
constexpr double kMaxWeightRatio = 10;

/// A bound on how far a character goes by itself in a step.
double reach_of(const CharacterState& state, const CharacterInput& input, double time_step) {
    return time_step * (length(input.velocity) + input.jump_speed + length(state.flight) + length(state.knock));
}

}  // namespace

CharacterMove::CharacterMove(World& world, Character& character, const CharacterInput& input, double time_step)
    : world_(world),
      character_(character),
      def_(character.def_),
      state_(character.state_),
      input_(input),
      queries_(world, def_, character.shape_, character.body_),
      time_step_(time_step),
      surroundings_(world, def_, character.body_, state_.position, reach_of(state_, input, time_step), time_step),
      was_crushed_(state_.crushed) {}

void CharacterMove::run() {
    const Vec3 before = state_.position;
    state_.turn = 0;
    state_.struck_by = {};
    look_around();
    if (state_.ground) catch_up_with_ground();
    if (state_.ground && input_.jump_speed > 0) leave_ground(input_.jump_speed);
    queries_.set_neighbours(surroundings_.neighbours(carry()));

    start_ = state_.position;
    const Vec3 velocity = queries_.horizontal(input_.velocity) + slow_knock();
    state_.ground ? walk(velocity) : move_in_air(velocity);
    give_way(1 / time_step_ * (state_.position - start_));
    if (state_.ground) {
        apply_weight();
        ride_ground();
    }
    state_.velocity = 1 / time_step_ * (state_.position - before);
    const Transaction transaction(world_);
    world_.apply_impulse(impulses_);
    world_.apply_force(forces_);
    world_.move_kinematic(character_.body_, capsule_pose(def_, state_.position));
}

/// Tells the queries what to pass through: other characters' bodies, crushers, and triangles entered from behind.
void CharacterMove::look_around() {
    for (const Neighbour& neighbour : surroundings_.neighbours({})) queries_.ignore(neighbour.body);
    keep_crushers();
    character_.is_passing_ =
        queries_.find_passage(state_.position, character_.last_centre_, character_.is_passing_, time_step_);
    character_.last_centre_ = capsule_pose(def_, state_.position).position;
}

/// On the ground, friction slows the knock at grip · g. Returns its mean over the step, or zero in the step that ends
/// it.
Vec3 CharacterMove::slow_knock() {
    const Vec3 before = state_.knock;
    if (!state_.ground) return before;
    const double speed = length(before);
    const double loss = def_.grip * length(world_.settings().gravity) * time_step_;
    state_.knock = speed > loss ? (1 - loss / speed) * before : Vec3{};
    return speed > loss ? 0.5 * (before + state_.knock) : Vec3{};
}

/// Walls take away the part of the knock that goes into them. Other characters and lighter bodies don't, since what
/// drives the character against those drives them too, and would pay for the same knock again in every step.
void CharacterMove::block_knock(const std::vector<Obstacle>& touched) {
    if (state_.knock == Vec3{}) return;
    const Vec3 carried = 1 / time_step_ * carry();
    std::vector<CollisionPlane> planes;
    for (const auto& [hit, plane] : touched) {
        const Vec3 level = queries_.horizontal(hit.normal);
        const double sine = length(level), mass = world_.mass_properties(hit.body).mass;
        if (queries_.is_floor(hit.normal) || queries_.is_floor(-hit.normal) || sine == 0) continue;
        if ((mass > 0 && mass < def_.mass) || character_capsule(world_, world_.definition(hit.body))) continue;
        const double retreat = dot(level, carried - world_.velocity_at(hit.body, hit.point)) / sine;
        planes.push_back({1 / sine * level, std::max(retreat, 0.0)});
    }
    state_.knock = nearest_allowed_move(state_.knock, planes, kUnlimited);
}

/// Moves the character by the difference between where its ground went in the last step and where it was forecast to
/// go.
void CharacterMove::catch_up_with_ground() {
    if (world_.contains(state_.ground) && world_.definition(state_.ground).enabled) {
        const Vec3 error = world_.pose(state_.ground) * character_.foothold_ - character_.forecast_;
        // A larger error means that the ground was teleported, and the character does not follow it.
        if (length(error) < def_.height) return move_with_ground(error, 0);
    }
    state_.ground = {};
}

/// Slides along the ground, steps up if it is blocked, and then snaps down to a floor or else starts to fall.
void CharacterMove::walk(const Vec3& velocity) {
    const Vec3 start = state_.position;
    const Vec3 desired = time_step_ * velocity;
    const SlideResult slide = queries_.slide(start, desired);
    const double run = length(desired);
    if (run > kMinDistance) {
        const double progress = dot(slide.end - start, desired) / run;
        if (progress < 0.99 * run && step_up(desired, progress)) return;
    }
    push_bodies(slide.touched, velocity + ground_velocity());
    block_knock(slide.touched);

    const double depth = std::max(def_.step_height, queries_.steepest_rise(run)) + skin_of(def_);
    const std::optional<GroundHit> ground_hit = queries_.find_ground(slide.end, depth);
    if (ground_hit &&
        (ground_hit->drop < skin_of(def_) || dot(state_.ground_point - ground_hit->hit.point, def_.up) <= depth))
        return stand_on(slide.end, *ground_hit);
    state_.position = slide.end;
    if (const std::optional<GroundHit> support = support_among(slide.touched)) return stand_on(slide.end, *support);
    leave_ground(0);
}

/// Tries to climb a step by moving up, forward and down. Does so, and returns true, only if that gets further along
/// `desired` than the plain slide's `progress`, and ends on a floor at most step_height higher.
bool CharacterMove::step_up(const Vec3& desired, double progress) {
    const Vec3 start = state_.position;
    const double rise = queries_.headroom(start, def_.step_height);
    if (rise < kMinDistance) return false;
    const Vec3 ahead = queries_.slide(start + rise * def_.up, desired).end;
    if (dot(ahead - start, desired) / length(desired) < progress + 0.01 * length(desired)) return false;
    const std::optional<GroundHit> ground_hit = queries_.find_ground(ahead, rise + skin_of(def_));
    if (!ground_hit || dot(ground_hit->hit.point - state_.ground_point, def_.up) > def_.step_height + skin_of(def_) / 4)
        return false;
    stand_on(ahead, *ground_hit);
    return true;
}

/// Moves under gravity, steered by the player's horizontal `velocity`, and lands if it comes down on a floor.
void CharacterMove::move_in_air(const Vec3& velocity) {
    const Vec3 start = state_.position;
    const Vec3 gain = time_step_ * world_.settings().gravity;
    const Vec3 mean = velocity + state_.flight + 0.5 * gain;
    SlideResult slide = queries_.slide(start, time_step_ * mean);
    push_bodies(slide.touched, mean);
    block_knock(slide.touched);
    // Against a steep slope, the fall and the steering are two moves. As one, steering into the slope would cancel the
    // fall.
    if (velocity != Vec3{} &&
        std::ranges::any_of(slide.touched, [&](const Obstacle& o) { return queries_.is_steep(o.hit.normal); })) {
        const SlideResult fall = queries_.slide(start, time_step_ * (mean - velocity));
        slide = {queries_.slide(fall.end, time_step_ * velocity).end, fall.touched};
    }
    state_.position = slide.end;

    // Clips the velocity of the flight against the surfaces that it touches. A surface that is moving away allows that
    // much speed towards it.
    const Vec3 free = state_.flight + gain;
    std::vector<CollisionPlane> planes;
    planes.reserve(slide.touched.size());
    for (const auto& [hit, plane] : slide.touched)
        planes.push_back({hit.normal, std::max(-dot(hit.normal, world_.velocity_at(hit.body, hit.point)), 0.0)});
    state_.flight = nearest_allowed_move(free, planes, kUnlimited);
    // Clipping against a slope must not add upward speed.
    state_.flight =
        state_.flight - std::max(dot(state_.flight, def_.up) - std::max(dot(free, def_.up), 0.0), 0.0) * def_.up;

    std::optional<GroundHit> ground_hit = queries_.find_ground(slide.end, skin_of(def_) / 4);
    if (!ground_hit) ground_hit = support_among(slide.touched);
    if (ground_hit) {
        const Vec3 approach = free - world_.velocity_at(ground_hit->hit.body, ground_hit->hit.point);
        if (dot(approach, def_.up) <= 0 || dot(approach + velocity, ground_hit->hit.normal) < 0)
            stand_on(slide.end, *ground_hit);
    }
}

/// Finds support when the downward cast hit a steep slope first. That is either a floor that the character also
/// touches, or steep slopes that form a crease no steeper than a floor. Such a crease counts as level ground, so that
/// the character can jump out of it.
std::optional<GroundHit> CharacterMove::support_among(const std::vector<Obstacle>& touched) const {
    if (touched.empty()) return {};
    Hit hit = std::ranges::max(touched, {}, [&](const Obstacle& o) { return dot(o.hit.normal, def_.up); }).hit;
    if (queries_.is_floor(hit.normal)) return GroundHit{hit, 0};
    std::vector<CollisionPlane> planes;
    planes.reserve(touched.size());
    for (const Obstacle& obstacle : touched) planes.push_back({obstacle.hit.normal, 0});
    // A unit fall, clipped against the slopes, has the length of the sine of the steepest way down.
    const double sine = length(nearest_allowed_move(-def_.up, planes, kUnlimited));
    if (sine > queries_.steepest_rise(std::sqrt(std::max(1 - sine * sine, 0.0)))) return {};
    hit.normal = def_.up;
    return GroundHit{hit, 0};
}

void CharacterMove::stand_on(const Vec3& feet, const GroundHit& ground_hit) {
    state_.position = ground_hit.drop > kMinDistance ? feet - ground_hit.drop * def_.up : feet;
    state_.flight = {};
    state_.ground = ground_hit.hit.body;
    state_.ground_point = ground_hit.hit.point;
    state_.ground_normal = ground_hit.hit.normal;
}

void CharacterMove::leave_ground(double jump_speed) {
    // Another character takes a stair in one step of time. That is no speed to be launched with.
    const bool is_on_a_head = character_capsule(world_, world_.definition(state_.ground)).has_value();
    state_.flight = (is_on_a_head ? queries_.horizontal(ground_velocity()) : ground_velocity()) + jump_speed * def_.up;
    state_.ground = {};
}

/// The ground's surface velocity, as of a conveyor belt, in the plane of the contact.
Vec3 CharacterMove::belt_velocity() const {
    const BodyDef ground = world_.definition(state_.ground);
    const Vec3 belt = rotate(ground.rotation, ground.surface_velocity);
    return belt - dot(belt, state_.ground_normal) * state_.ground_normal;
}

Vec3 CharacterMove::ground_velocity() const {
    return world_.velocity_at(state_.ground, state_.position) + belt_velocity();
}

/// Forecasts where the point under the feet will be after the world's step, from the ground's kinematic target or else
/// from its velocity.
CharacterMove::Ride CharacterMove::forecast_ride() const {
    const BodyState ground = world_.state(state_.ground);
    const Pose pose{ground.position, ground.rotation};
    if (const std::optional<Pose> target = world_.target(state_.ground)) {
        const Quat change = target->rotation * inverse(pose.rotation);
        return {*target * (inverse(pose) * state_.position) - state_.position,
                wrap_angle(2 * arctangent(dot(Vec3{change.x, change.y, change.z}, def_.up), change.w))};
    }
    const Vec3 displacement = time_step_ * ground.velocity;
    const double angle = time_step_ * length(ground.angular_velocity);
    if (angle <= 1e-9) return {displacement};
    const Vec3 arm = state_.position - pose * world_.mass_properties(state_.ground).centre;
    return {displacement + rotate(rotation_about(ground.angular_velocity, angle), arm) - arm,
            time_step_ * dot(ground.angular_velocity, def_.up)};
}

/// How far the ground will carry the character, if nothing is in the way.
Vec3 CharacterMove::carry() const {
    if (!state_.ground || is_crusher(state_.ground)) return {};
    return forecast_ride().displacement + time_step_ * belt_velocity();
}

void CharacterMove::ride_ground() {
    const Ride ride = forecast_ride();
    state_.turn = ride.turn;
    character_.foothold_ = inverse(world_.pose(state_.ground)) * state_.position;
    character_.forecast_ = state_.position + ride.displacement;
    move_with_ground(ride.displacement + time_step_ * belt_velocity(), time_step_);
}

/// Moves the character along with its ground, which is therefore not an obstacle. Other bodies block it where they will
/// be after `time_ahead` seconds.
void CharacterMove::move_with_ground(const Vec3& desired, double time_ahead) {
    if (length(desired) < kMinDistance || is_crusher(state_.ground)) return;
    std::vector<CollisionPlane> planes;
    for (const auto& [hit, plane] : queries_.obstacles(state_.position, length(desired))) {
        if (hit.body == state_.ground) continue;
        const double retreat = -time_ahead * dot(hit.normal, world_.velocity_at(hit.body, hit.point));
        planes.push_back({plane.normal, std::max(plane.separation + retreat, 0.0)});
    }
    const Vec3 move = nearest_allowed_move(desired, planes, kUnlimited);
    state_.position = state_.position + move;
    state_.ground_point = state_.ground_point + move;
}

/// A vertical face touches the capsule along a line. A push goes at the height of the body's centre of mass, so that it
/// does not tip the body over.
Vec3 CharacterMove::point_of_push(const Hit& hit) const {
    if (std::abs(dot(hit.normal, def_.up)) >= 0.1) return hit.point;
    const Vec3 centre = world_.pose(hit.body) * world_.mass_properties(hit.body).centre;
    const double height = std::clamp(dot(centre - state_.position, def_.up), 0.0, def_.height);
    return state_.position + queries_.horizontal(hit.point - state_.position) + height * def_.up;
}

/// The effective mass of a dynamic body for a force along the unit vector n at a point r from its centre of mass:
///   1 / (1/m + (r × n)ᵀ I⁻¹ (r × n))
double CharacterMove::effective_mass(BodyId body, const Vec3& point, const Vec3& direction) const {
    const MassProperties mass = world_.mass_properties(body);
    const Pose pose = world_.pose(body);
    const Vec3 arm = rotate(inverse(pose.rotation * mass.axes), cross(point - pose * mass.centre, direction));
    return 1 / (1 / mass.mass + arm.x * arm.x / mass.inertia.x + arm.y * arm.y / mass.inertia.y +
                arm.z * arm.z / mass.inertia.z);
}

/// Pushes each dynamic body that it touches with the force that would bring the body to the character's velocity in one
/// step. If the forces add up to more than push_force, all are scaled down alike.
void CharacterMove::push_bodies(const std::vector<Obstacle>& touched, const Vec3& velocity) {
    std::vector<Push> pushes;
    double total = 0;
    for (const Obstacle& obstacle : touched) {
        const Hit& hit = obstacle.hit;
        if (world_.mass_properties(hit.body).mass == 0 || hit.body == state_.ground || queries_.is_floor(hit.normal))
            continue;
        if (std::ranges::find(pushes, hit.body, &Push::body) != pushes.end()) continue;
        const Vec3 point = point_of_push(hit);
        const double closing = dot(world_.velocity_at(hit.body, point) - velocity, hit.normal);
        if (closing <= 0) continue;
        const double force = effective_mass(hit.body, point, hit.normal) * closing / time_step_;
        pushes.push_back({.body = hit.body, .linear = -force * hit.normal, .point = point});
        total += force;
    }
    if (total > def_.push_force)
        for (Push& each : pushes) each.linear = def_.push_force / total * each.linear;
    forces_.insert(forces_.end(), pushes.begin(), pushes.end());
}

void CharacterMove::apply_weight() {
    const double mass = std::min(def_.mass, kMaxWeightRatio * world_.mass_properties(state_.ground).mass);
    if (mass > 0)
        forces_.push_back(
            {.body = state_.ground, .linear = mass * world_.settings().gravity, .point = state_.ground_point});
}

}  // namespace cairn
