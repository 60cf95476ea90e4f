#pragma once

#include <cairn/shape.hpp>
#include <deque>
#include <vector>

#include "broad_phase/mesh_tree.hpp"
#include "compute/table.hpp"
#include "shapes/collider_table.hpp"
#include "world/step_view.hpp"

namespace cairn {

/// A world's shapes. The host's arrays only ever grow, and their new ends are copied to the device.
template <class Real>
class ShapeStore {
public:
    ShapeStore(Device& device, StepView<Real>& view) : device_(device) {
        for_each_array([&](auto& pointer, const auto& array) { mirror(pointer, array); }, view.colliders,
                       colliders_.arrays());
        mirror(view.shapes, shapes_);
        mirror(view.broad_phase.mesh_nodes, mesh_nodes_);
    }

    void add(CookedGeometry geometry, const Material& material) {
        Shape<Real> shape{};
        shape.first_node = static_cast<int>(mesh_nodes_.size());
        shape.triangles = static_cast<int>(geometry.triangles.size());
        const std::vector<Bounds> nodes = build_mesh_tree(geometry.triangles);
        mesh_nodes_.insert(mesh_nodes_.end(), nodes.begin(), nodes.end());
        shape.collider = colliders_.add(geometry);
        add(shape, material);
    }

    void add_variant(int original, const Material& material) { add(shapes_[original], material); }

    [[nodiscard]] bool any_restitution() const { return any_restitution_; }

    /// Says whether a pointer of the view changed.
    bool upload() {
        bool moved = false;
        for (const auto& upload_new_end : uploads_) moved |= upload_new_end();
        return moved;
    }

private:
    void add(Shape<Real> shape, const Material& material) {
        shape.friction = Real(material.friction);
        shape.restitution = Real(material.restitution);
        shape.rolling_resistance = Real(material.rolling_resistance);
        any_restitution_ |= material.restitution > 0;
        shapes_.push_back(shape);
    }

    template <class Pointer, class T>
    void mirror(Pointer& pointer, const std::vector<T>& array) {
        Table& table = tables_.emplace_back(device_);
        table.bind(Lifetime::Kept, pointer);
        uploads_.push_back([this, &table, &pointer, &array, sent = std::size_t{0}]() mutable {
            const bool moved = table.reserve(array.size(), sent > 0 ? 0.5 : 0);
            device_.copy(const_cast<T*>(pointer) + sent, array.data() + sent, array.size() - sent);
            sent = array.size();
            return moved;
        });
    }

    Device& device_;
    ColliderTable<Real> colliders_;
    std::vector<Shape<Real>> shapes_;
    std::vector<Bounds> mesh_nodes_;
    bool any_restitution_ = false;
    std::deque<Table> tables_;
    std::vector<std::function<bool()>> uploads_;
};

}  // namespace cairn
