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

        const FluidLoad<Real> fluids =
            view.uses(kFluids) && place.role == Role::Solid ? of_fluids(body) : FluidLoad<Real>{};
        const Real mass = 1 / own.mass;
        const Vector3<Real> inertia = divide_each(splat(Real(1)), multiply_each(own.inertia_root, own.inertia_root));
        Real added_mass = greater(fluids.carried_mass(), fluids.least_mass - mass);
        Vector3<Real> added_inertia = greater_each(fluids.carried_inertia, fluids.least_inertia - inertia);
        // Mass that is there only for stability is damped too, or a light float would drift on and on.
        load.force = add_scaled(fluids.force, fluids.damping,
                                (added_mass - fluids.carried_mass()) / (mass + fluids.carried_mass()));
        if (view.uses(kFluids)) note_immersion(body, fluids, mass, load);
        if (view.uses(kVehicles)) {
            const WheelLoads wheels = view.wheel_loads[body];
            const WheelLoads::Scale<Real> scale{own.mass, view.shapes[place.shape].collider.outer_radius};
            view.wheel_loads[body] = {};
            load.force = load.force + wheels.total_force(scale);
            load.flags |= wheels.flags;
            added_mass = greater(added_mass, wheels.total_mass(scale) - mass);
            added_inertia = greater_each(added_inertia, splat(wheels.total_inertia(scale)) - inertia);
        }
        if (added_mass + greatest_of(added_inertia) == 0) return;

        // The added mass has no weight.
        load.force.linear = add_scaled(load.force.linear, view.motion.gravity[body].acceleration, -added_mass);
        const Vector3<Real> loaded = inertia + added_inertia;
        view.loaded_inverse_mass[body] = {{1 / sqrt(loaded.x), 1 / sqrt(loaded.y), 1 / sqrt(loaded.z)},
                                          1 / (mass + added_mass)};
    }

private:
    // A sleeper wakes if its fluids' forces change by these shares of a weight. Only the ground can resist a drag, by
    // friction on the weight that is left to it.
    static constexpr Real kWakingDrag = Real(0.05);
    static constexpr Real kWakingFloater = Real(0.0005);
    static constexpr Real kWakingUnsettled = Real(0.25);

    // A body that is set aside lacks some of its pairs.
    [[nodiscard]] CAIRN_KERNEL FluidLoad<Real> of_fluids(int body) const {
        FluidLoad<Real> load;
        if (atomic_load(view.retry->needed.pairs) > 0) return load;
        for (int i = view.pairs.first_of[body]; i < view.pairs.first_of[body + 1]; ++i) {
            const PairKey key = view.pairs.keys[i];
            if (view.bodies.placement[key.b].role != Role::Fluid) continue;
            view.set_aside.disturb(body, *view.retry);
            PartInFluid<Real>(view, key).add_to(load);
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
