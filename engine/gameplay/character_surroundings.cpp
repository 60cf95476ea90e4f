#include "gameplay/character_surroundings.hpp"

#include <algorithm>

namespace cairn {
namespace {

constexpr double kFastestBody = 150;  // m/s. One that is faster may arrive unforeseen, and meets a wall.
constexpr double kLeastRange = 8;     // In radii. It leaves room for a crate between the character and what drives it.
constexpr int kLongestRow = 4;        // Of bodies that are driven into the character by another.
constexpr double kConvoySpread = 0.25;  // Bodies move together if their velocities differ by less than this share.

double gap_between(const Extent& a, const Extent& b) {
    const Vec3 under = a.low - b.high, over = b.low - a.high;
    return length(
        {std::max({under.x, over.x, 0.0}), std::max({under.y, over.y, 0.0}), std::max({under.z, over.z, 0.0})});
}

Extent extent_of(const CharacterDef& def, const Vec3& feet) {
    const Vec3 centre = feet + def.height / 2 * def.up;
    const Vec3 axis = (def.height / 2 - def.radius) * def.up;
    const Vec3 half{std::abs(axis.x) + def.radius, std::abs(axis.y) + def.radius, std::abs(axis.z) + def.radius};
    return {centre - half, centre + half};
}

NearBody near_body(const World& world, BodyId id, const BodyDef& def, const Extent& extent, double time_step) {
    const MassProperties mass = world.mass_properties(id);
    const Pose pose{def.position, def.rotation};
    NearBody body{.id = id,
                  .shape = def.shape,
                  .pose = pose,
                  .extent = extent,
                  .mass = def.motion == Motion::Dynamic ? mass.mass : kUnlimited,
                  .centre = pose * mass.centre,
                  .travel = time_step * def.velocity,
                  .spin = time_step * def.angular_velocity};
    if (const std::optional<Pose> target = world.target(id)) {
        const Quat change = target->rotation * inverse(pose.rotation);
        body.travel = *target * mass.centre - body.centre;
        body.spin = (change.w < 0 ? -2 : 2) * Vec3{change.x, change.y, change.z};
    }
    return body;
}

}  // namespace

CharacterSurroundings::CharacterSurroundings(const World& world, const CharacterDef& def, BodyId body, const Vec3& feet,
                                             double reach, double time_step)
    : world_(world), def_(def) {
    // Only the broad phase is wanted, so the filter notes each body and accepts none. Which others it is asked about,
    // and in what order, depends on the search tree. Sorting them and testing their boxes makes that not matter.
    const double range = reach + std::max(kFastestBody * time_step, kLeastRange * def.radius);
    std::vector<BodyId> found;
    const auto note = [&](BodyId other) {
        found.push_back(other);
        return false;
    };
    static_cast<void>(world.overlap(world.definition(body).shape, capsule_pose(def, feet),
                                    {.ignore = body, .statics = false, .accept = note}, range + def.radius / 4));
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());

    const Extent own = extent_of(def, feet);
    for (const BodyId other : found) {
        const Extent extent = world.extent(other);
        if (gap_between(own, extent) > range || !world.may_collide(body, other)) continue;
        const BodyDef other_def = world.definition(other);
        if (const std::optional<Capsule> capsule = character_capsule(world, other_def)) {
            const std::optional<Pose> target = world.target(other);
            (target ? moved_ : unmoved_)
                .push_back({other, target.value_or(Pose{other_def.position, other_def.rotation}), *capsule});
        } else {
            bodies_.push_back(near_body(world, other, other_def, extent, time_step));
        }
    }
}

void CharacterSurroundings::forget(BodyId body) {
    std::erase_if(bodies_, [&](const NearBody& near) { return near.id == body; });
}

std::vector<Neighbour> CharacterSurroundings::neighbours(const Vec3& carry) const {
    std::vector<Neighbour> all = moved_;
    for (Neighbour& neighbour : all) neighbour.pose.position = neighbour.pose.position - carry;
    all.insert(all.end(), unmoved_.begin(), unmoved_.end());
    return all;
}

std::vector<Intrusion> CharacterSurroundings::intrusions(const CharacterQueries& queries, const Vec3& feet,
                                                         BodyId ground, const Vec3& carry, const Vec3& shove) const {
    const double skin = skin_of(def_);
    const Extent own = extent_of(def_, feet);
    std::vector<Intrusion> found;
    for (const NearBody& body : bodies_) {
        if (body.id == ground) {
            for (const Obstacle& obstacle : queries.obstacles(feet, 0, ground))
                if (obstacle.hit.distance < 0) found.push_back({obstacle, &body});
            continue;
        }
        if (const std::optional<Intrusion> indirect = through_others(queries, feet, body, carry))
            found.push_back(*indirect);
        const Vec3 travel = body.travel - carry - shove;
        const double reach = length(travel) + length(body.spin) * length(body.extent.high - body.extent.low) + skin / 4;
        if (gap_between(own, body.extent) > reach) continue;
        for (auto [hit, plane] : queries.obstacles(feet, reach, body.id)) {
            const double advance = body.advance(hit) - dot(hit.normal, carry + shove);
            if (plane.separation - advance > skin / 4) continue;
            if (plane.separation > skin / 4) {
                // It is still some way off, and may pass by. Of its spin, only the part along the normal brings it
                // nearer: the rest, as of a wheel, moves the surface within itself.
                const Vec3 path = travel + (advance - dot(hit.normal, travel)) * hit.normal;
                if (length(path) < skin / 64) continue;
                const std::optional<Hit> touch = queries.cast(feet, -path, length(path) + skin, body.id);
                if (!touch) continue;
                hit = *touch;
                hit.distance *= dot(hit.normal, path) / length(path);
            }
            found.push_back(
                {{hit, {hit.normal, hit.distance - skin - body.advance(hit) + dot(hit.normal, carry)}}, &body});
        }
    }
    return found;
}

/// Follows a row of dynamic bodies from the character towards `body`, and adds up the gaps in it.
std::optional<Intrusion> CharacterSurroundings::through_others(const CharacterQueries& queries, const Vec3& feet,
                                                               const NearBody& body, const Vec3& carry) const {
    const double skin = skin_of(def_);
    const Vec3 path = body.travel - carry;
    const double distance = length(path);
    if (body.mass < def_.mass || distance < skin / 8) return {};
    const auto is_between = [&](const NearBody& other) { return other.mass < body.mass && !other.is_kinematic(); };
    if (std::ranges::none_of(bodies_, is_between)) return {};
    std::optional<Hit> first = queries.cast(feet, -path, distance + skin);
    if (!first || queries.is_floor(first->normal)) return {};

    Hit last = *first;
    double gaps = first->distance;
    for (int count = 0; count < kLongestRow; ++count) {
        const auto link = std::ranges::find(bodies_, last.body, &NearBody::id);
        if (link == bodies_.end() || !is_between(*link)) return {};
        // The ground that a link slides on is not in its way.
        const auto is_behind = [&](BodyId other) {
            const auto near = std::ranges::find(bodies_, other, &NearBody::id);
            return near != bodies_.end() && (other == body.id || is_between(*near)) &&
                   world_.may_collide(link->id, other);
        };
        const std::optional<Hit> next =
            world_.cast_shape({link->shape, link->pose, -path, std::max(distance - gaps, 0.0) + skin},
                              {.statics = false, .accept = is_behind});
        if (!next || dot(next->normal, path) < distance / 2 || queries.is_open_side(*next)) return {};
        last = *next;
        gaps += next->distance;
        if (last.body != body.id) continue;
        const double cosine = dot(first->normal, path) / distance;
        first->distance = cosine * gaps;
        return Intrusion{{*first, {first->normal, cosine * (gaps - distance) - skin}}, &body, false};
    }
    return {};
}

std::vector<const NearBody*> CharacterSurroundings::convoy(const NearBody& body) const {
    std::vector<const NearBody*> members{&body}, others;
    for (const NearBody& other : bodies_) {
        if (&other != &body && !other.is_kinematic() &&
            length(other.travel - body.travel) < kConvoySpread * length(body.travel))
            others.push_back(&other);
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Extent extent = members[i]->extent;
        const auto is_beside = [&](const NearBody* other) { return gap_between(extent, other->extent) < def_.radius; };
        std::ranges::copy_if(others, std::back_inserter(members), is_beside);
        std::erase_if(others, is_beside);
    }
    return members;
}

}  // namespace cairn
