#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

cairn_result cairn_body_def_init(cairn_body_def* def, size_t size) {
    return init<BodyDef>(def, size);
}

cairn_result cairn_push_init(cairn_push* push, size_t size) {
    return init<Push>(push, size);
}

cairn_result cairn_world_add_body(cairn_world* world, const cairn_body_def* def, cairn_body_id* body) {
    return give("body", body, [&] { return of(world).add_body(read<BodyDef>("def", def)); });
}

cairn_result cairn_world_add_bodies(cairn_world* world, const cairn_body_def* defs, size_t count,
                                    cairn_body_id* bodies) {
    return give_each("bodies", bodies, count,
                     [&] { return of(world).add_bodies(read_list<BodyDef>("defs", defs, count)); });
}

cairn_result cairn_world_remove_body(cairn_world* world, cairn_body_id body) {
    return guarded([&] { of(world).remove_body(id(body)); });
}

cairn_result cairn_world_remove_bodies(cairn_world* world, const cairn_body_id* bodies, size_t count) {
    return guarded([&] { of(world).remove_bodies(read_list<BodyId>("bodies", bodies, count)); });
}

bool cairn_world_contains_body(const cairn_world* world, cairn_body_id body) {
    return world != nullptr && world->world.contains(id(body));
}

cairn_result cairn_world_definition(const cairn_world* world, cairn_body_id body, cairn_body_def* def) {
    return give("def", def, [&] { return of(world).definition(id(body)); });
}

cairn_result cairn_world_redefine(cairn_world* world, cairn_body_id body, const cairn_body_def* def) {
    return guarded([&] { of(world).redefine(id(body), read<BodyDef>("def", def)); });
}

cairn_result cairn_world_redefine_many(cairn_world* world, const cairn_body_id* bodies, const cairn_body_def* defs,
                                       size_t count) {
    return guarded([&] {
        of(world).redefine(read_list<BodyId>("bodies", bodies, count), read_list<BodyDef>("defs", defs, count));
    });
}

cairn_result cairn_world_set_enabled(cairn_world* world, cairn_body_id body, bool enabled) {
    return guarded([&] { of(world).set_enabled(id(body), enabled); });
}

cairn_result cairn_world_set_enabled_many(cairn_world* world, const cairn_body_id* bodies, size_t count, bool enabled) {
    return guarded([&] { of(world).set_enabled(read_list<BodyId>("bodies", bodies, count), enabled); });
}

cairn_result cairn_world_teleport(cairn_world* world, cairn_body_id body, cairn_pose pose) {
    return guarded([&] { of(world).teleport(id(body), read<Pose>("pose", pose)); });
}

cairn_result cairn_world_teleport_many(cairn_world* world, const cairn_body_id* bodies, const cairn_pose* poses,
                                       size_t count) {
    return guarded([&] {
        of(world).teleport(read_list<BodyId>("bodies", bodies, count), read_list<Pose>("poses", poses, count));
    });
}

cairn_result cairn_world_set_velocity(cairn_world* world, cairn_body_id body, cairn_velocity velocity) {
    return guarded([&] { of(world).set_velocity(id(body), read<Velocity>("velocity", velocity)); });
}

cairn_result cairn_world_set_velocity_many(cairn_world* world, const cairn_body_id* bodies,
                                           const cairn_velocity* velocities, size_t count) {
    return guarded([&] {
        of(world).set_velocity(read_list<BodyId>("bodies", bodies, count),
                               read_list<Velocity>("velocities", velocities, count));
    });
}

cairn_result cairn_world_move_kinematic(cairn_world* world, cairn_body_id body, cairn_pose target) {
    return guarded([&] { of(world).move_kinematic(id(body), read<Pose>("target", target)); });
}

cairn_result cairn_world_move_kinematic_many(cairn_world* world, const cairn_body_id* bodies, const cairn_pose* targets,
                                             size_t count) {
    return guarded([&] {
        of(world).move_kinematic(read_list<BodyId>("bodies", bodies, count),
                                 read_list<Pose>("targets", targets, count));
    });
}

cairn_result cairn_world_target(const cairn_world* world, cairn_body_id body, cairn_pose* target, bool* found) {
    return give_if_found("target", target, found, [&] { return of(world).target(id(body)); });
}

cairn_result cairn_world_wake(cairn_world* world, cairn_body_id body) {
    return guarded([&] { of(world).wake(id(body)); });
}

cairn_result cairn_world_wake_many(cairn_world* world, const cairn_body_id* bodies, size_t count) {
    return guarded([&] { of(world).wake(read_list<BodyId>("bodies", bodies, count)); });
}

cairn_result cairn_world_apply_force(cairn_world* world, const cairn_push* push) {
    return guarded([&] { of(world).apply_force(read<Push>("push", push)); });
}

cairn_result cairn_world_apply_force_many(cairn_world* world, const cairn_push* pushes, size_t count) {
    return guarded([&] { of(world).apply_force(read_list<Push>("pushes", pushes, count)); });
}

cairn_result cairn_world_apply_impulse(cairn_world* world, const cairn_push* push) {
    return guarded([&] { of(world).apply_impulse(read<Push>("push", push)); });
}

cairn_result cairn_world_apply_impulse_many(cairn_world* world, const cairn_push* pushes, size_t count) {
    return guarded([&] { of(world).apply_impulse(read_list<Push>("pushes", pushes, count)); });
}

cairn_result cairn_world_state(const cairn_world* world, cairn_body_id body, cairn_body_state* state) {
    return give("state", state, [&] { return of(world).state(id(body)); });
}

cairn_result cairn_world_states(const cairn_world* world, const cairn_body_id* bodies, size_t count,
                                cairn_body_state* states) {
    return give_each("states", states, count,
                     [&] { return of(world).states(read_list<BodyId>("bodies", bodies, count)); });
}

cairn_result cairn_world_position(const cairn_world* world, cairn_body_id body, cairn_vec3* position) {
    return give("position", position, [&] { return of(world).position(id(body)); });
}

cairn_result cairn_world_pose(const cairn_world* world, cairn_body_id body, cairn_pose* pose) {
    return give("pose", pose, [&] { return of(world).pose(id(body)); });
}

cairn_result cairn_world_velocity_at(const cairn_world* world, cairn_body_id body, cairn_vec3 point,
                                     cairn_vec3* velocity) {
    return give("velocity", velocity, [&] { return of(world).velocity_at(id(body), read<Vec3>("point", point)); });
}

cairn_result cairn_world_mass_properties(const cairn_world* world, cairn_body_id body,
                                         cairn_mass_properties* properties) {
    return give("properties", properties, [&] { return of(world).mass_properties(id(body)); });
}

cairn_result cairn_world_extent(const cairn_world* world, cairn_body_id body, cairn_extent* extent) {
    return give("extent", extent, [&] { return of(world).extent(id(body)); });
}

cairn_result cairn_world_activity(const cairn_world* world, cairn_body_id body, cairn_body_activity* activity) {
    return give("activity", activity, [&] { return of(world).activity(id(body)); });
}

cairn_result cairn_world_user_data(const cairn_world* world, cairn_body_id body, uint64_t* user_data) {
    return give("user_data", user_data, [&] { return of(world).user_data(id(body)); });
}

cairn_result cairn_world_may_collide(const cairn_world* world, cairn_body_id a, cairn_body_id b, bool* may) {
    return give("may", may, [&] { return of(world).may_collide(id(a), id(b)); });
}

cairn_result cairn_world_bodies(const cairn_world* world, cairn_body_id* bodies, size_t capacity, size_t* count) {
    return give_list("bodies", bodies, capacity, count, [&] { return of(world).bodies(); });
}

cairn_result cairn_world_body_at(const cairn_world* world, size_t index, cairn_body_id* body) {
    return give("body", body, [&] { return of(world).body_at(index); });
}
