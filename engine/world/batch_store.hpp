#pragma once

#include <optional>

#include "compute/arrays.hpp"
#include "reports/observations.hpp"
#include "world/batch_edits.hpp"
#include "world/columns.hpp"

namespace cairn {

/// What accelerometers read. Without it, they read as at rest until the next step.
inline constexpr std::string_view kAccelerationCache = "accelerations";

/// The columns that only a batch's arrays need.
template <class Real>
class BatchStore final : public Store {
public:
    explicit BatchStore(const WorldContext<Real>& world) : Store(world.storage), world_(world) {
        world.storage.add_table([](const Sizes& s) { return s.if_used(kBodyOverrides, s.bodies); })
            .state("body.overrides", RowOwner::Body, world.columns.bodies.overrides);
        world.storage.add_table([](const Sizes& s) { return s.if_used(kAccelerations, s.bodies); })
            .cache(kAccelerationCache, "body.acceleration", world.columns.acceleration);
    }

    /// No edit may be waiting.
    void observe(const BatchView& batch, StateView<Real> state, const std::optional<ConstPairList<Real>>& sleeping,
                 const BatchOutputs& outputs) {
        Device& device = world_.device;
        if (outputs.contact_forces.size > 0) {
            const int bodies = world_.settings.bodies;
            device.backend().fill(contact_forces_.reserve(bodies), 0, bodies * sizeof(ForceSum));
            sum_contact_forces(device, state, contact_forces_.data());
            if (sleeping) {
                state.contacts = *sleeping;
                sum_contact_forces(device, state, contact_forces_.data());
            }
        }
        cairn::observe(
            device, ObservationView<Real>{state, batch, contact_forces_.data(), world_.columns.acceleration, outputs});
    }

    void stepped() override {
        if (!world_.settings.uses(kAccelerations)) return;
        const WorldColumns<Real>& c = world_.columns;
        note_accelerations(world_.device, world_.settings.bodies, world_.settings.time_step, c.motion.velocity,
                           c.bodies.velocity, c.acceleration);
    }

private:
    WorldContext<Real> world_;
    DeviceArray<ForceSum> contact_forces_{world_.device};
};

}  // namespace cairn
