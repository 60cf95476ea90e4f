#include "world/body_def.hpp"

#include "checks/checks.hpp"

namespace cairn {
namespace {

constexpr double kMostFriction = 1e3;

Vector3<double> checked_velocity(const char* field, const Vec3& velocity, Motion motion) {
    if (motion == Motion::Static && velocity != Vec3{})
        check::refuse(field, "a static body can't move; make it kinematic");
    return check::vector(field, velocity);
}

}  // namespace

ShapeMeasures::ShapeMeasures(const CookedGeometry& geometry)
    : frame(geometry.frame),
      unit_inertia(geometry.unit_inertia),
      volume(geometry.volume),
      outer_radius(geometry.collider.outer_radius),
      is_mesh(geometry.collider.kind == ShapeKind::Mesh) {}

void check_material(const Material& material) {
    check::within("friction", material.friction, 0, kMostFriction);
    check::within("restitution", material.restitution, 0, 1);
    check::within("rolling_resistance", material.rolling_resistance, 0, kMostFriction);
}

double mass_of(const BodyDef& def, const ShapeMeasures& shape) {
    if (def.motion == Motion::Static || def.motion == Motion::Kinematic) return 0;
    if (def.motion != Motion::Dynamic) check::refuse("motion", "must be static, kinematic or dynamic");
    if (shape.is_mesh)
        check::refuse("shape",
                      "a mesh has no inside, so it can't be dynamic; make the body static or kinematic, or use a hull");
    if (def.mass) return check::mass("mass", *def.mass);
    if (!(def.density > 0)) check::refuse("density", "must be positive, but is " + check::text(def.density));
    return check::mass("density times volume", def.density * shape.volume);
}

NewBody<double> make_body(const BodyDef& def, const ShapeMeasures& shape, int index) {
    const Transform<double> pose =
        Transform<double>{check::rotation("rotation", def.rotation), check::vector("position", def.position)} *
        shape.frame;
    Vector4<double> inverse_mass{};
    if (const double mass = mass_of(def, shape); mass > 0) {
        const Vector3<double> inertia = shape.unit_inertia * mass;
        inverse_mass = {1 / sqrt(inertia.x), 1 / sqrt(inertia.y), 1 / sqrt(inertia.z), 1 / mass};
    }
    return {.placement = {pose.position, int(def.shape.index), def.motion, pose.rotation},
            .velocity = {pack(checked_velocity("velocity", def.velocity, def.motion)),
                         pack(checked_velocity("angular_velocity", def.angular_velocity, def.motion))},
            .inverse_mass = inverse_mass,
            .surface_velocity =
                pack(unrotate(shape.frame.rotation, check::vector("surface_velocity", def.surface_velocity))),
            .damping = {check::within("linear_damping", def.linear_damping, 0, check::kLargest),
                        check::within("angular_damping", def.angular_damping, 0, check::kLargest)},
            .identity = {0, index}};
}

}  // namespace cairn
