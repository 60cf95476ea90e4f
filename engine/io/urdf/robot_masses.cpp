#include "io/urdf/robot_masses.hpp"

#include <algorithm>
#include <cairn/messages.hpp>
#include <cairn/vec3_math.hpp>
#include <cmath>
#include <numbers>

namespace cairn {
namespace {

/// A massless link with massive descendants gets this fraction of the heaviest's mass. A smaller one would raise the
/// mass ratio, and with it the solver's work.
constexpr double kCarrierShare = 0.02;
/// A massless link with no massive descendants gets this fraction of its parent's mass.
constexpr double kLeafShare = 1e-3;
/// A principal moment below this fraction of the largest counts as zero. No real body is so thin.
constexpr double kThinnest = 1e-6;
/// No link is denser, in kg/m³. It is over four times the density of osmium, which leaves room for rough figures.
constexpr double kDensest = 1e5;
/// A flat plate's largest moment is the sum of the other two. Rounding may put it above that by this fraction.
constexpr double kRounding = 1e-6;

double least(const Vec3& v) {
    return std::min({v.x, v.y, v.z});
}

double greatest(const Vec3& v) {
    return std::max({v.x, v.y, v.z});
}

Vec3 at_least(const Vec3& v, double floor) {
    return {std::max(v.x, floor), std::max(v.y, floor), std::max(v.z, floor)};
}

/// A floor under the principal moments of a body that is no denser than kDensest.
///
/// No body's largest moment is below that of the densest ball of its mass, I_ball. A long body may have less about its
/// axis. Of all bodies with one volume, ellipsoids have the least product of second moments, and so
///   I_least² · I_largest ≥ I_ball³ / 2
double least_possible_moment(const MassPart& part) {
    const double radius = std::cbrt(3 * part.mass / (4 * std::numbers::pi * kDensest));
    const double ball = 0.4 * part.mass * radius * radius;
    const double largest = greatest(part.moments);
    return largest < ball ? ball : ball * std::sqrt(ball / (2 * largest));
}

/// The moments of a part, raised to what a real body could have, with a warning for each repair. One must be positive.
/// They are raised no further, so that a point mass on an arm still swings as one.
Vec3 physical_moments(const MassPart& part, const std::string& subject, Warnings& warnings) {
    Vec3 moments = part.moments;
    if (least(moments) <= kThinnest * greatest(moments)) {
        warnings.add(subject, "it has no inertia about one axis, and is given a little");
        moments = at_least(moments, kLeafShare * greatest(moments));
    }
    if (const double floor = least_possible_moment(part); least(moments) < floor) {
        warnings.add(subject, "its inertia is too small for its mass at any real density, so it is raised");
        moments = at_least(moments, floor);
    }
    // The largest is kept, since a model that moves in a plane often gives only the moment that it needs.
    const double largest = greatest(moments);
    const double others = moments.x + moments.y + moments.z - largest;
    if (largest <= (1 + kRounding) * others) return moments;
    warnings.add(subject, "its moments of inertia break the triangle inequality, so the two smaller are raised");
    const Vec3 raised = moments * (largest / others);
    return {std::min(raised.x, largest), std::min(raised.y, largest), std::min(raised.z, largest)};
}

/// A ball that is 2 cm across.
MassPart small_ball(double mass) {
    return mass_of_solid(Sphere{0.01}).with_mass(mass);
}

MassPart solid_of(const LinkGroup& group) {
    std::vector<MassPart> solids;
    solids.reserve(group.parts.size());
    for (const RobotPart& part : group.parts) solids.push_back(part.solid);
    return combined(solids);
}

/// The group's mass from its <inertial> elements, or from its shapes if it has none. An inertia that can't be simulated
/// is repaired, with a warning. The mass may be 0.
MassPart own_mass(const LinkGroup& group, Warnings& warnings) {
    const std::string subject = "link " + in_quotes(group.name);
    MassPart mass_part = combined(group.inertials);
    const double largest = greatest(mass_part.moments);
    if (mass_part.mass > 0 && largest > 0 && least(mass_part.moments) > -kThinnest * largest) {
        mass_part.moments = physical_moments(mass_part, subject, warnings);
        return mass_part;
    }
    const MassPart solid = solid_of(group);
    if (mass_part.mass == 0) {
        if (solid.mass == 0 || !group.inertials.empty()) return {};
        warnings.add(subject, "with no <inertial>, its mass is that of its shapes at 1000 kg/m^3");
        return solid;
    }
    warnings.add(subject, "its inertia is not positive, so that of its shapes, or of a small ball, is used");
    MassPart guess = solid.mass > 0 ? solid.with_mass(mass_part.mass) : small_ball(mass_part.mass);
    guess.frame.position = mass_part.frame.position;
    return guess;
}

/// A made-up mass at the origin, with the same inertia about every axis. It has `share` of the model's mass, and
/// `share` of a bound on the model's largest moment about the origin.
MassPart share_of(const MassPart& model, double share) {
    const double moment = greatest(model.moments) + model.mass * dot(model.frame.position, model.frame.position);
    return {share * model.mass, {}, share * moment * Vec3{1, 1, 1}};
}

}  // namespace

std::vector<MassPart> masses_of(const std::vector<LinkGroup>& groups, bool is_root_fixed, Warnings& warnings) {
    std::vector<MassPart> masses(groups.size());
    for (std::size_t index = is_root_fixed ? 1 : 0; index < groups.size(); ++index)
        masses[index] = own_mass(groups[index], warnings);

    // For each group, the heaviest of its nearest descendants that have mass, in the world's frame.
    std::vector<MassPart> carried(groups.size());
    for (std::size_t index = groups.size(); index-- > 1;) {
        const MassPart load = masses[index].mass > 0 ? masses[index].moved(groups[index].pose) : carried[index];
        if (load.mass > carried[groups[index].parent].mass) carried[groups[index].parent] = load;
    }
    std::vector<bool> is_leaf_share(groups.size());
    for (std::size_t index = is_root_fixed ? 1 : 0; index < groups.size(); ++index) {
        const LinkGroup& group = groups[index];
        if (masses[index].mass > 0) continue;
        warnings.add("link " + in_quotes(group.name), "it moves but has no mass, so it is given a little");
        const MassPart& parent = masses[group.parent];
        if (carried[index].mass > 0) {
            masses[index] = share_of(carried[index].moved(inverse(group.pose)), kCarrierShare);
        } else {
            masses[index] = parent.mass > 0 ? share_of(parent, is_leaf_share[group.parent] ? 1 : kLeafShare)
                                            : small_ball(kLeafShare);
            is_leaf_share[index] = true;
        }
    }
    return masses;
}

}  // namespace cairn
