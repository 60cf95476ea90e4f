// Moving and pushing bodies.
#include <cairn/vec3_math.hpp>

#include "api/body_def.hpp"
#include "api/implementation.hpp"

namespace cairn {
namespace {

constexpr double kLargestPush = 1e18;
constexpr double kArrived = 1e-6;  // metres or radians

void check_push(const Records& records, const Push& push) {
    static_cast<void>(records.slot("body", push.body));
    check::vector("linear", push.linear, kLargestPush);
    check::vector("angular", push.angular, kLargestPush);
    if (push.point) check::vector("point", *push.point);
}

/// The push as a linear and an angular part about the centre of mass. Empty if it would do nothing.
std::optional<Spatial<double>> at_centre(const Records& records, Simulation& simulation, const Push& push) {
    const int body = int(push.body.index);
    if (records.bodies[body].mass == 0 || (push.linear == Vec3{} && push.angular == Vec3{})) return {};
    Spatial<double> total{vector_cast<double>(push.linear), vector_cast<double>(push.angular)};
    if (push.point)
        total.angular += cross(vector_cast<double>(*push.point) - simulation.pose(body).position, total.linear);
    return total;
}

BodyEdit<double> input_edit(int body, InputKind kind, const Spatial<double>& value = {}) {
    return {.key = body, .fields = kInputField, .input = BodyInput<double>::of(kind, value)};
}

bool has_target(const Records& records, Simulation& simulation, int body) {
    return records.bodies[body].def.motion == Motion::Kinematic && simulation.input(body).is(InputKind::Target);
}

// A velocity that is set takes the place of a kinematic body's target.
int cancels_target(const BodyRecord& body) {
    return body.def.motion == Motion::Kinematic ? kInputField : 0;
}

}  // namespace

std::optional<Transform<double>> World::Implementation::target_of(int body) const {
    if (!has_target(*this, *simulation, body)) return {};
    const Spatial<double> to_go = simulation->input(body).value();
    const Transform<double> from = simulation->pose(body);
    return Transform<double>{rotation_by(to_go.angular) * from.rotation, from.position + to_go.linear} *
           inverse(collider_of(body).frame);
}

void World::Implementation::set_target(int body, const Transform<double>& target) const {
    const Transform<double> from = simulation->pose(body);
    const Transform<double> to = target * collider_of(body).frame;
    // Once the body has arrived, what is left is rounding, and must not keep its neighbours awake.
    const auto clean = [](const Vector3<double>& v) {
        return length_squared(v) < square(kArrived) ? Vector3<double>{} : v;
    };
    const Spatial<double> to_go{clean(to.position - from.position),
                                clean(rotation_vector_of(to.rotation * inverse(from.rotation)))};
    simulation->edit(input_edit(body, InputKind::Target, to_go));
}

void World::Implementation::cancel_target(int body) const {
    if (has_target(*this, *simulation, body)) simulation->edit(input_edit(body, InputKind::TargetReached));
}

void World::teleport(std::span<const BodyId> bodies, std::span<const Pose> poses) {
    edit([&](Implementation& self) {
        check_sizes("poses", poses.size(), bodies.size());
        const auto check = [&](std::size_t i) {
            return std::pair(self.slot("body", bodies[i]), checked_pose(poses[i]));
        };
        check_then_apply("poses", poses.size(), check, [&](std::size_t i) {
            const auto [body, pose] = check(i);
            self.cancel_target(body);
            self.simulation->edit(BodyEdit<double>{
                body, kPlacementField, placement_of(self.bodies[body], pose * self.collider_of(body).frame)});
            // Batch::reset uses the definition's pose, so a teleport within Batch::add_world updates that too.
            if (!self.batch || !self.batch->is_building) return;
            self.bodies.edit(body).def.position = poses[i].position;
            self.bodies.edit(body).def.rotation = poses[i].rotation;
        });
    });
}

void World::set_velocity(std::span<const BodyId> bodies, std::span<const Velocity> velocities) {
    edit([&](Implementation& self) {
        check_sizes("velocities", velocities.size(), bodies.size());
        const auto check = [&](std::size_t i) {
            return checked_velocity(velocities[i], self.bodies[self.slot("body", bodies[i])].def.motion);
        };
        check_then_apply("velocities", velocities.size(), check, [&](std::size_t i) {
            const int body = int(bodies[i].index);
            const BodyRecord& record = self.bodies[body];
            self.simulation->edit(BodyEdit<double>{
                body, kVelocityField | cancels_target(record), {}, allowed_velocity(record.def, unpack(check(i)))});
        });
    });
}

void World::move_kinematic(std::span<const BodyId> bodies, std::span<const Pose> targets) {
    edit([&](Implementation& self) {
        check_sizes("targets", targets.size(), bodies.size());
        const auto check = [&](std::size_t i) {
            if (self.bodies[self.slot("body", bodies[i])].def.motion != Motion::Kinematic)
                check::refuse("body", "is not kinematic; teleport it, or make it so");
            return checked_pose(targets[i]);
        };
        check_then_apply("targets", targets.size(), check,
                         [&](std::size_t i) { self.set_target(int(bodies[i].index), check(i)); });
    });
}

std::optional<Pose> World::target(BodyId body) const {
    return call([&](Implementation& self) {
        const std::optional<Transform<double>> target = self.target_of(self.slot("body", body));
        return target ? std::optional(Pose{to_public(target->position), to_public(target->rotation)}) : std::nullopt;
    });
}

void World::wake(std::span<const BodyId> bodies) {
    edit([&](Implementation& self) {
        const auto check = [&](std::size_t i) { return self.slot("body", bodies[i]); };
        check_then_apply("bodies", bodies.size(), check, [&](std::size_t i) {
            self.simulation->edit(BodyEdit<double>{check(i), 0});
        });
    });
}

void World::apply_force(std::span<const Push> pushes) {
    edit([&](Implementation& self) {
        check_then_apply(
            "pushes", pushes.size(), [&](std::size_t i) { check_push(self, pushes[i]); },
            [&](std::size_t i) {
                const int body = int(pushes[i].body.index);
                const std::optional<Spatial<double>> force = at_centre(self, *self.simulation, pushes[i]);
                if (!force) return;
                const BodyInput<double> input = self.simulation->input(body);
                BodyEdit<double> sum = input_edit(body, InputKind::Force, input.value() + *force);
                if (!pushes[i].wakes) sum.fields |= kQuiet;
                if (input.is(InputKind::Force)) self.simulation->edit(sum);
            });
    });
}

void World::apply_impulse(std::span<const Push> pushes) {
    edit([&](Implementation& self) {
        const auto change_of = [&](std::size_t i) -> std::optional<Spatial<double>> {
            const int body = int(pushes[i].body.index);
            const std::optional<Spatial<double>> impulse = at_centre(self, *self.simulation, pushes[i]);
            if (!impulse) return {};
            const BodyRecord& record = self.bodies[body];
            const Transform<double> pose = self.simulation->pose(body);
            const BodyMass<double> mass = mass_of(placement_of(record, pose), properties_of(record, pose).inverse_mass);
            return mass.unwhiten({impulse->linear * mass.inverse.mass, mass.whitening() * impulse->angular}) *
                   (record.mass / (self.present_mass(body) + self.simulation->carried_mass(body)));
        };
        const auto check = [&](std::size_t i) {
            check_push(self, pushes[i]);
            const Spatial<double> change = change_of(i).value_or(Spatial<double>{});
            if (!(length(change.linear) + length(change.angular) <= kMaxSpeed))
                check::refuse("impulse", "would change the body's speed by more than " + check::text(kMaxSpeed));
        };
        check_then_apply("pushes", pushes.size(), check, [&](std::size_t i) {
            const int body = int(pushes[i].body.index);
            const std::optional<Spatial<double>> change = change_of(i);
            if (!change) return;
            const PackedSpatial<double> velocity =
                allowed_velocity(self.bodies[body].def, self.simulation->velocity(body) + *change);
            self.simulation->edit(BodyEdit<double>{body, kVelocityField, {}, velocity});
        });
    });
}

std::vector<Push> World::explode(const Explosion& explosion, const Filter& filter) {
    return call([&](Implementation& self) {
        check::vector("position", explosion.position);
        check::within("radius", explosion.radius, 0, kWorldRange);
        check::within("impulse", explosion.impulse, -kLargestPush, kLargestPush);
        check::within("max_speed", explosion.max_speed, 0, kMaxSpeed);
        Filter dynamic = filter;
        dynamic.statics = dynamic.kinematics = false;
        std::vector<Push> pushes;
        for (const Hit& hit : closest_points(explosion.position, explosion.radius, dynamic)) {
            const int body = int(hit.body.index);
            const double distance = std::max(hit.distance, 0.0);
            if (distance >= explosion.radius) continue;
            const double most = explosion.max_speed * self.present_mass(body);
            const double impulse = std::clamp(explosion.impulse, -most, most) * (1 - distance / explosion.radius);
            // A body that holds the blast is thrown by its centre of mass.
            const Vec3 point = hit.distance > 0 ? hit.point : to_public(self.simulation->pose(body).position);
            const Vec3 away = hit.distance > 0 ? -hit.normal : normalised(point - explosion.position);
            pushes.push_back({.body = hit.body, .linear = impulse * away, .point = point});
        }
        apply_impulse(pushes);
        return pushes;
    });
}

void World::apply_force(DeviceSpan<const std::array<float, 6>> forces, bool wakes) {
    call([&](Implementation& self) {
        check_span("forces", forces, self.bodies.size());
        self.simulation->add_forces({forces.data, forces.size}, wakes);
    });
}

}  // namespace cairn
