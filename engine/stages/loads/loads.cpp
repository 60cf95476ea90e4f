#include "stages/loads/loads.hpp"

#include "compute/launch.hpp"
#include "stages/loads/fluid_load.hpp"

namespace cairn {
namespace {

template <class Real>
struct LoadBody {
    LoadView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const int body = view.active.list[i];
        const Placement<Real>& place = view.bodies.placement[body];
        const InverseMass<Real> own = view.bodies.inverse_mass[body];
        view.loaded_inverse_mass[body] = own;
        BodyLoad<Real>& load = view.loads[body] = {};
        if (!place.is_dynamic()) return;

        const Mass mass{1 / own.mass, divide_each(splat(Real(1)), multiply_each(own.inertia_root, own.inertia_root))};
        Mass loaded = mass;
        if (view.uses(kFluids)) {
            const FluidLoad<Real> fluids = place.role == Role::Solid ? of_fluids(body) : FluidLoad<Real>{};
            note_immersion(body, fluids, mass.mass, load);
            if (fluids.displaced_mass + fluids.least_mass > 0) load.force = force_of(body, fluids, loaded);
        }
        if (view.uses(kVehicles)) {
            const WheelLoads wheels = view.wheel_loads[body];
            const WheelLoads::Scale<Real> scale{own.mass, view.shapes[place.shape].collider.outer_radius};
            view.wheel_loads[body] = {};
            load.force = load.force + wheels.total_force(scale);
            load.flags |= wheels.flags;
            loaded.raise_to(wheels.total_mass(scale), splat(wheels.total_inertia(scale)));
        }
        if (loaded.mass == mass.mass && length_squared(loaded.inertia - mass.inertia) == 0) return;

        // The added mass has no weight.
        load.force.linear =
            add_scaled(load.force.linear, view.motion.gravity[body].acceleration, mass.mass - loaded.mass);
        view.loaded_inverse_mass[body] = {loaded.inverse_roots(), 1 / loaded.mass};
    }

private:
    // A sleeper wakes if its fluids' forces change by these shares of a weight. Only the ground can resist a drag, by
    // friction on the weight that is left to it.
    static constexpr Real kWakingDrag = Real(0.05);
    static constexpr Real kWakingFloater = Real(0.0005);
    static constexpr Real kWakingUnsettled = Real(0.25);
    static constexpr Real kMostPieces = 32;

    struct Mass {
        Real mass;
        Vector3<Real> inertia;

        CAIRN_KERNEL void raise_to(Real least, const Vector3<Real>& least_inertia) {
            mass = greater(mass, least);
            inertia = greater_each(inertia, least_inertia);
        }

        [[nodiscard]] CAIRN_KERNEL Vector3<Real> inverse_roots() const {
            return {1 / sqrt(inertia.x), 1 / sqrt(inertia.y), 1 / sqrt(inertia.z)};
        }
    };

    // It adds the fluids' mass to `loaded`.
    [[nodiscard]] CAIRN_KERNEL Spatial<Real> force_of(int body, const FluidLoad<Real>& fluids, Mass& loaded) const {
        const Mass real{loaded.mass + fluids.carried_mass(), loaded.inertia + fluids.carried_inertia};
        loaded = real;
        loaded.raise_to(fluids.least_mass, fluids.least_inertia);
        const Placement<Real>& place = view.bodies.placement[body];
        const Quaternion<Real> last = spun(place.rotation, view.motion.velocity[body].angular.xyz(), view.time_step());

        // What is there only for stability is damped too, or a light float would drift on and on.
        const Real stable = lesser(real.mass / (2 * fluids.damping_rate * view.time_step() + kTiny<Real>), Real(1));
        const Vector3<Real> more = (divide_each(loaded.inertia, real.inertia) - splat(Real(1))) * stable;
        const Vector3<Real> force =
            add_scaled(fluids.force.linear, fluids.damping.linear, (loaded.mass / real.mass - 1) * stable);
        const Vector3<Real> torque =
            unrotate(last, fluids.force.angular) + multiply_each(unrotate(last, fluids.damping.angular), more);
        if (place.locked_rotation != 0) return {force, rotate(last, torque)};

        // The torque is that of the last pose, so it is whitened there. Otherwise a tumbling needle would take some of
        // it about its length.
        const Vector3<Real> whitened = rotate(last, multiply_each(torque, loaded.inverse_roots()));
        return {force, rotate(place.rotation, divide_each(unrotate(place.rotation, whitened), loaded.inverse_roots()))};
    }

    // A body that is set aside lacks some of its pairs.
    [[nodiscard]] CAIRN_KERNEL FluidLoad<Real> of_fluids(int body) const {
        FluidLoad<Real> load;
        if (atomic_load(view.retry->needed.pairs) > 0) return load;
        for (int i = view.pairs.first_of[body]; i < view.pairs.first_of[body + 1]; ++i) {
            const PairKey key = view.pairs.keys[i];
            if (view.bodies.placement[key.b].role != Role::Fluid) continue;
            view.set_aside.disturb(body, *view.retry);
            const Real travel =
                length(view.motion.speed[body].linear - view.motion.speed[key.b].linear) * view.time_step();
            const Real size =
                view.shapes.part(view.bodies.placement[body].shape, key.child_a).shape->collider.outer_radius;
            const int pieces = 1 + int(lesser(travel / size, kMostPieces - 1));
            for (int piece = 1; piece <= pieces; ++piece) PartInFluid<Real>(view, key, piece, pieces).add_to(load);
        }
        return load;
    }

    CAIRN_KERNEL void note_immersion(int body, const FluidLoad<Real>& now, Real mass, BodyLoad<Real>& load) const {
        if (2 * now.displaced_mass > mass * abs(view.bodies.coefficients[body].gravity_scale)) load.flags |= kSupported;
        const Immersion<Real> last = view.bodies.immersion[body];
        const bool sleeps = view.motion.is(body, kStill);
        const bool is_unsettled = last.displaced_mass > 0 && last.is_settled == 0;
        const bool keeps_last = sleeps && (!is_unsettled || view.set_aside.holds(body));
        load.immersion = keeps_last ? last : Immersion<Real>{now.drag, now.displaced_mass, Real(sleeps), {}};
        if (!sleeps || view.set_aside.holds(body)) return;

        const Real gravity = greater(view.gravity[view.bodies.identity[body].world].magnitude, Real(kLeastWeight));
        const Real change = fma(gravity, abs(now.displaced_mass - last.displaced_mass), length(now.drag - last.drag));
        const Real on_ground = greater(mass - last.displaced_mass, Real(0));
        const Real most = is_unsettled ? kWakingUnsettled * mass : fma(kWakingDrag, on_ground, kWakingFloater * mass);
        if (change > most * gravity) view.lost_contact[body] = 1;
    }
};

template <class Real>
struct KeepImmersion {
    ImmersionView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const int body = view.active.list[i];
        if (!view.will_retry()) view.immersion[body] = view.loads[body].immersion;
    }
};

}  // namespace

template <class Real>
void load_bodies(Device& device, const LoadView<Real>& view) {
    for_each(device, {&view.active.counts->listed, view.capacities.bodies}, LoadBody<Real>{view});
}

template <class Real>
void keep_immersions(Device& device, const ImmersionView<Real>& view) {
    for_each(device, {&view.active.counts->listed, view.capacities.bodies}, KeepImmersion<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(load_bodies, LoadView);
CAIRN_INSTANTIATE_STAGE(keep_immersions, ImmersionView);

}  // namespace cairn
