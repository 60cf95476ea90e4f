// cairn._core.World. cairn/_world.py adds the calls that take keywords or arrays.
#include "shared_world.hpp"

namespace cairn::python {
namespace {

using namespace nb::literals;
using WorldClass = nb::class_<SharedWorld>;
using Bodies = const std::vector<BodyId>&;
using OptionalFilter = const std::optional<Filter>&;

void bind_shapes(WorldClass& world) {
    world
        .def("add_shape", locked(+[](World& self, const Geometry& geometry, const std::optional<Material>& material) {
                 return self.add_shape(geometry, material.value_or(Material{}));
             }),
             "geometry"_a, "material"_a = nb::none(), "Any number of bodies can share a shape.")
        .def("share_shape", locked(nb::overload_cast<ShapeId, const Material&>(&World::add_shape)), "original"_a,
             "material"_a, "A shape that has the geometry of `original`, with another material.")
        .def("remove_shape", locked(&World::remove_shape), "shape"_a, "Its memory is released once no body has it.")
        .def("set_heights", locked(&World::set_heights), "shape"_a, "patch"_a, "Changes part of a HeightField.")
        .def("geometry", locked(&World::geometry), "shape"_a)
        .def("material", locked(&World::material), "shape"_a);
}

void bind_bodies(WorldClass& world) {
    world
        .def("add_bodies", locked(+[](World& self, const std::vector<BodyDef>& defs) { return self.add_bodies(defs); }),
             "defs"_a, "Adds all of them or none.")
        .def("_add_body", locked(&World::add_body), "definition"_a)
        .def("remove_body", locked(&World::remove_body), "body"_a, "Its joints go with it.")
        .def("remove_bodies", locked(+[](World& self, Bodies bodies) { self.remove_bodies(bodies); }), "bodies"_a)
        .def("definition", locked(&World::definition), "body"_a, "With the pose and the velocity that it has now.")
        .def("redefine", locked(nb::overload_cast<BodyId, const BodyDef&>(&World::redefine)), "body"_a, "definition"_a,
             "Changes anything about a body: edit its definition() and hand that back.")
        .def("_set_enabled",
             locked(+[](World& self, Bodies bodies, bool enabled) { self.set_enabled(bodies, enabled); }), "bodies"_a,
             "enabled"_a)
        .def("teleport", locked(nb::overload_cast<BodyId, const Pose&>(&World::teleport)), "body"_a, "pose"_a,
             "Touches nothing on the way, and keeps the velocity.")
        .def("set_velocity", locked(nb::overload_cast<BodyId, const Velocity&>(&World::set_velocity)), "body"_a,
             "velocity"_a)
        .def("move_kinematic", locked(nb::overload_cast<BodyId, const Pose&>(&World::move_kinematic)), "body"_a,
             "target"_a, "The body goes to the target in the next step, pushing what it meets, and then stops.")
        .def("target", locked(&World::target), "body"_a, "Where move_kinematic has told it to go, if anywhere.")
        .def("wake", locked(nb::overload_cast<BodyId>(&World::wake)), "body"_a)
        .def("_apply_force", locked(nb::overload_cast<const Push&>(&World::apply_force)), "push"_a)
        .def("_apply_impulse", locked(nb::overload_cast<const Push&>(&World::apply_impulse)), "push"_a)
        .def("state", locked(&World::state), "body"_a)
        .def("states", locked(+[](const World& self, Bodies bodies) { return self.states(bodies); }), "bodies"_a)
        .def("position", locked(&World::position), "body"_a, "Of its shape's frame.")
        .def("rotation", locked(&World::rotation), "body"_a)
        .def("pose", locked(&World::pose), "body"_a)
        .def("velocity", locked(&World::velocity), "body"_a, "Of its centre of mass.")
        .def("angular_velocity", locked(&World::angular_velocity), "body"_a)
        .def("velocity_at", locked(&World::velocity_at), "body"_a, "point"_a)
        .def("mass_properties", locked(&World::mass_properties), "body"_a)
        .def("extent", locked(&World::extent), "body"_a)
        .def("activity", locked(&World::activity), "body"_a)
        .def("user_data", locked(&World::user_data), "body"_a)
        .def("may_collide", locked(&World::may_collide), "a"_a, "b"_a)
        .def("bodies", locked(&World::bodies), "All of them, in order of index.")
        .def("body_at", locked(+[](const World& self, std::size_t index) {
                 const BodyId body = self.body_at(index);
                 return body ? std::optional(body) : std::nullopt;
             }),
             "index"_a);
}

void bind_joints(WorldClass& world) {
    const auto axis = "axis"_a = "main";
    world.def("_add_joint", locked(&World::add_joint), "joint"_a, "options"_a)
        .def("remove_joint", locked(&World::remove_joint), "joint"_a)
        .def("set_limits", locked(&World::set_limits), "joint"_a, "limits"_a.none(), axis)
        .def("set_motor", locked(&World::set_motor), "joint"_a, "motor"_a.none(), axis)
        .def("set_spring", locked(&World::set_spring), "joint"_a, "spring"_a.none(), axis)
        .def("set_joint_armature", locked(&World::set_joint_armature), "joint"_a, "armature"_a, axis)
        .def("set_joint_friction", locked(&World::set_joint_friction), "joint"_a, "friction"_a, axis)
        .def("set_joint_damping", locked(&World::set_joint_damping), "joint"_a, "damping"_a, axis)
        .def("set_joint_max_speed", locked(&World::set_joint_max_speed), "joint"_a, "max_speed"_a, axis)
        .def("set_joint_force", locked(&World::set_joint_force), "joint"_a, "force"_a, axis,
             "It holds until it is set again.")
        .def("set_drive", locked(&World::set_drive), "joint"_a, "drive"_a.none(),
             "Of a ball joint or a hinge. It takes the place of any motor or spring on the main axis.")
        .def("drive", locked(&World::drive), "joint"_a)
        .def("set_rows", locked(+[](World& self, JointId joint, const std::vector<CustomRow>& rows) {
                 self.set_rows(joint, rows);
             }),
             "custom_joint"_a, "rows"_a)
        .def("freedom", locked(&World::freedom), "joint"_a, axis, "What was last set, or None if the axis is locked.")
        .def("joint_state", locked(&World::joint_state), "joint"_a, axis)
        .def("row_forces", locked(&World::row_forces), "custom_joint"_a)
        .def("joints", locked(&World::joints), "All of them, in order of index.");
}

void bind_vehicles(WorldClass& world) {
    world
        .def("_set_controls", locked(nb::overload_cast<JointId, const VehicleControls&>(&World::set_controls)),
             "vehicle"_a, "controls"_a)
        .def("vehicle_state", locked(&World::vehicle_state), "vehicle"_a)
        .def("vehicle_states", locked(+[](const World& self, const std::vector<JointId>& vehicles) {
                 return self.vehicle_states(vehicles);
             }),
             "vehicles"_a, "Each call goes to the device once.");
}

void bind_queries(WorldClass& world) {
    const auto filter = "filter"_a = nb::none();
    world
        .def("cast_ray", locked(+[](const World& self, const Ray& ray, OptionalFilter given) {
                 return self.cast_ray(ray, given.value_or(Filter{}));
             }),
             "ray"_a, filter, "The closest hit.")
        .def("cast_ray_any", locked(+[](const World& self, const Ray& ray, OptionalFilter given) {
                 return self.cast_ray_any(ray, given.value_or(Filter{}));
             }),
             "ray"_a, filter)
        .def("cast_ray_all", locked(+[](const World& self, const Ray& ray, OptionalFilter given) {
                 return self.cast_ray_all(ray, given.value_or(Filter{}));
             }),
             "ray"_a, filter, "A hit for each part that the ray meets, nearest first.")
        .def("cast_shape", locked(+[](const World& self, const ShapeCast& cast, OptionalFilter given) {
                 return self.cast_shape(cast, given.value_or(Filter{}));
             }),
             "cast"_a, filter, "The first touch.")
        .def("overlap",
             locked(+[](const World& self, ShapeId shape, const Pose& pose, OptionalFilter given, double margin) {
                 return self.overlap(shape, pose, given.value_or(Filter{}), margin);
             }),
             "shape"_a, "pose"_a, filter, "margin"_a = 0.0, "A hit for each part within `margin` of a convex shape.")
        .def("closest_point", locked(+[](const World& self, const Vec3& point, double reach, OptionalFilter given) {
                 return self.closest_point(point, reach, given.value_or(Filter{}));
             }),
             "point"_a, "max_distance"_a, filter)
        .def("closest_points", locked(+[](const World& self, const Vec3& point, double reach, OptionalFilter given) {
                 return self.closest_points(point, reach, given.value_or(Filter{}));
             }),
             "point"_a, "max_distance"_a, filter, "One for each body in reach.")
        .def("explode", locked(+[](World& self, const Explosion& explosion, OptionalFilter given) {
                 return self.explode(explosion, given.value_or(Filter{}));
             }),
             "explosion"_a, filter, "Gives each dynamic body in reach one impulse, and returns those.")
        .def("events", locked(&World::events), "Those of the last step.")
        .def("contacts", locked(+[](const World& self, std::optional<BodyId> body) {
                 return self.contacts(body.value_or(BodyId{}));
             }),
             "body"_a = nb::none(), "Those of the last step: of one body, or of all.");
}

bool contains(const World& world, const nb::object& handle) {
    const auto holds = [&]<class Id>(Id /*kind*/) {
        return nb::isinstance(handle, class_of<Id>().type) && world.contains(Convert<Id>::read(handle, {}));
    };
    return holds(ShapeId{}) || holds(BodyId{}) || holds(JointId{});
}

void step(World& world, double time_step, int steps) {
    if (steps < 0) throw Error(Error::Kind::BadInput, "steps: must be at least 0, but is " + std::to_string(steps));
    repeat_without_gil(steps, [&] { world.step(time_step); });
}

void bind_steps_and_state(WorldClass& world) {
    world.def("_step", locked(&step), "time_step"_a, "steps"_a)
        .def("start_step", locked(&World::start_step), "time_step"_a,
             "Returns at once. Any later call on the world first waits for the step.")
        .def("wait", locked(+[](World& self) { repeat_without_gil(1, [&] { self.wait(); }); }),
             "Waits for the step, and for all that is queued on stream().")
        .def("contains", locked(&contains), "handle"_a.none())
        .def("save", locked(+[](const World& self) { return bytes_of(self.save()); }),
             "The whole state. Going on from it gives the same bits.")
        .def("restore", locked(+[](World& self, const nb::bytes& bytes) { self.restore(span_of(bytes)); }),
             "snapshot"_a,
             "Into any world of the same precision, on any device. The handles of the world that was saved then work "
             "here.")
        .def("hash", locked(&World::hash), "The same calls give the same hash on every device.")
        .def("settings", locked(&World::settings))
        .def("set_settings", locked(&World::set_settings), "settings"_a)
        .def("set_memory_limit", locked(&World::set_memory_limit), "bytes"_a)
        .def("statistics", locked(&World::statistics))
        .def("device", locked(&World::device), "'cpu' or 'cuda', never 'auto'.")
        .def("gpu", locked(&World::gpu), "CUDA's number for the GPU that it steps on, or -1 on the CPU.")
        .def("precision", locked(&World::precision))
        .def("in_batch", locked(&World::in_batch))
        .def("stream", locked(+[](const World& self) { return reinterpret_cast<std::uintptr_t>(self.stream()); }),
             "The address of the CUDA stream on which the world works, or 0 on the CPU.");
}

}  // namespace

void bind_world(nb::module_& module) {
    WorldClass world(module, "World");
    world.def(nb::init<const WorldDef&>(), nb::kw_only(), "definition"_a)
        .def(nb::init<const SharedWorld&>(), nb::kw_only(), "shared_with"_a);
    bind_shapes(world);
    bind_bodies(world);
    bind_joints(world);
    bind_vehicles(world);
    bind_queries(world);
    bind_steps_and_state(world);
}

}  // namespace cairn::python
