// Shapes on the device.
#pragma once

#include "geometry/mesh_triangle.hpp"
#include "math/rotation.hpp"
#include "shapes/collider_view.hpp"
#include "state/constants.hpp"
#include "state/materials.hpp"

namespace cairn {

template <class Real>
struct Shape {
    Collider<Real> collider;
    Real friction, restitution, rolling_resistance;
    int first_node;  // of the tree of a compound's children
    int parts;       // triangles or children; 0 if there is only one, which needs no tree
    /// Or −1, if it has one material, and the three coefficients above are all there is to that.
    int first_material = -1;

    /// The speculative margin: how near another part must be to get a contact, apart from their motion.
    [[nodiscard]] CAIRN_KERNEL Real margin() const {
        return lesser(Real(kContactMargin), Real(kMarginPerRadius) * collider.outer_radius);
    }

    /// Of a dynamic body's shape: whether it is so large, and so thin or hollow, that the other could get through it.
    [[nodiscard]] CAIRN_KERNEL bool is_wall_to(const Shape& other) const {
        return collider.outer_radius >= 2 * other.collider.outer_radius &&
               (parts > 0 || collider.outer_radius > 4 * collider.inner_radius);
    }
};

/// Two parts count as touching if they are this near.
template <class Real>
CAIRN_KERNEL Real slop_between(const Shape<Real>& a, const Shape<Real>& b) {
    return Real(kSlopPerMargin) * lesser(a.margin(), b.margin());
}

template <class Real>
struct ChildShape {
    Shape<Real> shape;
    Transform<Real> pose;  // in the compound's frame
    int number;            // its index among the children that the user gave
};

/// The layers and the mask of a part.
struct PartFilter {
    std::uint32_t layers, mask;

    [[nodiscard]] CAIRN_KERNEL bool meets(const PartFilter& other) const {
        return (layers & other.mask) != 0 && (other.layers & mask) != 0;
    }
};

struct ChildFilter {
    PartFilter own;
    int has_own;  // if not, the child has its body's
};

/// One convex part of a shape: all of it, a child of a compound, or a triangle of a mesh.
template <class Real>
struct ShapePart {
    const Shape<Real>* shape;       // a child's own
    const ChildShape<Real>* child;  // null unless it is one
    int triangle;

    /// If it may be a triangle, use Shapes::convex.
    [[nodiscard]] CAIRN_KERNEL Part<Real> solid() const { return {shape->collider, nullptr}; }

    /// Its rotation, and its offset from the body's centre, for a body that has this rotation.
    [[nodiscard]] CAIRN_KERNEL Transform<Real> on(const Quaternion<Real>& rotation) const {
        if (child == nullptr) return {rotation, {}};
        return {rotation * child->pose.rotation, rotate(rotation, child->pose.position)};
    }
};

/// Finds a shape's parts, as a Tree does its leaves.
struct PartTree {
    Tree tree;
    const GridView* grid;  // takes the tree's place for a height field

    template <class Visit>
    CAIRN_KERNEL void for_each_overlap(const Bounds& box, const Visit& visit) const {
        if (grid != nullptr) return grid->for_each_overlap(box, visit);
        tree.for_each_overlap(box, visit);
    }

    template <class DistanceTo, class Limit, class Visit>
    CAIRN_KERNEL void for_each_nearest(const DistanceTo& distance_to, const Limit& limit, const Visit& visit) const {
        if (grid != nullptr) return grid->for_each_nearest(distance_to, limit, visit);
        tree.for_each_nearest(distance_to, limit, visit);
    }
};

template <class Real>
struct Shapes {
    const Shape<Real>* shapes;
    const Transform<Real>* given_frames;  // the frame that each shape was given in, in its collider's
    const ChildShape<Real>* children;
    const Bounds* nodes;  // of compounds' trees
    const MeshView* meshes;
    ColliderView<Real> colliders;
    const ChildFilter* child_filters;  // beside `children`
    const PartMaterial<Real>* materials;

    CAIRN_KERNEL const Shape<Real>& operator[](int shape) const { return shapes[shape]; }

    /// False if the world has never had a compound or a mesh.
    [[nodiscard]] bool has_any_parts() const { return children != nullptr || meshes != nullptr; }

    [[nodiscard]] CAIRN_KERNEL ShapePart<Real> part(int shape, int index) const {
        const Collider<Real>& collider = shapes[shape].collider;
        if (collider.kind != ShapeKind::Compound) return {shapes + shape, nullptr, index};
        const ChildShape<Real>* child = children + collider.data_index + index;
        return {&child->shape, child, 0};
    }

    /// What collision takes. A triangle is unpacked into `storage`, to which the result then points.
    [[nodiscard]] CAIRN_KERNEL Part<Real> convex(const ShapePart<Real>& part, MeshTriangle<Real>& storage) const {
        const Collider<Real>& collider = part.shape->collider;
        if (collider.kind != ShapeKind::Mesh) return part.solid();
        storage = MeshTriangle<Real>::of(meshes[collider.data_index], part.triangle);
        return {collider, &storage};
    }

    /// The index of a part as the user gave it: of the child or the triangle, or else 0.
    [[nodiscard]] CAIRN_KERNEL int number_of(const ShapePart<Real>& part) const {
        if (part.child != nullptr) return part.child->number;
        const Collider<Real>& collider = part.shape->collider;
        return collider.kind == ShapeKind::Mesh ? meshes[collider.data_index].source_index(part.triangle) : 0;
    }

    [[nodiscard]] CAIRN_KERNEL PartMaterial<Real> material_of(const ShapePart<Real>& part) const {
        const Shape<Real>& shape = *part.shape;
        if (shape.first_material < 0)
            return PartMaterial<Real>::plain(shape.friction, shape.restitution, shape.rolling_resistance);
        const bool is_mesh = shape.collider.kind == ShapeKind::Mesh;
        return materials[shape.first_material +
                         (is_mesh ? meshes[shape.collider.data_index].material_of(part.triangle) : 0)];
    }

    [[nodiscard]] CAIRN_KERNEL PairMaterial<Real> pair_material(const ShapePart<Real>& a,
                                                                const ShapePart<Real>& b) const {
        return {material_of(a), material_of(b)};
    }

    [[nodiscard]] CAIRN_KERNEL PartTree tree_of(const Shape<Real>& shape) const {
        if (shape.collider.kind != ShapeKind::Mesh) return {{nodes + shape.first_node, shape.parts}, nullptr};
        const MeshView& mesh = meshes[shape.collider.data_index];
        return {{mesh.nodes, shape.parts}, mesh.is_grid() ? &mesh.grid : nullptr};
    }
};

}  // namespace cairn
