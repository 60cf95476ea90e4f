#pragma once

#include <cairn/handle.hpp>
#include <cairn/vec3.hpp>
#include <cstdint>
#include <vector>

namespace cairn {

/// Body a has the lower index.
struct ContactEvent {
    BodyId a{}, b{};
};

/// The fastest of the new impacts between two bodies. Body a has the lower index.
struct HitEvent {
    BodyId a{}, b{};
    Vec3 point{};
    Vec3 normal{};                                 ///< From b towards a.
    double speed = 0;                              ///< At which they came together, along the normal.
    std::uint32_t material_a = 0, material_b = 0;  ///< The Material::id of each part.
};

struct SensorEvent {
    BodyId sensor{}, visitor{};
};

/// The joint has been removed.
struct BreakEvent {
    JointId joint{};
    BodyId body_a{}, body_b{};
    std::uint64_t user_data = 0;
};

/// What happened in one step. Each list is in order of index. Removing a body ends its contacts and its overlaps with
/// sensors, so the handles in `contacts_ended` and `sensors_left` may be stale.
struct Events {
    std::vector<ContactEvent> contacts_begun{}, contacts_ended{};
    std::vector<HitEvent> hits{};
    std::vector<SensorEvent> sensors_entered{}, sensors_left{};
    std::vector<BreakEvent> joints_broken{};
    std::vector<BodyId> fell_asleep{}, woke{};
    std::vector<BodyId> moved{};  ///< Those that were awake, or kinematic and in motion.
    /// Bodies that left the world's range, or were given a force that is not finite. Each has been made static where it
    /// last was, with a mask of 0 and no joints. They are listed whatever their BodyDef::reports.
    std::vector<BodyId> frozen{};
};

/// Where two parts touched in the last step. Body a has the lower index, and the forces are those on it. They are means
/// over the step, so times its length they sum to the change of momentum.
struct Contact {
    BodyId a{}, b{};
    int part_a = 0, part_b = 0;  ///< A compound's child or a mesh's triangle. Otherwise 0.
    Vec3 point{};                ///< The centre of pressure.
    Vec3 normal{};               ///< From b towards a.
    double gap = 0;              ///< The least, when the contact was found. Negative for an overlap.
    double normal_force = 0;
    Vec3 friction_force{};
    int colour = 0;                                ///< The solver's: contacts of one colour are solved at once.
    std::uint32_t material_a = 0, material_b = 0;  ///< The Material::id of each part.
};

}  // namespace cairn
