#include "api/implementation.hpp"
#include "shapes/cooking.hpp"

namespace cairn {

CookedShape CookedShape::cook(const Geometry& geometry) {
    const StandardFloatMode mode;
    return check::memory({" to cook a shape"}, [&] { return CookedShape(ShapeData::of(geometry)); });
}

int World::Implementation::add_shape(ShapeRecord record) {
    const int slot = shapes.add(std::move(record));
    simulation->set_shape(slot, shapes[slot].data, shapes[slot].material);
    return slot;
}

void World::Implementation::count_user(int shape, int change) {
    ShapeRecord& record = shapes.edit(shape);
    record.users += change;
    if (record.users > 0 || !record.removed) return;
    shapes.remove(shape);
    simulation->set_shape(shape, {}, {});
}

void World::Implementation::set_heights(int shape, const HeightPatch& patch) {
    ShapeRecord& record = shapes.edit(shape);
    Bounds changed = record.data->grid->bounds_near(patch);
    const Vector3<double> before = record.data->cooked.collider.half_extents;
    record.data = record.data->with_heights(patch);
    changed.include(record.data->grid->bounds_near(patch));
    const Vector3<double> half = record.data->cooked.collider.half_extents;
    simulation->set_shape(shape, record.data, record.material);

    // A body counts as two users: of its shape, and of its collider.
    for (int body = record.some_user, left = record.users / 2; left > 0;
         body = body + 1 < bodies.size() ? body + 1 : 0) {
        if (!bodies.has(body) || bodies[body].collider != shape) continue;
        if (left == record.users / 2) record.some_user = body;
        simulation->edit(
            GroundEdit{body, bodies[body].world, simulation->pose(body), changed, vector_cast<float>(half)},
            half.y != before.y);
        --left;
    }
}

ShapeId World::add_shape(const Geometry& geometry, const Material& material) {
    return edit([&](Implementation& self) {
        check_material(material);
        int own = -1;
        int& slot = self.batch ? self.batch->shape_like(geometry, material) : own;
        if (slot < 0) slot = self.add_shape({ShapeData::of(geometry), material});
        return self.handle<ShapeId>(slot);
    });
}

ShapeId World::add_shape(const CookedShape& cooked, const Material& material) {
    return edit([&](Implementation& self) {
        check_material(material);
        return self.handle<ShapeId>(self.add_shape({cooked.data_, material}));
    });
}

ShapeId World::add_shape(ShapeId original, const Material& material) {
    return edit([&](Implementation& self) {
        const int slot = self.slot("original", original);
        check_material(material);
        return self.handle<ShapeId>(self.add_shape({self.shapes[slot].data, material}));
    });
}

void World::remove_shape(ShapeId shape) {
    edit([&](Implementation& self) {
        const int slot = self.slot("shape", shape);
        self.require_no_batch("remove_shape");
        if (self.shapes[slot].removed) check::refuse("shape", "has been removed");
        self.shapes.edit(slot).removed = true;
        self.count_user(slot, 0);
    });
}

void World::set_heights(ShapeId shape, const HeightPatch& patch) {
    edit([&](Implementation& self) {
        const int slot = self.slot("shape", shape);
        self.require_no_batch("set_heights");
        const std::optional<HeightGrid>& grid = self.shapes[slot].data->grid;
        if (!grid) check::refuse("shape", "must be a HeightField");
        cooking::check_patch(patch, grid->view().cells.column + 1, grid->view().cells.row + 1);
        self.set_heights(slot, patch);
    });
}

const Geometry& World::geometry(ShapeId shape) const {
    return read([&](Implementation& self) -> const Geometry& {
        return self.shapes[self.slot("shape", shape)].data->geometry();
    });
}

Material World::material(ShapeId shape) const {
    return read([&](Implementation& self) { return self.shapes[self.slot("shape", shape)].material; });
}

}  // namespace cairn
