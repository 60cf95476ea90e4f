#include "world/mesh_table.hpp"

#include <utility>

namespace cairn {
namespace {

/// Starts to copy some items to new memory on the device, which lasts as long as the result.
template <class T>
std::shared_ptr<const T> send_to(Device& device, const T* items, std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    const std::shared_ptr<T> memory(static_cast<T*>(device.allocate(bytes)),
                                    [&device, bytes](T* unused) { device.release(unused, bytes); });
    device.start_copy(memory.get(), items, count);
    return memory;
}

}  // namespace

MeshTable::MeshTable(Device& device, const MeshView*& on_device)
    : device_(device), on_device_(on_device), table_(device) {
    table_.bind(Lifetime::Kept, on_device_);
}

void MeshTable::set(int slot, const std::shared_ptr<const ShapeData>& mesh) {
    if (slot >= std::ssize(slots_)) {
        if (!mesh) return;
        views_.resize(slot + 1);
        slots_.resize(slot + 1);
    }
    Slot& entry = slots_[slot];
    if (entry.mesh == mesh) return;
    if (!entry.is_changed) changed_.push_back(slot);
    entry.is_changed = true;
    entry.mesh = mesh;
    views_[slot] = mesh ? mesh->mesh_view() : MeshView{};
}

void MeshTable::truncate(int count) {
    for (int slot = count; slot < std::ssize(slots_); ++slot) set(slot, {});
}

bool MeshTable::upload() {
    // Removed meshes go first, to make room. A height field may yet lend its tiles to another.
    for (const int slot : changed_) {
        if (!slots_[slot].mesh || !slots_[slot].mesh->grid) replace_copy(slots_[slot], {});
    }
    has_moved_ |= table_.reserve(slots_.size(), table_.capacity() > 0 ? 0.5 : 0);
    // The test mode that poisons memory makes copies too, so that they are tested without a GPU.
    const bool needs_copies = device_.is_cuda() || device_.shuffles();
    for (; !changed_.empty(); changed_.pop_back()) {
        const int slot = changed_.back();
        Slot& entry = slots_[slot];
        if (entry.mesh && needs_copies) replace_copy(entry, copy_of(entry));
        device_.copy(const_cast<MeshView*>(on_device_) + slot, entry.copy ? &entry.copy->view : &views_[slot], 1);
        entry.is_changed = false;
    }
    return std::exchange(has_moved_, false);
}

std::shared_ptr<const MeshTable::Copy> MeshTable::copy_of(const Slot& slot) {
    if (const auto shared = copies_.find(slot.mesh.get()); shared != copies_.end()) return shared->second.lock();
    const ShapeData& mesh = *slot.mesh;
    auto copy = std::make_shared<Copy>(Copy{slot.mesh, mesh.mesh_view()});
    if (mesh.grid) {
        copy_grid(*copy, slot.copy.get());
    } else {
        MeshView& view = copy->view;
        view.vertices = copy_array(*copy, view.vertices, mesh.cooked.mesh.vertices.size());
        view.triangles = copy_array(*copy, view.triangles, mesh.cooked.mesh.triangles.size());
        view.nodes = copy_array(*copy, view.nodes, mesh.nodes.size());
    }
    if (mesh.palette) {
        const bool is_same = slot.copy && slot.copy->mesh->palette == mesh.palette;
        const std::vector<std::uint8_t>& indices = mesh.palette->indices;
        copy->materials = is_same ? slot.copy->materials : send_to(device_, indices.data(), indices.size());
        copy->view.materials() = copy->materials.get();
    }
    copies_.emplace(&mesh, copy);
    return copy;
}

void MeshTable::replace_copy(Slot& slot, std::shared_ptr<const Copy> copy) noexcept {
    const std::shared_ptr<const Copy> old = std::exchange(slot.copy, std::move(copy));
    if (old.use_count() == 1) copies_.erase(old->mesh.get());
}

void MeshTable::copy_grid(Copy& copy, const Copy* earlier) {
    GridView& grid = copy.view.grid;
    const int count = grid.tile_count();
    const bool is_alike = earlier != nullptr && std::ssize(earlier->tiles) == count;
    const HeightTile* const* const earlier_tiles = is_alike ? earlier->mesh->grid->view().tiles : nullptr;
    std::vector<const HeightTile*> pointers(count);
    copy.tiles.resize(count);
    for (int i = 0; i < count; ++i) {
        const bool is_same = is_alike && earlier_tiles[i] == grid.tiles[i];
        copy.tiles[i] = is_same ? earlier->tiles[i] : send_to(device_, grid.tiles[i], 1);
        pointers[i] = copy.tiles[i].get();
    }
    grid.nodes = copy_array(copy, grid.nodes, Tree::node_count(count));
    grid.tiles = copy_array(copy, pointers.data(), count);
    device_.backend().finish();
}

template <class T>
const T* MeshTable::copy_array(Copy& copy, const T* items, std::size_t count) {
    copy.arrays.emplace_back();
    copy.arrays.back() = send_to(device_, items, count);
    return static_cast<const T*>(copy.arrays.back().get());
}

}  // namespace cairn
