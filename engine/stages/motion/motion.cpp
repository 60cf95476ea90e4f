#include "stages/motion/motion.hpp"

#include "compute/launch.hpp"
#include "stages/sleep/rules.hpp"

namespace cairn {
namespace {

template <class Real>
struct ListActive {
    MotionView<Real> view;

    CAIRN_KERNEL void operator()(Team& team) const {
        if (view.active.counts->is_stale) view.active.relist(team, view.settings->bodies);
        if (view.active_joints.counts->is_stale) view.active_joints.relist(team, view.settings->joints);
    }
};

/// The stages that follow take all the dynamic bodies of an active joint to be active.
template <class Real>
struct DisturbJoinedBodies {
    MotionView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        if (!*view.set_aside.any) return;
        const int joint = view.active_joints.list[i];
        for (const int body : bodies_of(view.joints, joint, view.joints.header[joint])) {
            if (body != kFixed && view.bodies.placement[body].is_dynamic()) view.set_aside.disturb(body, *view.retry);
        }
    }
};

template <class Real>
struct PredictMotion {
    MotionView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const int body = view.active.list[i];
        const Placement<Real>& place = view.bodies.placement[body];
        const bool replaced = view.bodies.box[body].is_empty() || place.role == Role::Absent;
        const BodyInput<Real> input = view.settings->uses(kBodyInputs) ? view.bodies.input[body] : BodyInput<Real>{};
        const PackedSpatial<Real> velocity = starting_velocity(body, place, input);
        const bool undisturbed = !replaced && sleep::is_still(view.bodies, body, unpack(velocity));
        if (!undisturbed) view.set_aside.disturb(body, *view.retry);

        const bool still = undisturbed || place.role == Role::Absent;
        view.motion.velocity[body] = velocity;
        view.motion.speed[body] =
            still ? ClosingSpeed<Real>{}
                  : ClosingSpeed<Real>::of(view.shapes[place.shape].collider, place.rotation, unpack(velocity));
        const Real turn = still ? 0 : rate_of_turn(body, place, velocity.angular.xyz()) * view.settings->time_step;
        view.motion.turn[body] = std::uint8_t(lesser(turn / Real(kTurnUnit), Real(255)));
        view.motion.gravity[body] = gravity_on(body, place);
        view.motion.flags[body] =
            (still ? kStill : 0) | (replaced ? kReplaced : 0) | (input.is(InputKind::NotFinite) ? kInputNotFinite : 0);
    }

private:
    [[nodiscard]] CAIRN_KERNEL PackedSpatial<Real> starting_velocity(int body, const Placement<Real>& place,
                                                                     const BodyInput<Real>& input) const {
        if (place.motion != Motion::Kinematic || input.is(InputKind::Force)) return view.bodies.velocity[body];
        const Real rate = input.is(InputKind::Target) ? 1 / view.settings->time_step : Real(0);
        return {pack(input.value().linear * rate), pack(input.value().angular * rate)};
    }

    // Spin about an axis of symmetry leaves contacts as they are. But a disc whose axis moves at all is a gyroscope,
    // and nods about as fast as it spins. And contacts whose arms lag a roller's axis mistake some of its spin for a
    // wobble, which grows if the roller turns by over two radians before they are found again.
    [[nodiscard]] CAIRN_KERNEL Real rate_of_turn(int body, const Placement<Real>& place,
                                                 const Vector3<Real>& spin) const {
        constexpr Real kSteadyAxis = Real(0.01);  // its rate, as a share of the spin
        constexpr Real kSafeRoll = Real(1.5);     // radians a step
        constexpr Real kRollShare = Real(0.25);   // of a faster roll, that counts as turning
        const ShapeKind kind = view.shapes[place.shape].collider.kind;
        if (kind == ShapeKind::Sphere) return 0;
        if (kind != ShapeKind::Capsule && kind != ShapeKind::Cylinder) return length(spin);
        const Real of_axis = length(cross(spin, rotate(place.rotation, unit_axis<Real>(1))));
        const Vector3<Real> roots = view.bodies.inverse_mass[body].inertia_root;
        const bool is_disc = square(roots.y) < 2 * square(roots.x);
        const Real rate = length(spin);
        if (is_disc && of_axis > kSteadyAxis * rate) return rate;
        return rate * view.settings->time_step > kSafeRoll ? greater(of_axis, kRollShare * rate) : of_axis;
    }

    [[nodiscard]] CAIRN_KERNEL Gravity<Real> gravity_on(int body, const Placement<Real>& place) const {
        if (!place.is_dynamic()) return {};
        const Gravity<Real> of_world = view.gravity[view.bodies.identity[body].world];
        const Real scale = view.bodies.coefficients[body].gravity_scale;
        const unsigned locks = view.settings->uses(kLockedTranslation) ? view.bodies.locked_translation[body] : 0;
        const Vector3<Real> acceleration = without_axes(of_world.acceleration * scale, locks);
        return {acceleration, locks == 0 ? of_world.magnitude * abs(scale) : length(acceleration)};
    }
};

}  // namespace

template <class Real>
void predict_motion(Device& device, const MotionView<Real>& view) {
    const int joints = view.capacities.joints;
    run(device, words_for(std::max(view.capacities.bodies, joints)), ListActive<Real>{view});
    if (joints > 0) for_each(device, {&view.active_joints.counts->listed, joints}, DisturbJoinedBodies<Real>{view});
    for_each(device, {&view.active.counts->listed, view.capacities.bodies}, PredictMotion<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(predict_motion, MotionView);

}  // namespace cairn
