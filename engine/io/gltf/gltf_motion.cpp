// In KHR_physics_rigid_bodies, a mass or a moment of inertia of 0 stands for infinity.
#include "io/gltf/gltf_motion.hpp"

#include "io/gltf/gltf_file.hpp"

namespace cairn {
namespace {

/// Stands in for an infinite moment, as a multiple of the largest finite one.
constexpr double kHugeRatio = 1e6;

Vec3 vector_in(JsonValue motion, std::string_view key) {
    const std::optional<JsonValue> value = motion.find(key);
    return value ? value->vector() : Vec3{};
}

bool never_turns(JsonValue motion) {
    return motion.find("inertiaDiagonal") && vector_in(motion, "inertiaDiagonal") == Vec3{};
}

void read_inertia(JsonValue motion, bool is_mirrored, MassPart& mass_part) {
    const Vec3 given = vector_in(motion, "inertiaDiagonal");
    if (given == Vec3{}) return;
    const double huge = kHugeRatio * std::max({given.x, given.y, given.z});
    mass_part.moments = {given.x == 0 ? huge : given.x, given.y == 0 ? huge : given.y, given.z == 0 ? huge : given.z};
    const std::optional<JsonValue> axes = motion.find("inertiaOrientation");
    const Quat q = axes ? rotation_in(*axes) : Quat{};
    mass_part.frame.rotation = is_mirrored ? Quat{q.x, -q.y, -q.z, q.w} : q;
}

}  // namespace

Motion motion_kind(JsonValue motion) {
    const bool is_immovable = motion.number_or("mass", 1) == 0 && never_turns(motion);
    return motion.is_true("isKinematic") || is_immovable ? Motion::Kinematic : Motion::Dynamic;
}

MassPart read_motion(JsonValue motion, const AffineParts& node, const MassPart& solid, BodyDef& body,
                     const std::string& subject, Warnings& warnings) {
    expect_only(motion,
                {"isKinematic", "mass", "centerOfMass", "inertiaDiagonal", "inertiaOrientation", "linearVelocity",
                 "angularVelocity", "gravityFactor"},
                warnings);
    const bool is_mirrored = node.scale.x < 0;
    const Affine axes = affine_of(node.pose, {is_mirrored ? -1.0 : 1.0, 1, 1});
    body.velocity = axes.direction(vector_in(motion, "linearVelocity"));
    body.angular_velocity = axes.direction(vector_in(motion, "angularVelocity"));
    MassPart mass_part = solid;
    if (const auto centre = motion.find("centerOfMass"))
        mass_part.frame.position = affine_of({}, node.scale).point(centre->vector());
    if (body.motion == Motion::Kinematic) {
        if (length(cross(mass_part.frame.position - solid.frame.position, vector_in(motion, "angularVelocity"))) >
            1e-6) {
            warnings.add(subject, "a kinematic body turns about the centre of its shape, not its centerOfMass");
        }
        return {};
    }

    body.gravity_scale = motion.number_or("gravityFactor", 1);
    const double mass = motion.number_or("mass", solid.mass);
    if (mass < 0) motion.at("mass").fail("must not be negative");
    if (mass > 0) mass_part = mass_part.with_mass(mass);
    read_inertia(motion, is_mirrored, mass_part);
    if (mass > 0 && motion.find("mass")) body.mass = mass;
    if (motion.find("centerOfMass")) body.centre = mass_part.frame.position;
    if (vector_in(motion, "inertiaDiagonal") != Vec3{})
        body.inertia = Inertia{mass_part.moments, mass_part.frame.rotation};
    if (mass == 0) body.locked_travel = {true, true, true};
    if (never_turns(motion)) body.locked_turn = {true, true, true};
    if ((mass == 0 && body.velocity != Vec3{}) || (never_turns(motion) && body.angular_velocity != Vec3{})) {
        warnings.add(subject, "an infinite mass or inertia locks the body, so that part of its velocity is left out");
    }
    return mass_part;
}

}  // namespace cairn
