#pragma once

#include "checks/checks.hpp"
#include "world/edit_queue.hpp"

namespace cairn {

/// The columns of the joints that are vehicles, and their edits. Those are sent after the joints' own.
template <class Real>
class VehicleStore final : public Store {
public:
    explicit VehicleStore(const WorldContext<Real>& world)
        : Store(world.storage), world_(world), vehicles_(world.device), controls_(world.device) {
        Joints<Real>& j = world.columns.joints;
        world.storage.add_table([](const Sizes& s) { return s.if_used(kVehicles, s.joints); })
            .state("joint.vehicle", RowOwner::Joint, j.vehicles)
            .state("joint.controls", RowOwner::Joint, j.controls)
            .state("joint.vehicle_motion", RowOwner::Joint, j.vehicle_motion);
    }

    /// `axes` are the vehicle's, in the frame that its wheels are given in.
    void set(int joint, const VehicleJoint& def, const Quaternion<double>& axes) {
        VehicleSpec<Real>& spec = vehicles_.at(joint).spec = {};
        double drive = 0;
        for (const Wheel& wheel : def.wheels) drive += wheel.drive;
        for (const Wheel& wheel : def.wheels) spec.wheels[spec.wheel_count++] = spec_of(wheel, axes, drive);
        for (const AntiRollBar& bar : def.anti_roll_bars) {
            spec.wheels[bar.left].bar_stiffness = spec.wheels[bar.right].bar_stiffness = Real(bar.stiffness);
            spec.wheels[bar.left].opposite = bar.right;
            spec.wheels[bar.right].opposite = bar.left;
        }
        const Drivetrain& d = def.drivetrain;
        for (const double gear : d.gears) spec.gears[spec.gear_count++] = Real(gear);
        spec.reverse_gear = Real(d.reverse_gear);
        spec.max_torque = Real(d.max_torque);
        spec.max_power = Real(d.max_power);
        spec.max_speed = Real(d.max_speed);
        spec.torque_bias = Real(d.torque_bias);
        spec.air_drag = Real(def.air_drag);
        spec.downforce = Real(def.downforce);
        spec.pivot = pivot_of(std::span(spec.wheels).first(spec.wheel_count));
        spec.anti_lock = int(def.anti_lock);
    }

    void set(int joint, const VehicleControls& c) {
        controls_.at(joint).controls = {float(c.throttle), float(c.brake), float(c.handbrake), float(c.steering),
                                        c.gear};
    }

    /// No edit may be waiting. Each wheel's pose is in the vehicle's frame, and its point is from the chassis's centre.
    /// Its ground's `index` is counted from the chassis's.
    [[nodiscard]] std::vector<VehicleState> read(std::span<const int> joints) const {
        if (joints.empty()) return {};
        const auto [first, last] = std::ranges::minmax(joints);
        const auto rows = [&, from = first, count = last + 1 - first](const auto* column) {
            return world_.device.download(column + from, count);
        };
        const std::vector<PackedControls> controls = rows(world_.columns.joints.controls);
        const std::vector<VehicleMotion<Real>> motions = rows(world_.columns.joints.vehicle_motion);
        std::vector<VehicleState> states;
        states.reserve(joints.size());
        for (const int joint : joints) states.push_back(state_of(motions[joint - first], controls[joint - first]));
        return states;
    }

    void keep_edits() noexcept override {
        vehicles_.keep();
        controls_.keep();
    }

    void undo_edits() noexcept override {
        vehicles_.undo();
        controls_.undo();
    }

    void truncated() noexcept override {
        vehicles_.truncate(world_.settings.joints);
        controls_.truncate(world_.settings.joints);
    }

    void send_edits() override {
        const EditView<Real> view = edit_view(world_.columns, world_.storage.capacities());
        vehicles_.send(view);
        controls_.send(view);
    }

    void restored() override {
        vehicles_.clear();
        controls_.clear();
    }

private:
    static WheelSpec<Real> spec_of(const Wheel& w, const Quaternion<double>& axes, double all_drive) {
        const SineCosine<double> peak = sine_cosine(w.tyre.peak_angle);
        return {vector_cast<Real>(unrotate(axes, vector_cast<double>(w.position))),
                Real(w.radius),
                Real(w.width / 2),
                Real(w.inertia),
                Real(w.travel),
                Real(w.stiffness.value_or(-1)),
                Real(w.damping.value_or(-1)),
                Real(w.max_steer),
                Real(all_drive > 0 ? w.drive / all_drive : 0),
                Real(w.brake_torque),
                Real(w.handbrake_torque),
                Real(w.tyre.friction),
                Real(w.tyre.peak_slip),
                Real(peak.sine / peak.cosine),
                Real(w.tyre.sliding),
                Real(w.tyre.rolling_resistance),
                0,
                0,
                0};
    }

    // If every wheel steers, it is the mean of them all.
    static Real pivot_of(std::span<const WheelSpec<Real>> wheels) {
        const bool all_steer = std::ranges::count(wheels, Real(0), &WheelSpec<Real>::max_steer) == 0;
        Real sum = 0;
        int count = 0;
        for (const WheelSpec<Real>& wheel : wheels) {
            if (wheel.max_steer != 0 && !all_steer) continue;
            sum += wheel.position.x;
            ++count;
        }
        return sum / Real(count);
    }

    static VehicleState state_of(const VehicleMotion<Real>& motion, const PackedControls& c) {
        VehicleState state{0,
                           motion.engine_speed,
                           motion.is_reverse != 0 ? -1 : motion.gear + 1,
                           {c.throttle, c.brake, c.handbrake, c.steering, c.gear}};
        for (const WheelMotion<Real>& w : motion.wheels) {
            const Quaternion<double> rotation = rotation_by(Vector3<double>{0, w.steer, 0}) *
                                                rotation_by(Vector3<double>{-kPi<double> / 2, 0, 0}) *
                                                rotation_by(Vector3<double>{0, w.angle, 0});
            state.wheels.push_back({{{}, to_public(rotation)},
                                    w.compression,
                                    w.spin,
                                    w.steer,
                                    {std::uint32_t(w.ground)},
                                    w.material,
                                    to_public(w.arm),
                                    to_public(w.normal),
                                    dot(w.force, w.normal),
                                    to_public(w.force),
                                    w.slip[0],
                                    arctangent(double(w.slip[1]), 1.0)});
        }
        return state;
    }

    WorldContext<Real> world_;
    EditQueue<VehicleEdit<Real>> vehicles_;
    EditQueue<ControlsEdit<Real>> controls_;
};

}  // namespace cairn
