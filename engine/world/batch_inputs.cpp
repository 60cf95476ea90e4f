// Controls and parameters. A drive ends up with the bits that the host's setters would give it, and the ranges are
// theirs.
#include "compute/launch.hpp"
#include "world/batch_edits.hpp"
#include "world/disturbances.hpp"

namespace cairn {
namespace {

constexpr double kLargestTarget = 1e9;
constexpr double kLargestGain = 1e15;  // and force, and mass
constexpr double kLeastMass = 1e-12;
constexpr double kLargestFriction = 1e3;

/// Sets `value` to an array's entry, if there is an array and the entry is in range. Returns whether it did.
template <class Real>
CAIRN_KERNEL bool take(const DeviceSpan<const float>& array, std::size_t place, double low, double high, Real& value) {
    if (array.size == 0) return false;
    const double given = array.data[place];
    if (!(given >= low && given <= high)) return false;
    value = Real(given);
    return true;
}

template <class Real>
struct SetInputs {
    EditView<Real> view;
    Gravity<Real>* gravity;
    BatchView batch;
    BatchInputs inputs;
    const std::uint8_t* mask;
    int joint_items;  // these come first, and any others are bodies

    CAIRN_KERNEL void operator()(int i) const {
        const bool is_joint = i < joint_items;
        const int item = is_joint ? i : i - joint_items;
        const int per_world = is_joint ? batch.joints : batch.bodies;
        const int world = item / per_world;
        if (mask != nullptr && mask[world] == 0) return;
        is_joint ? set_joint(world, item % per_world) : set_body(world, item % per_world);
    }

private:
    CAIRN_KERNEL void set_joint(int world, int local) const {
        const JointFreedoms freedoms = batch.of_joint[local];
        const int joint = batch.slots[world].first_joint + local;
        const JointHeader before = view.joints.header[joint];
        if (freedoms.is_ball || before.kind == JointKind::None) return;
        JointHeader header = before;
        bool has_changed = false;
        for (int column = freedoms.columns.begin; column < freedoms.columns.end; ++column)
            has_changed |= set_drive(world, joint, column, header);
        if (!has_changed) return;
        view.joints.header[joint] = header;
        if (header.drives() != before.drives()) outdate_figures(view);
        wake_bodies(view, header);
        view.active_joints.insert(joint);
    }

    // Returns whether anything changed.
    CAIRN_KERNEL bool set_drive(int world, int joint, int column, JointHeader& header) const {
        const int k = batch.coordinate[column];
        const std::size_t place = BatchView::row(world, batch.freedoms) + column;
        Drive<Real>& drive = view.joints.drives[joint][k];
        Actuation<Real>& actuation = view.joints.actuation[joint][k];
        // The drive of a joint that the host has never given one is zeros. It needs the bounds that stand for none.
        if (drive.lower == drive.upper && !header.has_row(k, kLowerRow)) {
            drive.lower = Real(-kLargestTarget);
            drive.upper = Real(kLargestTarget);
            drive.spring_force = Real(kHuge<double>);
        }

        bool has_changed = inputs.controls.size > 0 && apply_controls(world, batch.actuated[column], drive, actuation);
        const auto set = [&](const DeviceSpan<const float>& array, double low, double high, Real& value) {
            const Real old = value;
            has_changed |= take(array, place, low, high, value) && value != old;
        };
        const bool has_motor = header.has_row(k, kMotorRow);
        const bool has_servo = has_motor && drive.is_servo != 0;
        set(inputs.forces, -kLargestGain, kLargestGain, actuation.force);
        set(inputs.targets, -kLargestTarget, kLargestTarget, has_servo ? drive.goal : drive.target);
        set(inputs.target_speeds, -kLargestTarget, kLargestTarget,
            has_servo   ? actuation.target_speed
            : has_motor ? drive.goal
                        : drive.speed);
        set(inputs.stiffness, 0, kLargestGain, drive.stiffness);
        set(inputs.damping, 0, kLargestGain, drive.damping);
        if (!has_changed) return false;

        const bool has_spring = drive.stiffness + drive.damping > 0;
        const bool is_actuated = actuation.target_speed != 0 || actuation.armature != 0 || actuation.friction != 0 ||
                                 actuation.most_speed != 0 || actuation.force != 0 ||
                                 view.joints.damping[joint][k] != 0;
        if (!has_spring) view.joints.drive_memory[joint][k].spring_force = 0;
        header.drive_rows = with_bit(header.drive_rows, kDriveRows * k + kSpringRow, has_spring);
        header.actuated = with_bit(header.actuated, k, is_actuated);
        return true;
    }

    // Returns whether anything changed.
    CAIRN_KERNEL bool apply_controls(int world, const ActuatedFreedom& freedom, Drive<Real>& drive,
                                     Actuation<Real>& actuation) const {
        if (freedom.terms.size() == 0) return false;
        DriveSum sum(freedom.own_spring, freedom.own_force);
        for (int index = freedom.terms.begin; index < freedom.terms.end; ++index) {
            const ActuatorTerm& term = batch.terms[index];
            const std::size_t place = BatchView::row(world, batch.actuators) + term.actuator;
            double control = 0;
            if (!take(inputs.controls, place, -kLargestGain, kLargestGain, control)) return false;
            sum.add(term.law, term.gear, control);
        }
        const Spring spring = sum.spring();
        if (!(abs(sum.force()) + spring.stiffness + spring.damping <= kLargestGain &&
              abs(spring.target) + abs(spring.speed) <= kLargestTarget))
            return false;

        bool has_changed = false;
        const auto set = [&](Real& value, double wanted) {
            has_changed |= value != Real(wanted);
            value = Real(wanted);
        };
        set(actuation.force, sum.force());
        if (!freedom.has_feedback) return has_changed;
        set(drive.stiffness, spring.stiffness);
        set(drive.damping, spring.damping);
        set(drive.target, spring.target);
        set(drive.speed, spring.speed);
        set(drive.spring_force, lesser(spring.max_force, +kHuge<double>));
        return has_changed;
    }

    CAIRN_KERNEL static unsigned with_bit(unsigned bits, int bit, bool is_set) {
        return (bits & ~(1U << bit)) | unsigned(is_set) << bit;
    }

    CAIRN_KERNEL void set_body(int world, int local) const {
        if (local == 0) set_gravity(world);
        const Bodies<Real>& bodies = view.bodies;
        const int body = batch.slots[world].bodies.begin + local;
        if (bodies.placement[body].role == Role::Absent) return;
        if (bodies.placement[body].is_dynamic()) wake(view, body);

        const std::size_t place = BatchView::row(world, batch.bodies) + local;
        Real value = 0;
        if (take(inputs.frictions, place, 0, kLargestFriction, value)) {
            bodies.overrides[body].friction = value;
            bodies.overrides[body].has_friction = 1;
        }
        if (take(inputs.masses, place, kLeastMass, kLargestGain, value)) {
            BodyOverrides<Real>& overrides = bodies.overrides[body];
            if (overrides.mass == 0) overrides.defined = bodies.inverse_mass[body];
            overrides.mass = value;
            bodies.inverse_mass[body] = overrides.inverse_mass();
        }
    }

    CAIRN_KERNEL void set_gravity(int world) const {
        Vector3<double> given{};
        const auto take_part = [&](int axis, double& part) {
            return take(inputs.gravity, BatchView::row(world, 3) + axis, -kLargestTarget, kLargestTarget, part);
        };
        if (take_part(0, given.x) && take_part(1, given.y) && take_part(2, given.z))
            gravity[world] = {vector_cast<Real>(given), Real(length(given))};
    }
};

}  // namespace

template <class Real>
void set_inputs(Device& device, const EditView<Real>& view, Gravity<Real>* gravity, const BatchView& batch,
                const BatchInputs& inputs, const std::uint8_t* mask) {
    const int joint_items = sets_drives(inputs) ? batch.worlds * batch.joints : 0;
    const int body_items = sets_overrides(inputs) || inputs.gravity.size > 0 ? batch.worlds * batch.bodies : 0;
    for_each(device, joint_items + body_items, SetInputs<Real>{view, gravity, batch, inputs, mask, joint_items});
}

template void set_inputs(Device&, const EditView<float>&, Gravity<float>*, const BatchView&, const BatchInputs&,
                         const std::uint8_t*);
template void set_inputs(Device&, const EditView<double>&, Gravity<double>*, const BatchView&, const BatchInputs&,
                         const std::uint8_t*);

}  // namespace cairn
