// Driving vehicles, and reading them.
#include <cairn/vec3_math.hpp>

#include "api/implementation.hpp"
#include "api/vehicle_def.hpp"

namespace cairn {
namespace {

int checked_vehicle(const Records& records, JointId handle) {
    const int joint = records.slot("vehicle", handle);
    if (!records.joints[joint].vehicle) check::refuse("vehicle", "is not a VehicleJoint");
    return joint;
}

}  // namespace

void World::Implementation::place_in_world(int joint, VehicleState& state) const {
    const JointRecord& record = joints[joint];
    const int chassis = record.header.a;
    const Transform<double> shape = pose_of(chassis);
    const Quaternion<double> axes = shape.rotation * record.frame_a.rotation;
    state.speed = dot(simulation->velocity(chassis).linear, rotate(axes, unit_axis<double>(0)));
    state.wheels.resize(record.vehicle->wheels.size());
    for (std::size_t k = 0; k < state.wheels.size(); ++k) {
        const Wheel& def = record.vehicle->wheels[k];
        WheelState& wheel = state.wheels[k];
        const Vector3<double> centre = add_scaled(shape * vector_cast<double>(def.position),
                                                  rotate(axes, unit_axis<double>(1)), wheel.compression - def.travel);
        wheel.pose = {to_public(centre), to_public(axes) * wheel.pose.rotation};
        if (wheel.ground.index == 0) continue;
        wheel.ground = handle<BodyId>(chassis + int(wheel.ground.index));
        wheel.point += to_public(simulation->pose(chassis).position);
    }
}

void World::set_controls(std::span<const JointId> vehicles, std::span<const VehicleControls> controls) {
    edit([&](Implementation& self) {
        check_sizes("controls", controls.size(), vehicles.size());
        const auto check = [&](std::size_t i) {
            check_controls(controls[i], *self.joints[checked_vehicle(self, vehicles[i])].vehicle);
        };
        check_then_apply("controls", controls.size(), check, [&](std::size_t i) {
            const int joint = int(vehicles[i].index);
            self.simulation->set_controls(joint, controls[i]);
            // Batch::reset goes back to the definition, so a call within Batch::add_world updates that too.
            if (!self.batch || !self.batch->is_building) return;
            VehicleJoint def = *self.joints[joint].vehicle;
            def.controls = controls[i];
            self.joints.edit(joint).vehicle = std::make_shared<const VehicleJoint>(std::move(def));
        });
    });
}

void World::set_controls(DeviceSpan<const std::array<float, 4>> controls) {
    call([&](Implementation& self) {
        check_span("controls", controls, self.joints.size());
        self.simulation->set_controls({controls.data, controls.size});
    });
}

std::vector<VehicleState> World::vehicle_states(std::span<const JointId> vehicles) const {
    return call([&](Implementation& self) {
        std::vector<int> slots(vehicles.size());
        check_each("vehicles", slots.size(), [&](std::size_t i) { slots[i] = checked_vehicle(self, vehicles[i]); });
        std::vector<VehicleState> states = self.simulation->vehicles(slots);
        for (std::size_t i = 0; i < slots.size(); ++i) self.place_in_world(slots[i], states[i]);
        return states;
    });
}

}  // namespace cairn
