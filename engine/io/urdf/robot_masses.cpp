#include "io/urdf/robot_masses.hpp"

#include <algorithm>
#include <cairn/messages.hpp>
#include <cairn/vec3_math.hpp>

namespace cairn {
namespace {

/// A massless link that carries others gets this share of the heaviest. The solver's work grows with the ratio.
constexpr double kCarrierShare = 0.02;
/// One that carries nothing gets this share of its parent.
constexpr double kLeafShare = 1e-3;
/// No real body has a principal moment this far below its largest.
constexpr double kThinnest = 1e-6;

double least(const Vec3& v) {
    return std::min({v.x, v.y, v.z});
}

double greatest(const Vec3& v) {
    return std::max({v.x, v.y, v.z});
}

/// A ball of 2 cm.
Lump small_ball(double mass) {
    return lump_of(Sphere{0.01}).with_mass(mass);
}

Lump solid_of(const LinkGroup& group) {
    std::vector<Lump> solids;
    solids.reserve(group.parts.size());
    for (const RobotPart& part : group.parts) solids.push_back(part.solid);
    return together(solids);
}

/// What the group's own links give. It may have no mass.
Lump own_mass(const LinkGroup& group, Warnings& warnings) {
    const std::string subject = "link " + in_quotes(group.name);
    Lump lump = together(group.inertials);
    if (lump.mass > 0 && least(lump.moments) > kThinnest * greatest(lump.moments)) return lump;
    const Lump solid = solid_of(group);
    if (lump.mass == 0) {
        if (solid.mass == 0 || !group.inertials.empty()) return {};
        warnings.add(subject, "with no <inertial>, its mass is that of its shapes at 1000 kg/m^3");
        return solid;
    }
    if (greatest(lump.moments) > 0 && least(lump.moments) > -kThinnest * greatest(lump.moments)) {
        warnings.add(subject, "it has no inertia about one axis, and is given a little");
        const double floor = kLeafShare * greatest(lump.moments);
        lump.moments = {std::max(lump.moments.x, floor), std::max(lump.moments.y, floor),
                        std::max(lump.moments.z, floor)};
        return lump;
    }
    warnings.add(subject, "its inertia is not positive, so that of its shapes, or of a small ball, is used");
    Lump guess = solid.mass > 0 ? solid.with_mass(lump.mass) : small_ball(lump.mass);
    guess.frame.position = lump.frame.position;
    return guess;
}

/// A share of `model`, at the origin, with that share of its largest moment about the origin.
Lump share_of(const Lump& model, double share) {
    const double moment = greatest(model.moments) + model.mass * dot(model.frame.position, model.frame.position);
    return {share * model.mass, {}, share * moment * Vec3{1, 1, 1}};
}

}  // namespace

std::vector<Lump> masses_of(const std::vector<LinkGroup>& groups, bool is_root_fixed, Warnings& warnings) {
    std::vector<Lump> masses(groups.size());
    for (std::size_t index = is_root_fixed ? 1 : 0; index < groups.size(); ++index)
        masses[index] = own_mass(groups[index], warnings);

    // In the world's frame: the heaviest of the nearest groups with mass that each group carries.
    std::vector<Lump> carried(groups.size());
    for (std::size_t index = groups.size(); index-- > 1;) {
        const Lump load = masses[index].mass > 0 ? masses[index].moved(groups[index].pose) : carried[index];
        if (load.mass > carried[groups[index].parent].mass) carried[groups[index].parent] = load;
    }
    std::vector<bool> is_leaf_share(groups.size());
    for (std::size_t index = is_root_fixed ? 1 : 0; index < groups.size(); ++index) {
        const LinkGroup& group = groups[index];
        if (masses[index].mass > 0) continue;
        warnings.add("link " + in_quotes(group.name), "it moves but has no mass, so it is given a little");
        const Lump& parent = masses[group.parent];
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
