#include "world/shape_store.hpp"

#include <algorithm>

namespace cairn {
namespace {

constexpr std::size_t kLeastWeightToRebuild = 1024;

std::size_t weight_of(const CookedGeometry& geometry) {
    return 1 + geometry.hull.edges.size() + geometry.children.size();
}

template <class Real>
Transform<Real> rounded(const Transform<double>& transform) {
    return {quaternion_cast<Real>(transform.rotation), vector_cast<Real>(transform.position)};
}

// Whether it has no more than the three coefficients that a Shape holds.
bool is_plain(const Material& material) {
    return material == Material{material.friction, material.restitution, material.rolling_resistance};
}

// About how many PartMaterials a shape has, but for its children's.
std::size_t materials_of(const ShapeData& data, const Material& material) {
    return data.materials().size() + std::size_t(!is_plain(material));
}

}  // namespace

template <class Real>
ShapeStore<Real>::ShapeStore(const WorldContext<Real>& world)
    : Store(world.storage), device_(world.device), meshes_(world.device, world.columns.shapes.meshes) {
    Shapes<Real>& view = world.columns.shapes;
    for_each_array([&](auto& pointer, const auto& array) { mirror(pointer, array); }, view.colliders,
                   colliders_.arrays());
    mirror(view.children, children_);
    mirror(view.child_filters, child_filters_);
    mirror(view.nodes, nodes_);
    mirror(view.materials, materials_);
    by_slot_ = {&mirror(view.shapes, shapes_), &mirror(view.given_frames, given_frames_)};
}

template <class Real>
template <class Pointer, class T>
typename ShapeStore<Real>::Copy& ShapeStore<Real>::mirror(Pointer& pointer, const std::vector<T>& array) {
    Copy& copy = copies_.emplace_back(device_);
    copy.table.bind(Lifetime::Kept, pointer);
    copy.upload = [this, &copy, &pointer, &array] {
        const bool moved = copy.table.reserve(array.size(), copy.table.capacity() > 0 ? 0.5 : 0);
        const auto send = [&](std::size_t begin, std::size_t end) {
            if (begin < end) device_.copy(const_cast<T*>(pointer) + begin, array.data() + begin, end - begin);
        };
        send(copy.changed.begin, std::min<std::size_t>(copy.changed.end, array.size()));
        send(copy.sent, array.size());
        copy.changed = {};
        copy.sent = array.size();
        return moved;
    };
    return copy;
}

template <class Real>
void ShapeStore<Real>::set(int slot, const std::shared_ptr<const ShapeData>& data, const Material& material) {
    if (is_stale_) rebuild();
    const std::size_t count = std::max<std::size_t>(slots_.size(), slot + 1);
    shapes_.resize(count);
    given_frames_.resize(count);
    slots_.resize(count);
    if (slots_[slot].data == data && slots_[slot].material == material) return;
    log_.save(slot, slots_[slot]);
    is_stale_ = true;
    if (const std::shared_ptr<const ShapeData>& old = slots_[slot].data; old && !old->is_mesh()) {
        release(old->cooked);
        for (const CookedChild& child : old->cooked.children) release(*child.geometry);
        dead_weight_ += old->cooked.children.size();
    }
    if (slots_[slot].data) dead_weight_ += materials_of(*slots_[slot].data, slots_[slot].material);
    slots_[slot] = {data, material};
    fill(slot);
    note_change(slot);
    if (2 * dead_weight_ > weight_ + slots_.size() + kLeastWeightToRebuild) rebuild();
    is_stale_ = false;
}

template <class Real>
void ShapeStore<Real>::note_change(int slot) {
    for (Copy* copy : by_slot_) {
        if (std::size_t(slot) >= copy->sent) continue;
        Range& changed = copy->changed;
        changed = {changed.begin < changed.end ? std::min(changed.begin, slot) : slot, std::max(changed.end, slot + 1)};
    }
}

template <class Real>
void ShapeStore<Real>::truncate(int count) {
    for (int slot = count; slot < static_cast<int>(slots_.size()); ++slot) set(slot, {}, {});
}

template <class Real>
void ShapeStore<Real>::undo_edits() noexcept {
    is_stale_ |= !log_.saved().empty() || slots_.size() != log_.kept_size();
    log_.undo(slots_);
}

template <class Real>
void ShapeStore<Real>::fill(int slot) {
    const auto& [data, material] = slots_[slot];
    shapes_[slot] = {};
    meshes_.set(slot, data && data->is_mesh() ? data : nullptr);
    if (!data) return;
    Shape<Real> shape = data->is_mesh() ? Shape<Real>{colliders_.add(data->cooked), 0, 0, 0, 0, data->triangle_count()}
                                        : place(slots_[slot], data->cooked);
    if (data->is_mesh()) shape.collider.data_index = slot;
    if (!data->cooked.children.empty()) shape.collider.data_index = static_cast<int>(children_.size());
    for (const CookedChild& child : data->cooked.children) {
        const Material& own = child.material ? *child.material : material;
        children_.push_back(
            {with_materials(place(slots_[slot], *child.geometry), {&own, 1}), rounded<Real>(child.pose), child.number});
        const CollisionFilter filter = child.filter.value_or(CollisionFilter{});
        child_filters_.push_back({{filter.layers, filter.mask}, int(child.filter.has_value())});
    }
    weight_ += data->cooked.children.size() + materials_of(*data, material);
    shapes_[slot] = with_materials(shape, data->materials().empty() ? std::span(&material, 1) : data->materials());
    given_frames_[slot] = rounded<Real>(inverse(data->cooked.frame));
}

template <class Real>
Shape<Real> ShapeStore<Real>::with_materials(Shape<Real> shape, std::span<const Material> materials) {
    shape.friction = Real(materials[0].friction);
    shape.restitution = Real(materials[0].restitution);
    shape.rolling_resistance = Real(materials[0].rolling_resistance);
    if (materials.size() == 1 && is_plain(materials[0])) return shape;
    shape.first_material = int(materials_.size());
    for (const Material& m : materials) {
        materials_.push_back({Real(m.friction), Real(m.static_friction.value_or(m.friction)), Real(m.restitution),
                              Real(m.rolling_resistance), m.friction_priority, m.id, m.friction_rule,
                              m.restitution_rule});
    }
    return shape;
}

template <class Real>
Shape<Real> ShapeStore<Real>::place(const Slot& slot, const CookedGeometry& geometry) {
    Placed& placed = placed_[&geometry];
    if (!placed.owner) {
        placed = {
            slot.data, {colliders_.add(geometry), 0, 0, 0, static_cast<int>(nodes_.size()), geometry.tree_leaves()}, 0};
        if (placed.shape.parts > 0) nodes_.insert(nodes_.end(), slot.data->nodes.begin(), slot.data->nodes.end());
        weight_ += weight_of(geometry);
    } else if (placed.users == 0) {
        dead_weight_ -= weight_of(geometry);
    }
    ++placed.users;
    return placed.shape;
}

template <class Real>
void ShapeStore<Real>::release(const CookedGeometry& geometry) {
    if (--placed_.at(&geometry).users == 0) dead_weight_ += weight_of(geometry);
}

template <class Real>
void ShapeStore<Real>::rebuild() {
    placed_.clear();
    colliders_ = {};
    children_ = {};
    child_filters_ = {};
    nodes_ = {};
    materials_ = {};
    weight_ = dead_weight_ = 0;
    for (int slot = 0; slot < static_cast<int>(slots_.size()); ++slot) fill(slot);
    meshes_.truncate(static_cast<int>(slots_.size()));
    for (Copy& copy : copies_) copy.sent = 0;
    is_stale_ = false;
}

template <class Real>
Shapes<Real> ShapeStore<Real>::on_host() {
    if (is_stale_) rebuild();
    return {shapes_.data(),    given_frames_.data(), children_.data(),      nodes_.data(),
            meshes_.on_host(), colliders_.view(),    child_filters_.data(), materials_.data()};
}

template <class Real>
bool ShapeStore<Real>::reserve(const Sizes& /*capacities*/) {
    if (is_stale_) rebuild();
    bool moved = meshes_.upload();
    for (const Copy& copy : copies_) moved |= copy.upload();
    return moved;
}

template class ShapeStore<float>;
template class ShapeStore<double>;

}  // namespace cairn
