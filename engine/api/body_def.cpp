#include "api/body_def.hpp"

#include "checks/checks.hpp"
#include "world/simulation.hpp"

namespace cairn {
namespace {

unsigned bits_of(const AxisSet& axes, Motion motion) {
    return motion == Motion::Dynamic ? unsigned(axes.x) | unsigned(axes.y) << 1 | unsigned(axes.z) << 2 : 0;
}

void check_fields(const BodyDef& def, const CookedGeometry& shape) {
    if (def.motion != Motion::Static && def.motion != Motion::Kinematic && def.motion != Motion::Dynamic)
        check::refuse("motion", "must be static, kinematic or dynamic");
    const bool is_mesh = shape.collider.kind == ShapeKind::Mesh;
    if (is_mesh && def.motion == Motion::Dynamic)
        check::refuse("shape",
                      "a mesh has no inside, so it can't be dynamic; make the body static or kinematic, or use a hull");
    if (is_mesh && def.sensor)
        check::refuse("shape", "a mesh has no inside, so it can't be a sensor; use a hull or a compound");
    if (!is_mesh && !shape.is_solid() && def.motion != Motion::Static) check::refuse("shape", "a plane must be static");
    check::rotation("rotation", def.rotation);
    check::vector("position", def.position);
    static_cast<void>(checked_velocity({def.velocity, def.angular_velocity}, def.motion));
    check::vector("surface_velocity", def.surface_velocity);
    check::within("linear_damping", def.linear_damping, 0, check::kLargest);
    check::within("angular_damping", def.angular_damping, 0, check::kLargest);
    check::within("gravity_scale", def.gravity_scale, -1e3, 1e3);
    if (def.one_way) check::direction("one_way", *def.one_way);
}

void check_fluid(const BodyDef& def, const CookedGeometry& shape) {
    if (!def.fluid) return;
    if (def.motion == Motion::Dynamic) check::refuse("fluid", "must be on a static or a kinematic body");
    if (shape.collider.kind != ShapeKind::Box) check::refuse("fluid", "needs a shape that is a Box or a Plane");
    if (def.sensor) check::refuse("fluid", "can't be a sensor too; add a second body with the same shape");
    check::within("fluid.density", def.fluid->density, 1e-6, 1e6);
    check::vector("fluid.velocity", def.fluid->velocity, 1e4);
    check::within("fluid.drag", def.fluid->drag, 0, 1e3);
    check::within("fluid.damping", def.fluid->damping, 0, 1e6);
    check::within("fluid.wave_damping", def.fluid->wave_damping, 0, 1e3);
}

/// The mass fields are checked whatever the motion, since a body may be made dynamic later.
void check_mass_fields(const BodyDef& def) {
    if (def.mass) check::mass("mass", *def.mass);
    if (!(def.density > 0 || (def.density == 0 && (def.mass || def.motion != Motion::Dynamic))))
        check::refuse("density", "must be positive, but is " + check::text(def.density));
    if (def.centre) check::vector("centre", *def.centre, 1e6);
    if (!def.inertia) return;
    for (const double moment : {def.inertia->moments.x, def.inertia->moments.y, def.inertia->moments.z})
        check::within("inertia.moments", moment, 1e-24, 1e27);
    check::rotation("inertia.axes", def.inertia->axes);
}

}  // namespace

void check_definition(const BodyDef& def, const CookedGeometry& shape) {
    check_fields(def, shape);
    check_fluid(def, shape);
    check_mass_fields(def);
    mass_data_of(def, shape);
}

MassData mass_data_of(const BodyDef& def, const CookedGeometry& shape) {
    if (def.motion != Motion::Dynamic) return {};
    const double mass = def.mass ? *def.mass : check::mass("density times volume", def.density * shape.volume);
    MassData mass_data{mass, shape.unit_inertia * mass};
    Transform<double> frame = shape.frame;
    if (def.centre) frame.position = vector_cast<double>(*def.centre);
    if (def.inertia) {
        mass_data.inertia = vector_cast<double>(def.inertia->moments);
        frame.rotation = check::rotation("inertia.axes", def.inertia->axes);
    }
    if (to_public(frame.position) != to_public(shape.frame.position) ||
        to_public(frame.rotation) != to_public(shape.frame.rotation)) {
        mass_data.frame = frame;
    }
    return mass_data;
}

PackedSpatial<double> checked_velocity(const Velocity& velocity, Motion motion) {
    const auto checked = [&](const char* field, const Vec3& v) {
        if (motion == Motion::Static && v != Vec3{})
            check::refuse(field, "a static body can't move; make it kinematic");
        return pack(check::vector(field, v));
    };
    return {checked("velocity", velocity.linear), checked("angular_velocity", velocity.angular)};
}

PackedSpatial<double> allowed_velocity(const BodyDef& def, const Spatial<double>& velocity) {
    return {pack(without_axes(velocity.linear, bits_of(def.locked_travel, def.motion))),
            pack(without_axes(velocity.angular, bits_of(def.locked_turn, def.motion)))};
}

Placement<double> placement_of(const BodyRecord& body, const Transform<double>& pose) {
    const BodyDef& def = body.def;
    const int flags = (def.reports.contacts ? kReportsContacts : 0) | (def.reports.hits ? kReportsHits : 0) |
                      (def.reports.sleep ? kReportsSleep : 0) | (def.reports.moves ? kReportsMoves : 0) |
                      (def.can_sleep ? 0 : kStaysAwake) | (def.one_way ? kOneWay : 0);
    const Role role = !def.enabled ? Role::Absent : def.sensor ? Role::Sensor : def.fluid ? Role::Fluid : Role::Solid;
    return {pose.position, body.collider,       def.enabled ? def.motion : Motion::Static,
            role,          std::uint8_t(flags), std::uint8_t(bits_of(def.locked_turn, def.motion)),
            pose.rotation};
}

BodyProperties<double> properties_of(const BodyRecord& body, const Transform<double>& frame) {
    const BodyDef& def = body.def;
    InverseMass<double> inverse_mass{};
    if (body.mass > 0)
        inverse_mass = {{1 / sqrt(body.inertia.x), 1 / sqrt(body.inertia.y), 1 / sqrt(body.inertia.z)}, 1 / body.mass};
    const Fluid fluid = def.fluid.value_or(Fluid{0, {}, 0, 0, 0});
    return {inverse_mass,
            pack(unrotate(frame.rotation, vector_cast<double>(def.surface_velocity))),
            {def.linear_damping, def.angular_damping, def.gravity_scale, 0},
            {body.world, body.local, def.layers, def.mask},
            int(bits_of(def.locked_travel, def.motion)),
            pack(def.one_way ? unrotate(frame.rotation, check::direction("one_way", *def.one_way)) : Vector3<double>{}),
            {vector_cast<double>(fluid.velocity), fluid.density, fluid.drag, fluid.damping, fluid.wave_damping, 0}};
}

int tree_of(const BodyDef& def) {
    if (!def.enabled) return kNoTree;
    return def.motion == Motion::Dynamic || def.sensor ? kDynamicTree : kFixedTree;
}

}  // namespace cairn
