#include "stages/motion/motion.hpp"

#include "compute/launch.hpp"
#include "stages/sleep/rules.hpp"

namespace cairn {
namespace {

template <class Real>
struct PredictMotion {
    MotionView<Real> view;

    CAIRN_KERNEL void operator()(int body) const {
        const Placement<Real>& place = view.bodies.placement[body];
        const bool replaced = view.bodies.box[body].is_empty() || place.role == Role::Absent;
        const BodyInput<Real> input = view.settings->uses(kBodyInputs) ? view.bodies.input[body] : BodyInput<Real>{};
        const PackedSpatial<Real> velocity = starting_velocity(body, place, input);
        const bool undisturbed = !replaced && sleep::is_still(view.bodies, body, unpack(velocity));
        if (!undisturbed && view.set_aside.holds(body)) view.retry->request_sleeping_pairs();

        const bool still = undisturbed || place.role == Role::Absent;
        view.motion.velocity[body] = velocity;
        view.motion.speed[body] = still ? ClosingSpeed<Real>{} : closing_speed(place, unpack(velocity));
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

    [[nodiscard]] CAIRN_KERNEL ClosingSpeed<Real> closing_speed(const Placement<Real>& place,
                                                                const Spatial<Real>& velocity) const {
        const Collider<Real>& collider = view.shapes[place.shape].collider;
        Vector3<Real> spin = unrotate(place.rotation, velocity.angular);
        // Spin about an axis of symmetry brings a shape no nearer to anything.
        if (collider.kind == ShapeKind::Capsule || collider.kind == ShapeKind::Cylinder) spin.y = 0;
        return {velocity.linear, length(spin) * collider.spin_radius};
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
    for_each(device, {&view.settings->bodies, view.capacities.bodies}, PredictMotion<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(predict_motion, MotionView);

}  // namespace cairn
