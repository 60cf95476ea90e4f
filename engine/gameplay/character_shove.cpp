// How a character gives way. Its body is kinematic, so the solver would stop a truck dead against it. Instead, it takes
// its share of each blow before the step, and is moved out of the way. If there is no room for that, it is crushed.
#include <algorithm>

#include "gameplay/character_move.hpp"

namespace cairn {
namespace {

// A body with less than this share of the character's mass is left to bounce off it in the solver, as off a wall.
constexpr double kLightShare = 0.1;
constexpr double kCrushingLoad = 5;  // In the character's weights. A dynamic body that presses less does not crush.
// The share of its overlaps with other characters that one undoes in a step. With 1, a push would pass along a row with
// no loss, but would also echo in a packed room for ever.
constexpr double kNeighbourRelaxation = 0.9;

/// How deep the character still is in the pushers' planes after a move.
double depth_after(const Vec3& move, const std::vector<Obstacle>& pushers) {
    double depth = 0;
    for (const Obstacle& pusher : pushers) depth = std::max(depth, -pusher.plane.separation_after(move));
    return depth;
}

}  // namespace

/// A body that has crushed the character passes through it. Were it still an obstacle, the shortest way out of it would
/// soon be through its top. It becomes one again when they have parted.
void CharacterMove::keep_crushers() {
    state_.crushed = false;
    for (Character::Crusher& crusher : character_.crushers_) {
        if (!crusher.body) continue;
        const bool is_solid = world_.contains(crusher.body) && world_.may_collide(character_.body_, crusher.body);
        const std::vector<Obstacle> inside =
            is_solid ? queries_.obstacles(state_.position, 0, crusher.body) : std::vector<Obstacle>{};
        if (std::ranges::none_of(inside, [](const Obstacle& obstacle) { return obstacle.hit.distance < 0; })) {
            crusher = {};
            continue;
        }
        const Vec3 centre = capsule_pose(def_, state_.position).position;
        const Vec3 end = centre - dot(crusher.normal, def_.up) * (def_.height / 2 - def_.radius) * def_.up;
        queries_.add_crusher(
            {.body = crusher.body, .point = end - def_.radius * crusher.normal, .normal = crusher.normal});
        surroundings_.forget(crusher.body);
        state_.crushed = true;
    }
}

bool CharacterMove::is_crusher(BodyId body) const {
    return std::ranges::find(character_.crushers_, body, &Character::Crusher::body) != character_.crushers_.end();
}

/// `own_velocity` is the mean of the move that it has just made by itself.
void CharacterMove::give_way(const Vec3& own_velocity) {
    std::vector<Pusher> pushers = find_pushers(find_intrusions(), own_velocity);
    const Vec3 desired = push_of_neighbours();
    const Vec3 before = state_.position;
    if (!pushers.empty() || desired != Vec3{}) shove(desired, pushers);
    if (is_wedged(before)) state_.crushed = true;
}

/// What the character meets if it is shoved by `move`. Its body takes a straight line from where the step began, which
/// may cut a corner that the character went round. So dynamic bodies that are coming are kept clear of that line too.
std::vector<Intrusion> CharacterMove::intrusions_after(const Vec3& move) const {
    const Vec3 carried = carry(), walked = state_.position - start_;
    std::vector<Intrusion> all = surroundings_.intrusions(queries_, state_.position, state_.ground, carried, move);
    const auto is_moving = [](const NearBody& body) { return !body.is_kinematic() && body.is_moving(); };
    if (walked == Vec3{} || std::ranges::none_of(surroundings_.bodies(), is_moving)) return all;
    for (Intrusion each : surroundings_.intrusions(queries_, start_, state_.ground, carried, walked + move)) {
        if (!each.is_direct || each.body->is_kinematic() || queries_.is_floor(each.hit.normal) || !is_coming(each))
            continue;
        each.plane.separation = each.plane.separation_after(walked);
        all.push_back(each);
    }
    return all;
}

bool CharacterMove::is_coming(const Intrusion& intrusion) const {
    return intrusion.body->id != state_.ground &&
           intrusion.body->advance(intrusion.hit) > dot(intrusion.hit.normal, carry()) + skin_of(def_) / 4;
}

/// A floor that catches up with a character in the air is no intrusion: the character lands on it, and rides it.
std::vector<Intrusion> CharacterMove::find_intrusions() {
    std::vector<Intrusion> intrusions = intrusions_after({});
    if (state_.ground) return intrusions;
    for (const Intrusion& each : intrusions) {
        if (each.plane.separation >= 0 || !queries_.is_floor(each.hit.normal)) continue;
        const double depth = std::max(each.hit.distance, 0.0) / dot(each.hit.normal, def_.up);
        const std::optional<GroundHit> ground_hit = queries_.find_ground(state_.position, depth);
        if (!ground_hit || ground_hit->hit.body != each.hit.body) continue;
        stand_on(state_.position, *ground_hit);
        return intrusions_after({});
    }
    return intrusions;
}

std::vector<CharacterMove::Pusher> CharacterMove::find_pushers(const std::vector<Intrusion>& intrusions,
                                                               const Vec3& own_velocity) {
    const double skin = skin_of(def_);
    // A dynamic body strikes once, with the part of it that comes furthest. The heaviest strikes first, and the rest
    // then meet a character that is already moving.
    std::vector<Intrusion> blows;
    std::vector<Pusher> pushers;
    for (const Intrusion& each : intrusions) {
        if (each.plane.separation > -skin / 64) continue;
        if (each.body->is_kinematic() || each.hit.distance < -skin) {
            pushers.push_back({each, each.body->mass, each.body->is_kinematic() || each.body->mass > def_.mass});
        }
        if (each.body->is_kinematic() || def_.immovable) continue;
        const auto same = std::ranges::find(blows, each.body, &Intrusion::body);
        if (same == blows.end()) {
            blows.push_back(each);
        } else if (each.plane.separation < same->plane.separation) {
            *same = each;
        }
    }
    std::ranges::sort(blows, {},
                      [](const Intrusion& blow) { return std::pair(-blow.body->mass, blow.body->id.index); });
    for (const Intrusion& blow : blows)
        if (const std::optional<Pusher> pusher = take_blow(blow, own_velocity)) pushers.push_back(*pusher);
    // While it is being driven, the force on it is that of what it is driven against.
    if (!pushers.empty()) return pushers;
    for (const Intrusion& blow : blows)
        if (const std::optional<Pusher> pusher = steady_push(blow)) pushers.push_back(*pusher);
    return pushers;
}

/// An impact along the normal n between a body of effective mass M and the character, of mass m, which can give way
/// only along d, the part of n that neither lifts it nor presses it into its ground. For a closing speed u:
///   j  = (1 + e) u / (1/M + |d|²/m)
///   Δv = j d / m for the character, and −j n / M for the body
std::optional<CharacterMove::Pusher> CharacterMove::take_blow(const Intrusion& intrusion, const Vec3& own_velocity) {
    const Hit& hit = intrusion.hit;
    const NearBody& body = *intrusion.body;
    const Vec3 drift = state_.knock + state_.flight;
    const double speed = intrusion.is_direct ? body.advance(hit) : dot(hit.normal, body.travel);
    // Running away softens a blow. Running at it adds nothing, since the character has stopped where they touch.
    const double closing = (speed - dot(hit.normal, carry())) / time_step_ -
                           std::max(dot(hit.normal, drift), dot(hit.normal, own_velocity));
    const Vec3 point = intrusion.is_direct ? point_of_push(hit) : body.centre;
    const std::vector<const NearBody*> convoy = surroundings_.convoy(body);
    const double own_mass = effective_mass(body.id, point, hit.normal);
    double mass = own_mass;
    for (const NearBody* other : std::span(convoy).subspan(1)) mass += other->mass;

    const Vec3 way = state_.ground || queries_.is_steep(hit.normal) ? queries_.horizontal(hit.normal) : hit.normal;
    const double rebound = (1 + world_.material(body.shape).restitution) * std::max(closing, 0.0);
    const bool is_sideways = !queries_.is_floor(hit.normal) && dot(way, way) > 0.25;
    if (mass < kLightShare * def_.mass) {
        const bool will_touch = intrusion.plane.separation < -skin_of(def_);
        if (is_sideways && will_touch) add_knock(body.id, rebound * mass / def_.mass * way);
        return {};
    }
    const double force = mass * closing / time_step_;  // that would stop it within the step
    const bool stands_firm = state_.ground && state_.knock == Vec3{} && force <= def_.grip * weight();
    if (stands_firm || speed <= dot(hit.normal, carry())) return {};

    Pusher pusher{intrusion, mass, mass > def_.mass && (was_crushed_ || force > kCrushingLoad * weight())};
    if (!is_sideways || closing <= 0) return pusher;
    const double share = rebound / (def_.mass + mass * dot(way, way));
    add_knock(body.id, share * mass * way);
    const double slowing = share * def_.mass;
    impulses_.push_back({.body = body.id, .linear = -slowing * own_mass * hit.normal, .point = point});
    for (const NearBody* other : std::span(convoy).subspan(1))
        impulses_.push_back({.body = other->id, .linear = -slowing * other->mass * hit.normal});
    pusher.intrusion.plane.separation += slowing * time_step_;
    return pusher;
}

void CharacterMove::add_knock(BodyId striker, const Vec3& change) {
    state_.knock = state_.knock + queries_.horizontal(change);
    if (!state_.ground) state_.flight = state_.flight + dot(change, def_.up) * def_.up;
    if (length(change) <= hardest_blow_) return;
    hardest_blow_ = length(change);
    state_.struck_by = striker;
}

/// A body that rests against the capsule has no speed to show how hard it presses, but the last step's contacts do. If
/// that is more than the feet can hold, the character backs off by its skin width, which lets the body get going.
std::optional<CharacterMove::Pusher> CharacterMove::steady_push(const Intrusion& intrusion) const {
    const NearBody& body = *intrusion.body;
    if (!intrusion.is_direct || intrusion.hit.distance > skin_of(def_) / 4 || body.id == state_.ground) return {};
    if (was_crushed_ && body.mass > def_.mass) return Pusher{intrusion, body.mass, true};
    double force = 0;
    for (const Contact& contact : world_.contacts(character_.body_))
        if (contact.a == body.id || contact.b == body.id) force += contact.normal_force;
    if (force <= def_.grip * weight()) return {};
    return Pusher{intrusion, body.mass, force > kCrushingLoad * weight()};
}

/// Characters don't walk into each other, but one that is shoved or carried goes into others, which then give way. They
/// do so on the level, so that none is lifted onto the rest.
Vec3 CharacterMove::push_of_neighbours() const {
    const double skin = skin_of(def_);
    Vec3 sum;
    double deepest = 0;
    for (const Neighbour& neighbour : surroundings_.neighbours(carry())) {
        const Hit hit = neighbour.nearest(def_, state_.position);
        const double depth = skin - hit.distance;
        if (depth < skin / 4) continue;
        sum = sum + depth * queries_.horizontal(hit.normal);
        deepest = std::max(deepest, depth);
    }
    return kNeighbourRelaxation * (length(sum) > deepest ? deepest / length(sum) : 1) * sum;
}

/// Moves out of the pushers' planes, and as near to `desired` as that allows. It is not stopped by other characters,
/// nor by bodies that are lighter than what pushes it: its own body drives those along.
void CharacterMove::shove(const Vec3& desired, std::vector<Pusher>& pushers) {
    const double skin = skin_of(def_);
    CharacterQueries firm = queries_;
    firm.set_neighbours({});
    double heaviest = 0;
    for (const Pusher& pusher : pushers) heaviest = std::max(heaviest, pusher.mass);
    // A kinematic body in motion is met where it will be, as a plane.
    const auto is_on_its_way = [&](const NearBody& body) {
        return body.is_kinematic() && body.id != state_.ground && body.is_moving();
    };
    const auto pushes = [&](const NearBody& body) {
        return std::ranges::any_of(pushers, [&](const Pusher& each) { return each.intrusion.body == &body; });
    };
    for (const NearBody& body : surroundings_.bodies()) {
        if (body.id != state_.ground &&
            (is_on_its_way(body) || (!body.is_kinematic() && (pushes(body) || body.mass < heaviest))))
            firm.ignore(body.id);
    }

    // The move may lead into the path of something that would have missed it.
    Vec3 move = forced_move(firm, desired, pushers);
    for (int pass = 0; pass < 2; ++pass) {
        const std::size_t known = pushers.size();
        for (const Intrusion& each : intrusions_after(move)) {
            const auto is_same = [&](const Pusher& other) {
                return other.intrusion.body == each.body && dot(other.intrusion.hit.normal, each.hit.normal) > 0.999;
            };
            const NearBody& body = *each.body;
            const bool is_heavy = pushes(body) || body.mass >= std::max(heaviest, def_.mass);
            const bool blocks =
                body.is_kinematic() ? is_on_its_way(body) : !def_.immovable && is_heavy && is_coming(each);
            if (blocks && each.plane.separation_after(move) < -skin / 64 && std::ranges::none_of(pushers, is_same))
                pushers.push_back({each, body.mass, body.is_kinematic()});
        }
        if (pushers.size() == known) break;
        move = forced_move(firm, desired, pushers);
    }

    for (const Pusher& pusher : pushers) note_crush(pusher, -pusher.intrusion.plane.separation_after(move));
    state_.position = state_.position + move;
    state_.ground_point = state_.ground_point + move;
    if (!state_.ground || state_.crushed) return;
    const double depth = queries_.steepest_rise(length(queries_.horizontal(move))) + skin;
    if (const std::optional<GroundHit> ground_hit = firm.find_ground(state_.position, depth);
        ground_hit &&
        std::ranges::none_of(pushers, [&](const Pusher& each) { return queries_.is_floor(each.intrusion.hit.normal); }))
        stand_on(state_.position, *ground_hit);
}

/// Tries a slide, and then the same over a step. If neither gets clear, it goes as far as there is room.
Vec3 CharacterMove::forced_move(const CharacterQueries& firm, const Vec3& desired,
                                const std::vector<Pusher>& pushers) const {
    const double skin = skin_of(def_);
    const Vec3 start = state_.position;
    std::vector<Obstacle> walls;
    std::vector<CollisionPlane> planes;
    for (const Pusher& pusher : pushers) {
        CollisionPlane plane = pusher.intrusion.plane;
        // What is too steep to stand on pushes on the level, and does not scoop the character up.
        if (queries_.is_steep(plane.normal)) {
            const double sine = length(queries_.horizontal(plane.normal));
            plane = {1 / sine * queries_.horizontal(plane.normal), plane.separation / sine};
        }
        walls.push_back({pusher.intrusion.hit, plane});
        planes.push_back(plane);
    }
    const Vec3 slid = firm.slide(start, desired, walls).end - start;
    if (depth_after(slid, walls) < skin / 4) return slid;

    if (const double rise = state_.ground ? firm.headroom(start, def_.step_height) : 0; rise > skin) {
        const Vec3 ahead = firm.slide(start + rise * def_.up, desired, walls).end;
        const std::optional<GroundHit> step = firm.find_ground(ahead, rise + skin);
        if (step && dot(step->hit.point - state_.ground_point, def_.up) <= def_.step_height + skin / 4) {
            const Vec3 stepped = ahead - step->drop * def_.up - start;
            if (depth_after(stepped, walls) < skin / 4) return stepped;
        }
    }
    const Vec3 away = nearest_allowed_move({}, planes, 2 * depth_after({}, walls));
    const Vec3 blocked = firm.slide(start, away).end - start;
    return depth_after(blocked, walls) < depth_after(slid, walls) ? blocked : slid;
}

/// `depth` is how far the character is still inside the pusher's plane. The solver stops a dynamic body at the capsule,
/// one skin width in, but nothing stops a kinematic one. A one-way platform passes through and does no harm.
void CharacterMove::note_crush(const Pusher& pusher, double depth) {
    const double skin = skin_of(def_);
    const Intrusion& intrusion = pusher.intrusion;
    if (!pusher.can_crush || depth < (intrusion.body->is_kinematic() ? 2 * skin : skin / 2)) return;
    if (queries_.is_one_way(intrusion.body->id)) return;
    state_.crushed = true;
    const bool enters = depth >= 2 * skin && (intrusion.body->is_kinematic() || intrusion.hit.distance < -skin);
    if (!enters || is_crusher(intrusion.hit.body)) return;
    Vec3 normal = intrusion.hit.normal;
    if (queries_.is_steep(normal)) normal = 1 / length(queries_.horizontal(normal)) * queries_.horizontal(normal);
    const auto unused = std::ranges::find(character_.crushers_, BodyId{}, &Character::Crusher::body);
    if (unused != character_.crushers_.end()) *unused = {intrusion.hit.body, normal};
}

/// Whether it is left deep in a static body, or in a character that it was already deep in `before` it gave way.
bool CharacterMove::is_wedged(const Vec3& before) const {
    for (const auto& [hit, plane] : queries_.obstacles(state_.position, 0))
        if (hit.distance < -skin_of(def_) && world_.definition(hit.body).motion == Motion::Static) return true;
    return std::ranges::any_of(surroundings_.neighbours(carry()), [&](const Neighbour& neighbour) {
        return std::max(neighbour.nearest(def_, before).distance, neighbour.nearest(def_, state_.position).distance) <
               -def_.radius / 2;
    });
}

}  // namespace cairn
