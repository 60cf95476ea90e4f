// Adding, removing and redefining bodies.
#include <algorithm>

#include "api/body_def.hpp"
#include "api/implementation.hpp"

namespace cairn {

void World::Implementation::check_body(const BodyDef& def) const {
    check_definition(def, shapes[slot("shape", def.shape)].data->cooked);
}

int World::Implementation::add_body(const BodyDef& def) {
    const int body = bodies.add({.world = batch ? int(batch->worlds.size()) - 1 : 0});
    bodies.edit(body).local = body - (batch ? batch->worlds.back().first_body : 0);
    define_body(body, def, true);
    return body;
}

void World::Implementation::define_body(int body, const BodyDef& def, bool is_new) {
    const int shape = int(def.shape.index);
    const MassData mass_data = mass_data_of(def, shapes[shape].data->cooked);
    const int collider =
        mass_data.frame ? add_shape({shapes[shape].data->with_frame(*mass_data.frame), shapes[shape].material, 0, true})
                        : shape;
    count_user(shape, 1);
    count_user(collider, 1);

    BodyRecord& record = bodies.edit(body);
    const bool keeps_input = !is_new && record.def.motion == def.motion;
    const bool switches_joints = record.def.enabled != def.enabled && !record.joints.empty();
    simulation->change_tree(is_new ? kNoTree : tree_of(record.def), tree_of(def));
    if (!is_new) {
        count_user(int(record.def.shape.index), -1);
        count_user(record.collider, -1);
    }
    record = {def, collider, mass_data.mass, mass_data.inertia, record.world, record.local, std::move(record.joints)};

    const Transform<double>& frame = collider_of(body).frame;
    const int fields = kPlacementField | kVelocityField | kPropertiesField | (keeps_input ? 0 : kInputField) |
                       (is_new ? kNewBody : 0) | (switches_joints ? kSwitchesJoints : 0);
    simulation->edit(BodyEdit<double>{
        body,
        fields,
        placement_of(record, checked_pose({def.position, def.rotation}) * frame),
        allowed_velocity(def, {vector_cast<double>(def.velocity), vector_cast<double>(def.angular_velocity)}),
        {},
        properties_of(record, frame)});
    for (const int joint : record.joints) {
        if (batch && batch->has_set_drives) fetch_drives(joint, joints.edit(joint));
        send_joint(joint, kRetuned);
    }
}

void World::Implementation::redefine_body(int body, BodyDef def) {
    if (batch && !batch->worlds[bodies[body].world].sleeps) def.can_sleep = false;
    if (def.motion != Motion::Kinematic || bodies[body].def.motion != Motion::Kinematic)
        return define_body(body, def, false);

    // A new velocity replaces the body's target, as set_velocity does, and a new pose cancels it, as teleport does.
    const BodyDef old = definition(body);
    if (def.velocity != old.velocity || def.angular_velocity != old.angular_velocity) {
        simulation->edit(BodyEdit<double>{body, kInputField});
    } else if (def.position != old.position || def.rotation != old.rotation) {
        cancel_target(body);
    }
    const std::optional<Transform<double>> target = target_of(body);
    define_body(body, def, false);
    if (target) set_target(body, *target);
}

void World::Implementation::remove_body(int body) {
    while (!bodies[body].joints.empty()) remove_joint(bodies[body].joints.back());
    const BodyRecord& record = bodies[body];
    const Placement<double> absent{{}, 0, Motion::Static, Role::Absent, 0, 0, Quaternion<double>::identity()};
    simulation->edit(BodyEdit<double>{body, kPlacementField | kVelocityField | kInputField | kNewBody, absent});
    simulation->change_tree(tree_of(record.def), kNoTree);
    count_user(int(record.def.shape.index), -1);
    count_user(record.collider, -1);
    bodies.retire(body);
}

Transform<double> World::Implementation::pose_of(int body) const {
    return simulation->pose(body) * inverse(collider_of(body).frame);
}

BodyDef World::Implementation::definition(int body) const {
    BodyDef def = bodies[body].def;
    const Transform<double> pose = pose_of(body);
    const Spatial<double> velocity = simulation->velocity(body);
    def.position = to_public(pose.position);
    def.rotation = to_public(pose.rotation);
    def.velocity = to_public(velocity.linear);
    def.angular_velocity = to_public(velocity.angular);
    return def;
}

BodyId World::add_body(const BodyDef& def) {
    return add_bodies({&def, 1})[0];
}

std::vector<BodyId> World::add_bodies(std::span<const BodyDef> defs) {
    return edit([&](Implementation& self) {
        if (self.batch) self.batch->require_building("add_body");
        if (self.bodies.size() - self.bodies.free.size() + defs.size() > kMaxBodies)
            check::refuse("body", "a world holds at most " + std::to_string(kMaxBodies));
        std::vector<BodyId> handles(defs.size());
        const auto check = [&](std::size_t i) {
            self.check_body(defs[i]);
            if (!contains(defs[i].shape)) check::refuse("shape", "has been removed");
        };
        check_then_apply("defs", defs.size(), check,
                         [&](std::size_t i) { handles[i] = self.handle<BodyId>(self.add_body(defs[i])); });
        return handles;
    });
}

void World::remove_bodies(std::span<const BodyId> bodies) {
    edit([&](Implementation& self) {
        self.require_no_batch("remove_body");
        std::vector<BodyId> sorted(bodies.begin(), bodies.end());
        std::ranges::sort(sorted);
        const auto twice = std::ranges::adjacent_find(sorted);
        const auto check = [&](std::size_t i) {
            static_cast<void>(self.slot("body", bodies[i]));
            if (twice != sorted.end() && bodies[i] == *twice) check::refuse("body", "is in the list twice");
        };
        check_then_apply("bodies", bodies.size(), check,
                         [&](std::size_t i) { self.remove_body(int(bodies[i].index)); });
        self.drop_unsent();
    });
}

BodyDef World::definition(BodyId body) const {
    return read([&](Implementation& self) { return self.definition(self.slot("body", body)); });
}

void World::redefine(std::span<const BodyId> bodies, std::span<const BodyDef> defs) {
    edit([&](Implementation& self) {
        check_sizes("defs", defs.size(), bodies.size());
        // A body that is made static stops.
        const auto def_of = [&](std::size_t i) {
            BodyDef def = defs[i];
            if (def.motion == Motion::Static && self.bodies[int(bodies[i].index)].def.motion != Motion::Static)
                def.velocity = def.angular_velocity = {};
            return def;
        };
        const auto check = [&](std::size_t i) {
            const bool keeps_shape = self.bodies[self.slot("body", bodies[i])].def.shape == defs[i].shape;
            self.check_body(def_of(i));
            if (!keeps_shape && !contains(defs[i].shape)) check::refuse("shape", "has been removed");
        };
        // Each shape gets an extra user until the whole list is applied. A body may be listed twice, and its first
        // entry could otherwise free a removed shape that its second still names.
        check_then_apply("defs", defs.size(), check,
                         [&](std::size_t i) { self.count_user(int(defs[i].shape.index), 1); });
        for (std::size_t i = 0; i < defs.size(); ++i) self.redefine_body(int(bodies[i].index), def_of(i));
        for (const BodyDef& def : defs) self.count_user(int(def.shape.index), -1);
    });
}

void World::set_enabled(std::span<const BodyId> bodies, bool enabled) {
    edit([&](Implementation& self) {
        const auto check = [&](std::size_t i) { return self.slot("body", bodies[i]); };
        check_then_apply("bodies", bodies.size(), check, [&](std::size_t i) {
            const int body = check(i);
            if (self.bodies[body].def.enabled == enabled) return;
            BodyDef def = self.definition(body);
            def.enabled = enabled;
            self.redefine_body(body, def);
        });
    });
}

bool World::may_collide(BodyId a, BodyId b) const {
    return read([&](Implementation& self) {
        const BodyRecord& first = self.bodies[self.slot("a", a)];
        const int other = self.slot("b", b);
        const BodyRecord& second = self.bodies[other];
        const auto keeps_apart = [&](int joint) {
            const JointHeader& header = self.joints[joint].header;
            return !header.bodies_collide && (header.a == other || header.b == other);
        };
        return a != b && first.def.enabled && second.def.enabled && first.world == second.world &&
               (first.def.layers & second.def.mask) != 0 && (second.def.layers & first.def.mask) != 0 &&
               std::ranges::none_of(first.joints, keeps_apart);
    });
}

}  // namespace cairn
