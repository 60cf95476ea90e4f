// What the host knows of a world. With the device's state, it is the whole of a snapshot.
#pragma once

#include <cairn/world.hpp>

#include "api/slots.hpp"
#include "geometry/shape_data.hpp"
#include "state/joints.hpp"

namespace cairn {

struct ShapeRecord {
    std::shared_ptr<const ShapeData> data{};
    Material material{};
    int users = 0;         // bodies
    bool removed = false;  // if so, its slot is freed when `users` reaches 0
    int some_user = 0;     // where set_heights starts to look for its bodies; it is not saved
};

struct BodyRecord {
    BodyDef def{};     // its pose and velocities are out of date
    int collider = 0;  // the shape that the device has: its own, or a copy in another frame
    double mass = 0;
    Vector3<double> inertia{};
    int world = 0, local = 0;
    std::vector<int> joints{};
};

struct JointRecord {
    JointHeader header{};                    // without its drive_rows and actuated
    unsigned free = 0;                       // the coordinates that may have drives
    Transform<double> frame_a{}, frame_b{};  // in the frames of the bodies' shapes, or in the world's
    double length = 0;                       // of a rod
    Strength<double> strength{};
    std::uint64_t user_data = 0;
    std::array<int, 2> geared{kFixed, kFixed};
    std::vector<std::pair<int, Freedom>> freedoms{};  // by coordinate, and only those that were set: they are large
    std::optional<double> side_cone{};                // a ball joint's
    std::optional<OrientationDrive> drive{};
    std::shared_ptr<const VehicleJoint> vehicle{};  // its `chassis` means nothing

    /// Whether the device has an Aim for it.
    [[nodiscard]] bool is_aimed() const { return side_cone || drive; }
    [[nodiscard]] bool is_free(int coordinate) const { return (free >> coordinate & 1) != 0; }

    [[nodiscard]] Freedom freedom(int coordinate) const {
        for (const auto& [k, freedom] : freedoms) {
            if (k == coordinate) return freedom;
        }
        return {};
    }

    /// Renumbers the bodies and joints that it names, for a copy of its world that begins at these.
    void shift(int first_body, int first_joint) {
        for (int* body : {&header.a, &header.b}) *body += *body == kFixed ? 0 : first_body;
        for (int& joint : geared) joint += joint == kFixed ? 0 : first_joint;
    }

    Freedom& edit_freedom(int coordinate) {
        for (auto& [k, freedom] : freedoms) {
            if (k == coordinate) return freedom;
        }
        return freedoms.emplace_back(coordinate, Freedom{}).second;
    }
};

struct Records {
    Slots<ShapeRecord> shapes;
    Slots<BodyRecord> bodies;
    Slots<JointRecord> joints;
    Settings settings;
    std::uint32_t tag = 0;  // Handle::world of this world's handles

    /// A transaction keeps or undoes each of these.
    template <class Visit>
    void for_each_slots(const Visit& visit) {
        visit(shapes);
        visit(bodies);
        visit(joints);
    }

    [[nodiscard]] const Slots<ShapeRecord>& slots_of(ShapeId /*kind*/) const { return shapes; }
    [[nodiscard]] const Slots<BodyRecord>& slots_of(BodyId /*kind*/) const { return bodies; }
    [[nodiscard]] const Slots<JointRecord>& slots_of(JointId /*kind*/) const { return joints; }

    template <class Id>
    [[nodiscard]] bool holds(Id handle) const {
        const auto& slots = slots_of(handle);
        return handle.world == tag && handle.index < std::uint32_t(slots.size()) && handle.generation % 2 == 1 &&
               slots.generations[int(handle.index)] == handle.generation;
    }

    /// The handle of what is in a slot, or last was. kFixed gives a default handle.
    template <class Id>
    [[nodiscard]] Id handle(int slot) const {
        return slot == kFixed ? Id{} : Id{std::uint32_t(slot), slots_of(Id{}).last_generation(slot), tag};
    }

    template <class Id>
    [[nodiscard]] std::vector<Id> handles() const {
        std::vector<Id> all;
        for (int slot = 0; slot < slots_of(Id{}).size(); ++slot) {
            if (slots_of(Id{}).is_live(slot)) all.push_back(handle<Id>(slot));
        }
        return all;
    }

    /// Throws unless the handle is good.
    template <class Id>
    [[nodiscard]] int slot(std::string_view field, Id handle) const {
        if (!holds(handle)) refuse_handle(field, handle.generation, handle.world == tag);
        return int(handle.index);
    }

    [[nodiscard]] const CookedGeometry& collider_of(int body) const {
        return shapes[bodies[body].collider].data->cooked;
    }

private:
    [[noreturn]] static void refuse_handle(std::string_view field, std::uint32_t generation, bool is_own);
};

}  // namespace cairn
