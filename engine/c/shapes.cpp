#include "calls.hpp"

using namespace cairn;
using namespace cairn::c;

static_assert(CAIRN_HOLE == kHole);

struct cairn_cooked_shape {
    CookedShape shape;
};

cairn_result cairn_material_init(cairn_material* material, size_t size) {
    return init<Material>(material, size);
}

cairn_result cairn_geometry_init(cairn_geometry* geometry, size_t size) {
    return init<Geometry>(geometry, size);
}

cairn_result cairn_child_init(cairn_child* child, size_t size) {
    return init<Child>(child, size);
}

cairn_result cairn_height_patch_init(cairn_height_patch* patch, size_t size) {
    return init<HeightPatch>(patch, size);
}

cairn_result cairn_geometry_child(const cairn_geometry* geometry, size_t index, cairn_child* child) {
    return give("child", child, [&] {
        const cairn_geometry parent = within("geometry", [&] { return completed<Geometry>(&required("", geometry)); });
        const std::size_t count = parent.type == CAIRN_GEOMETRY_COMPOUND ? parent.child_count : 0;
        if (index >= count) refuse("index", "must be below the count of children, " + std::to_string(count));
        return within("geometry.children", [&] { return completed<Child>(&required("", parent.children), index); });
    });
}

cairn_result cairn_geometry_material(const cairn_geometry* geometry, size_t index, cairn_material* material) {
    return give("material", material, [&] {
        const cairn_geometry owner = within("geometry", [&] { return completed<Geometry>(&required("", geometry)); });
        const bool has_materials = owner.type == CAIRN_GEOMETRY_MESH || owner.type == CAIRN_GEOMETRY_HEIGHT_FIELD;
        const std::size_t count = has_materials ? owner.material_count : 0;
        if (index >= count) refuse("index", "must be below the count of materials, " + std::to_string(count));
        return within("geometry.materials", [&] { return completed<Material>(&required("", owner.materials), index); });
    });
}

cairn_result cairn_scaled(const cairn_geometry* geometry, cairn_vec3 scale, const cairn_geometry** result) {
    return give_owned("result", result, [&] {
        return allocated<cairn_geometry>(scaled(read<Geometry>("geometry", geometry), read<Vec3>("scale", scale)));
    });
}

cairn_result cairn_triangulate(const cairn_geometry* geometry, int32_t segments, const cairn_geometry** mesh) {
    return give_owned("mesh", mesh, [&] {
        return allocated<cairn_geometry>(Geometry(triangulate(read<Geometry>("geometry", geometry), segments)));
    });
}

cairn_result cairn_cooked_shape_create(const cairn_geometry* geometry, cairn_cooked_shape** cooked) {
    return give_owned("cooked", cooked,
                      [&] { return new cairn_cooked_shape{CookedShape::cook(read<Geometry>("geometry", geometry))}; });
}

void cairn_cooked_shape_destroy(cairn_cooked_shape* cooked) {
    delete cooked;
}

cairn_result cairn_world_add_shape(cairn_world* world, const cairn_geometry* geometry, const cairn_material* material,
                                   cairn_shape_id* shape) {
    return give("shape", shape, [&] {
        return of(world).add_shape(read<Geometry>("geometry", geometry),
                                   read_or_default<Material>("material", material));
    });
}

cairn_result cairn_world_add_cooked_shape(cairn_world* world, const cairn_cooked_shape* cooked,
                                          const cairn_material* material, cairn_shape_id* shape) {
    return give("shape", shape, [&] {
        return of(world).add_shape(required("cooked", cooked).shape, read_or_default<Material>("material", material));
    });
}

cairn_result cairn_world_add_shared_shape(cairn_world* world, cairn_shape_id original, const cairn_material* material,
                                          cairn_shape_id* shape) {
    return give("shape", shape,
                [&] { return of(world).add_shape(id(original), read_or_default<Material>("material", material)); });
}

cairn_result cairn_world_remove_shape(cairn_world* world, cairn_shape_id shape) {
    return guarded([&] { of(world).remove_shape(id(shape)); });
}

bool cairn_world_contains_shape(const cairn_world* world, cairn_shape_id shape) {
    return world != nullptr && world->world.contains(id(shape));
}

cairn_result cairn_world_geometry(const cairn_world* world, cairn_shape_id shape, const cairn_geometry** geometry) {
    return give_owned("geometry", geometry, [&] { return allocated<cairn_geometry>(of(world).geometry(id(shape))); });
}

cairn_result cairn_world_material(const cairn_world* world, cairn_shape_id shape, cairn_material* material) {
    return give("material", material, [&] { return of(world).material(id(shape)); });
}

cairn_result cairn_world_set_heights(cairn_world* world, cairn_shape_id shape, const cairn_height_patch* patch) {
    return guarded([&] { of(world).set_heights(id(shape), read<HeightPatch>("patch", patch)); });
}
