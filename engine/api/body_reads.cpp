#include "api/implementation.hpp"

namespace cairn {

Pose World::pose(BodyId body) const {
    return read([&](Implementation& self) -> Pose {
        const Transform<double> pose = self.pose_of(self.slot("body", body));
        return {to_public(pose.position), to_public(pose.rotation)};
    });
}

BodyState World::state(BodyId body) const {
    return read([&](Implementation& self) -> BodyState {
        const int slot = self.slot("body", body);
        const Transform<double> pose = self.pose_of(slot);
        const Spatial<double> velocity = self.simulation->velocity(slot);
        return {to_public(pose.position), to_public(pose.rotation), to_public(velocity.linear),
                to_public(velocity.angular)};
    });
}

std::vector<BodyState> World::states(std::span<const BodyId> bodies) const {
    auto states = check::memory({" for the states of ", bodies.size(), " bodies"},
                                [&] { return std::vector<BodyState>(bodies.size()); });
    for (std::size_t i = 0; i < bodies.size(); ++i)
        states[i] = check::item("bodies", i, [&] { return state(bodies[i]); });
    return states;
}

Vec3 World::velocity_at(BodyId body, const Vec3& point) const {
    return read([&](Implementation& self) {
        const int slot = self.slot("body", body);
        const Spatial<double> velocity = self.simulation->velocity(slot);
        return to_public(velocity.linear +
                         cross(velocity.angular, check::vector("point", point) - self.simulation->pose(slot).position));
    });
}

MassProperties World::mass_properties(BodyId body) const {
    return read([&](Implementation& self) -> MassProperties {
        const int slot = self.slot("body", body);
        const Transform<double>& frame = self.collider_of(slot).frame;
        const BodyRecord& record = self.bodies[slot];
        const double mass = self.present_mass(slot);
        return {mass, to_public(frame.position), to_public(record.inertia * (mass > 0 ? mass / record.mass : 1)),
                to_public(frame.rotation)};
    });
}

Extent World::extent(BodyId body) const {
    return read([&](Implementation& self) -> Extent {
        const int slot = self.slot("body", body);
        Transform<double> pose = self.simulation->pose(slot);
        Vector3<double> half = half_extents(self.collider_of(slot).collider, pose.rotation);
        if (const std::optional<HeightGrid>& grid = self.shapes[int(self.bodies[slot].def.shape.index)].data->grid) {
            pose.position += rotate(pose.rotation, vector_cast<double>(grid->bounds().centre()));
            half = rotated_extents(vector_cast<double>(grid->bounds().size()) * 0.5, pose.rotation);
        }
        return {to_public(pose.position - half), to_public(pose.position + half)};
    });
}

BodyActivity World::activity(BodyId body) const {
    return call([&](Implementation& self) {
        const int slot = self.slot("body", body);
        return self.bodies[slot].mass > 0 ? self.simulation->activity(slot) : BodyActivity{.island = body.index};
    });
}

std::uint64_t World::user_data(BodyId body) const {
    return read([&](Implementation& self) { return self.bodies[self.slot("body", body)].def.user_data; });
}

std::vector<BodyId> World::bodies() const {
    return read([&](Implementation& self) { return self.handles<BodyId>(); });
}

BodyId World::body_at(std::size_t index) const {
    return read([&](Implementation& self) {
        return index < std::size_t(self.bodies.size()) && self.bodies.is_live(int(index))
                   ? self.handle<BodyId>(int(index))
                   : BodyId{};
    });
}

std::span<const RenderPose> World::poses() const {
    return call([&](Implementation& self) -> std::span<const RenderPose> {
        return {self.simulation->poses(false), std::size_t(self.bodies.size())};
    });
}

DeviceSpan<const RenderPose> World::device_poses() const {
    return call([&](Implementation& self) -> DeviceSpan<const RenderPose> {
        return {self.simulation->poses(true), std::size_t(self.bodies.size())};
    });
}

DeviceSpan<const std::array<float, 6>> World::device_velocities() const {
    return call([&](Implementation& self) -> DeviceSpan<const std::array<float, 6>> {
        return {self.simulation->device_velocities(), std::size_t(self.bodies.size())};
    });
}

}  // namespace cairn
