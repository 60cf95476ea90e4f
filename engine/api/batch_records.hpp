#pragma once

#include <cairn/actuator.hpp>
#include <cairn/batch_arrays.hpp>
#include <map>
#include <set>
#include <string>

#include "api/records.hpp"
#include "world/edits.hpp"
#include "world/joined_states.hpp"

namespace cairn {

class BatchTables;

/// The extra records of a World that belongs to a Batch. A batch never reuses a body's or a joint's slot, so each
/// member world's slots are contiguous.
struct BatchRecords {
    struct BuiltBody {
        BodyDef def;
        BodyInput<double> input;
    };

    struct MemberWorld {
        int first_body, first_joint;
        int body_count = 0, joint_count = 0;
        bool sleeps = true;
        Vec3 gravity{};  // that it began with
        // As its `build` left them. A copy of a snapshot has none.
        std::vector<BuiltBody> bodies{};
        std::vector<JointRecord> joints{};
    };

    struct Original {
        Records records;
        HostState state;
        std::vector<std::byte> bytes{};  // if it was read from these, which then hold the names of its columns
    };

    Settings given;  // by the WorldDef
    std::vector<MemberWorld> worlds{};
    std::optional<Original> original{};  // if the worlds are copies of a snapshot
    bool is_building = false;
    std::set<int> failed{};
    std::map<int, WideEdit<double>> wide_joints{};  // as they were built
    std::map<std::string, int> shapes{};            // by their geometry and material
    std::set<int> damaged{};                        // the worlds that may have lost a joint, or have a frozen body
    std::vector<Accelerometer> accelerometers{};
    std::vector<SceneActuator> actuators{};
    std::vector<JointDrive> own_drives{};                 // of their joints, without them
    bool has_set_drives = false, has_set_masses = false;  // from arrays, so the device may know better than the records
    std::shared_ptr<const BatchTables> tables{};          // made when they are next needed

    /// How a world's body or joint was when it was built or copied, or null if its slot was empty. The indices in a
    /// copy's are those of the original.
    [[nodiscard]] const BodyDef* built_body(int world, int local) const;
    [[nodiscard]] const JointRecord* built_joint(int world, int local) const;

    /// Refuses the call unless it comes from within Batch::add_world.
    void require_building(std::string_view what) const;
    /// The slot of an equal shape, or else -1, which the caller replaces.
    int& shape_like(const Geometry& geometry, const Material& material);
    void forget_shapes_not_in(const Slots<ShapeRecord>& slots) noexcept;
};

}  // namespace cairn
