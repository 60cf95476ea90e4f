#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

static_assert(CAIRN_MAX_WHEELS == kMaxWheels && CAIRN_MAX_GEARS == kMaxGears);

cairn_result cairn_tyre_init(cairn_tyre* tyre, size_t size) {
    return init<Tyre>(tyre, size);
}

cairn_result cairn_wheel_init(cairn_wheel* wheel, size_t size) {
    return init<Wheel>(wheel, size);
}

cairn_result cairn_drivetrain_init(cairn_drivetrain* drivetrain, size_t size) {
    return init<Drivetrain>(drivetrain, size);
}

cairn_result cairn_vehicle_joint_init(cairn_vehicle_joint* def, size_t size) {
    return init<VehicleJoint>(def, size);
}

cairn_result cairn_world_add_vehicle_joint(cairn_world* world, const cairn_vehicle_joint* def,
                                           const cairn_joint_options* options, cairn_joint_id* joint) {
    return give("joint", joint, [&] {
        return of(world).add_joint(read<VehicleJoint>("def", def), read_or_default<JointOptions>("options", options));
    });
}

cairn_result cairn_world_set_controls(cairn_world* world, cairn_joint_id vehicle, cairn_vehicle_controls controls) {
    return guarded([&] { of(world).set_controls(id(vehicle), read<VehicleControls>("controls", controls)); });
}

cairn_result cairn_world_set_controls_many(cairn_world* world, const cairn_joint_id* vehicles,
                                           const cairn_vehicle_controls* controls, size_t count) {
    return guarded([&] {
        of(world).set_controls(read_list<JointId>("vehicles", vehicles, count),
                               read_list<VehicleControls>("controls", controls, count));
    });
}

cairn_result cairn_world_vehicle_state(const cairn_world* world, cairn_joint_id vehicle, cairn_vehicle_state* state) {
    return give("state", state, [&] { return of(world).vehicle_state(id(vehicle)); });
}

cairn_result cairn_world_vehicle_states(const cairn_world* world, const cairn_joint_id* vehicles, size_t count,
                                        cairn_vehicle_state* states) {
    return give_each("states", states, count,
                     [&] { return of(world).vehicle_states(read_list<JointId>("vehicles", vehicles, count)); });
}
