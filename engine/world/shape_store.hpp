#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "geometry/shape_data.hpp"
#include "shapes/collider_table.hpp"
#include "world/columns.hpp"
#include "world/mesh_table.hpp"
#include "world/undo_log.hpp"

namespace cairn {

/// A world's shapes, on the host and on the device. Meshes have memory of their own. Other new geometry is appended to
/// the arrays, which are rebuilt once about half of their contents belongs to removed shapes.
template <class Real>
class ShapeStore final : public Store {
public:
    explicit ShapeStore(const WorldContext<Real>& world);

    /// With no data, the slot is empty.
    void set(int slot, const std::shared_ptr<const ShapeData>& data, const Material& material);
    /// Empties the slots from `count` on.
    void truncate(int count);
    void keep_edits() noexcept override { log_.restart(slots_.size()); }
    void undo_edits() noexcept override;

    /// Valid until the next change.
    [[nodiscard]] Shapes<Real> on_host();
    /// Grows the device's arrays, and uploads what has changed. Returns whether any array moved.
    bool reserve(const Sizes& capacities) override;

private:
    struct Slot {
        std::shared_ptr<const ShapeData> data;
        Material material;
    };

    struct Placed {
        std::shared_ptr<const ShapeData> owner;  // keeps alive the geometry whose address is the key in placed_
        Shape<Real> shape;
        int users;
    };

    // The device's copy of an array. Its first `sent` items are up to date, but for those in `changed`.
    struct Copy {
        explicit Copy(Device& device) : table(device) {}

        Table table;
        std::size_t sent = 0;
        Range changed{};
        std::function<bool()> upload{};
    };

    template <class Pointer, class T>
    Copy& mirror(Pointer& pointer, const std::vector<T>& array);
    Shape<Real> place(const Slot& slot, const CookedGeometry& geometry);
    Shape<Real> with_materials(Shape<Real> shape, std::span<const Material> materials);
    void fill(int slot);
    void release(const CookedGeometry& geometry);
    void note_change(int slot);
    void rebuild();

    Device& device_;
    std::vector<Slot> slots_;
    UndoLog<Slot> log_;
    std::unordered_map<const CookedGeometry*, Placed> placed_;
    std::size_t weight_ = 0, dead_weight_ = 0;  // about how many items the arrays hold, and how many are unused

    MeshTable meshes_;
    ColliderTable<Real> colliders_;
    std::vector<Shape<Real>> shapes_;
    std::vector<Transform<Real>> given_frames_;
    std::vector<ChildShape<Real>> children_;
    std::vector<ChildFilter> child_filters_;
    std::vector<Bounds> nodes_;
    std::vector<PartMaterial<Real>> materials_;
    std::deque<Copy> copies_;
    std::array<Copy*, 2> by_slot_{};
    bool is_stale_ = false;  // an edit was cut short or undone, so only `slots_` can be trusted
};

extern template class ShapeStore<float>;
extern template class ShapeStore<double>;

}  // namespace cairn
