// A vehicle and a dynamic body that it stands on are in different islands. Each keeps the other awake for as long as it
// is not itself at rest, so they fall asleep together.
#include "stages/vehicles/vehicles.hpp"

#include "compute/launch.hpp"
#include "stages/sleep/rules.hpp"
#include "stages/vehicles/cast_wheel.hpp"
#include "stages/vehicles/drive_vehicle.hpp"

namespace cairn {
namespace {

template <class Real>
CAIRN_KERNEL bool is_restless(const VehicleView<Real>& view, int body) {
    if (!view.bodies.placement[body].is_dynamic()) return !view.motion.is(body, kStill);
    return sleep::keeps_island_awake(view.bodies.sleep[body].slow_time, *view.settings);
}

template <class Real>
CAIRN_KERNEL void keep_awake(const VehicleView<Real>& view, int body) {
    view.set_aside.disturb(body, *view.retry);
    if (view.active.holds(body)) set_flags(view.wheel_loads[body].flags, kAwake);
}

/// Adds a vehicle's forces to the sums of its chassis and its dynamic grounds, where those are active.
template <class Real>
CAIRN_KERNEL void give_forces(const Chassis<Real>& chassis, const VehicleMotion<Real>& motion) {
    // A ground needs this many times the mass at which a wheel's force would just stop it in a step.
    constexpr Real kSafety = 2;
    const VehicleView<Real>& view = chassis.view;
    const auto scale_of = [&](int body) {
        return WheelLoads::Scale<Real>{view.bodies.inverse_mass[body].mass,
                                       view.shapes[view.bodies.placement[body].shape].collider.outer_radius};
    };
    const bool is_active = view.active.holds(chassis.body);
    if (is_active) view.wheel_loads[chassis.body].add_force(motion.on_chassis, scale_of(chassis.body));
    for (int k = 0; k < chassis.spec.wheel_count; ++k) {
        const WheelMotion<Real>& wheel = motion.wheels[k];
        const int ground = chassis.body + wheel.ground;
        if (wheel.ground == 0) continue;
        if (is_active) set_flags(view.wheel_loads[chassis.body].flags, kSupported);
        if (is_restless(view, ground)) keep_awake(view, chassis.body);
        if (!view.bodies.placement[ground].is_dynamic()) continue;
        if (is_restless(view, chassis.body)) keep_awake(view, ground);
        if (!view.active.holds(ground)) continue;
        const Vector3<Real> arm = chassis.offset_from(ground) + wheel.arm;
        view.wheel_loads[ground].add_force(Spatial<Real>{-wheel.force, cross(wheel.force, arm)}, scale_of(ground));
        view.wheel_loads[ground].add_least_mass(kSafety * wheel.least_mass, length(arm), scale_of(ground));
    }
}

/// Lists the vehicles that are awake, and the wheels to cast. A ground that is idle can't have changed.
template <class Real>
struct ListVehicle {
    VehicleView<Real> view;

    CAIRN_KERNEL void operator()(int joint) const {
        const JointHeader header = view.joints.header[joint];
        if (header.kind != JointKind::Vehicle || !view.bodies.placement[header.a].is_dynamic()) return;
        const Chassis<Real> chassis{view, joint};
        for (int k = 0; k < chassis.spec.wheel_count; ++k) {
            const int ground = chassis.last.wheels[k].ground;
            if (chassis.is_asleep() && (ground == 0 || !view.active.holds(header.a + ground))) continue;
            view.scratch.to_cast[claim(view.counts->wheels, 1)] = kMaxWheels * joint + k;
        }
        if (chassis.is_asleep()) return give_forces(chassis, chassis.last);
        view.scratch.awake[claim(view.counts->vehicles, 1)] = joint;
    }
};

template <class Real>
struct CastListedWheel {
    static constexpr Real kWakingRise = Real(0.005);  // in radii

    VehicleView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const int number = view.scratch.to_cast[i];
        const int k = number % kMaxWheels;
        const Chassis<Real> chassis{view, number / kMaxWheels};
        const WheelMotion<Real>& last = chassis.last.wheels[k];
        CastWheel<Real> cast(chassis, k);
        chassis.is_asleep() ? cast.against(chassis.body + last.ground) : cast.against_all();
        const WheelCast<Real> found = view.scratch.casts[number] = cast.result();
        if (chassis.is_asleep() &&
            (found.ground < 0 || view.motion.is(found.ground, kReplaced) ||
             abs(found.compression - last.found) > kWakingRise * chassis.spec.wheels[k].radius)) {
            keep_awake(view, chassis.body);
            if (view.active.holds(chassis.body)) atomic_store(view.lost_contact[chassis.body], 1);
        }
    }
};

template <class Real>
struct DriveListedVehicle {
    VehicleView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const Chassis<Real> chassis{view, view.scratch.awake[i]};
        VehicleMotion<Real>& next = view.scratch.next[chassis.joint];
        DriveVehicle<Real>(chassis, next)();
        give_forces(chassis, next);
        bool is_busy = chassis.controls.throttle != 0;
        for (int k = 0; k < chassis.spec.wheel_count; ++k)
            is_busy |= abs(next.wheels[k].spin) * chassis.spec.wheels[k].radius > Real(kSleepSpeed);
        if (is_busy) keep_awake(view, chassis.body);
    }
};

template <class Real>
struct KeepVehicle {
    VehicleResultView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        if (!view.will_retry()) view.vehicle_motion[view.awake[i]] = view.next[view.awake[i]];
    }
};

}  // namespace

template <class Real>
void drive_vehicles(Device& device, const VehicleView<Real>& view) {
    const int joints = view.capacities.joints;
    for_each(device, {&view.settings->joints, joints}, ListVehicle<Real>{view});
    for_each(device, {&view.counts->wheels, kMaxWheels * joints}, CastListedWheel<Real>{view});
    for_each(device, {&view.counts->vehicles, joints}, DriveListedVehicle<Real>{view});
}

template <class Real>
void keep_vehicles(Device& device, const VehicleResultView<Real>& view) {
    for_each(device, {&view.counts->vehicles, view.capacities.joints}, KeepVehicle<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(drive_vehicles, VehicleView);
CAIRN_INSTANTIATE_STAGE(keep_vehicles, VehicleResultView);

}  // namespace cairn
