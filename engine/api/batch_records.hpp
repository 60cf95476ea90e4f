#pragma once

#include <map>
#include <set>
#include <string>

#include "api/records.hpp"
#include "world/edits.hpp"

namespace cairn {

/// The extra records of a World that belongs to a Batch. A batch never reuses a body's or a joint's slot, so each
/// member world's slots are contiguous.
struct BatchRecords {
    struct BuiltBody {
        BodyDef def;
        BodyInput<double> input;
    };

    struct MemberWorld {
        int first_body, first_joint;
        bool sleeps = true;
        std::vector<BuiltBody> bodies{};
        std::vector<JointRecord> joints{};
    };

    Settings given;  // by the WorldDef
    std::vector<MemberWorld> worlds{};
    bool is_building = false;
    std::set<int> failed{};
    std::map<int, WideEdit<double>> wide_joints{};  // as they were built
    std::map<std::string, int> shapes{};            // by their geometry and material

    /// Refuses the call unless it comes from within Batch::add_world.
    void require_building(std::string_view what) const;
    /// The slot of an equal shape, or else -1, which the caller replaces.
    int& shape_like(const Geometry& geometry, const Material& material);
    void forget_shapes_not_in(const Slots<ShapeRecord>& slots) noexcept;
};

}  // namespace cairn
