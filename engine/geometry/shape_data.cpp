#include "geometry/shape_data.hpp"

#include "shapes/cooking.hpp"

namespace cairn {
namespace {

std::shared_ptr<const Palette> palette_of(const std::vector<Material>& materials,
                                          const std::vector<std::uint8_t>& indices) {
    return indices.empty() ? nullptr : std::make_shared<const Palette>(Palette{materials, indices});
}

}  // namespace

std::shared_ptr<ShapeData> ShapeData::from(CookedGeometry cooked) {
    auto data = std::make_shared<ShapeData>();
    data->cooked = std::move(cooked);
    data->nodes = build_part_tree(data->cooked);
    return data;
}

std::shared_ptr<ShapeData> ShapeData::from(HeightGrid grid, std::shared_ptr<const Palette> palette) {
    auto data = std::make_shared<ShapeData>();
    data->cooked.collider = grid.collider();
    data->grid = std::move(grid);
    data->palette = std::move(palette);
    return data;
}

std::shared_ptr<const ShapeData> ShapeData::of(const Geometry& geometry) {
    // Cooking comes first, since it refuses a bad grid, and a nest that is too deep to copy.
    CookedGeometry cooked = cook(geometry);
    if (const auto* field = std::get_if<HeightField>(&geometry))
        return from(HeightGrid(*field), palette_of(field->materials, field->cell_materials));
    std::shared_ptr<ShapeData> data = from(std::move(cooked));
    if (const auto* mesh = std::get_if<Mesh>(&geometry))
        data->palette = palette_of(mesh->materials, mesh->triangle_materials);
    if (!data->is_mesh()) data->geometry_ = std::make_shared<const Geometry>(geometry);
    return data;
}

std::shared_ptr<const ShapeData> ShapeData::with_frame(const Transform<double>& other) const {
    std::shared_ptr<ShapeData> data = from(reframed(cooked, other));
    data->is_reframed = true;
    data->geometry_ = geometry_;
    return data;
}

std::shared_ptr<const ShapeData> ShapeData::with_heights(const HeightPatch& patch) const {
    HeightGrid changed = *grid;
    changed.overwrite(patch);
    return from(std::move(changed), palette);
}

const Geometry& ShapeData::geometry() const {
    const std::scoped_lock lock(mutex_);
    if (geometry_) return *geometry_;
    const auto painted = [&](auto surface, auto indices) {
        if (palette) surface.materials = palette->materials;
        if (palette) surface.*indices = palette->indices;
        return std::make_shared<const Geometry>(std::move(surface));
    };
    geometry_ = grid ? painted(grid->field(), &HeightField::cell_materials)
                     : painted(cooking::mesh_of(cooked.mesh), &Mesh::triangle_materials);
    return *geometry_;
}

MeshView ShapeData::mesh_view() const {
    MeshView view = grid ? MeshView{nullptr, nullptr, nullptr, grid->view()}
                         : MeshView{cooked.mesh.vertices.data(), cooked.mesh.triangles.data(), nodes.data(), {}};
    if (palette) view.materials() = palette->indices.data();
    return view;
}

std::span<const Material> ShapeData::materials() const {
    return palette ? palette->materials : std::span<const Material>();
}

int ShapeData::triangle_count() const {
    return grid ? 2 * grid->view().cells.column * grid->view().cells.row : int(cooked.mesh.triangles.size());
}

}  // namespace cairn
