#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "compute/table.hpp"
#include "geometry/shape_data.hpp"

namespace cairn {

/// The MeshView of each shape that is a mesh or a height field, by the shape's slot. The CPU reads a mesh where it was
/// cooked. A GPU gets a copy, and of a height field that has changed it gets only the new tiles.
class MeshTable {
public:
    /// It points `on_device` at the device's views.
    MeshTable(Device& device, const MeshView*& on_device);

    /// With no mesh, the slot is empty.
    void set(int slot, const std::shared_ptr<const ShapeData>& mesh);
    /// Empties the slots from `count` on.
    void truncate(int count);

    /// Valid until the next change.
    [[nodiscard]] const MeshView* on_host() const { return views_.data(); }
    /// Sends the device what has changed. Returns whether its views moved. If it throws, it can be called again.
    bool upload();

private:
    /// The device's copy of a mesh.
    struct Copy {
        std::shared_ptr<const ShapeData> mesh;
        MeshView view;
        std::vector<std::shared_ptr<const HeightTile>> tiles{};
        std::vector<std::shared_ptr<const void>> arrays{};
        std::shared_ptr<const std::uint8_t> materials{};
    };

    struct Slot {
        std::shared_ptr<const ShapeData> mesh;
        std::shared_ptr<const Copy> copy;  // of what the device was last sent
        bool is_changed = false;
    };

    std::shared_ptr<const Copy> copy_of(const Slot& slot);
    void replace_copy(Slot& slot, std::shared_ptr<const Copy> copy) noexcept;
    void copy_grid(Copy& copy, const Copy* earlier);
    template <class T>
    const T* copy_array(Copy& copy, const T* items, std::size_t count);

    Device& device_;
    const MeshView*& on_device_;
    Table table_;
    std::vector<Slot> slots_;
    std::vector<MeshView> views_;
    std::vector<int> changed_;
    std::unordered_map<const ShapeData*, std::weak_ptr<const Copy>> copies_;  // for shapes that share a mesh
    bool has_moved_ = false;                                                  // since an upload last returned
};

}  // namespace cairn
