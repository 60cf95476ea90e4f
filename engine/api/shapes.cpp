#include "api/implementation.hpp"

namespace cairn {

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

ShapeId World::add_shape(const Geometry& geometry, const Material& material) {
    return edit([&](Implementation& self) {
        check_material(material);
        int own = -1;
        int& slot = self.batch ? self.batch->shape_like(geometry, material) : own;
        if (slot < 0) slot = self.add_shape({ShapeData::of(geometry), material});
        return self.handle<ShapeId>(slot);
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

const Geometry& World::geometry(ShapeId shape) const {
    return call(
        [&](Implementation& self) -> const Geometry& { return *self.shapes[self.slot("shape", shape)].data->source; });
}

Material World::material(ShapeId shape) const {
    return call([&](Implementation& self) { return self.shapes[self.slot("shape", shape)].material; });
}

}  // namespace cairn
