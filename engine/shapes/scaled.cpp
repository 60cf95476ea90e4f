// `scaled`: scales a shape along each axis. A shape whose kind cannot take the scale, such as a sphere that is
// stretched, becomes a hull.
#include <cairn/shape.hpp>

#include "checks/checks.hpp"
#include "shapes/cooking.hpp"

namespace cairn {
namespace {

using Vector = Vector3<double>;

/// A visitor of Geometry. A negative scale mirrors the shape.
struct Stretch {
    Vector scale;
    Vector size = abs_each(scale);

    [[nodiscard]] Vec3 of(const Vec3& point) const {
        return to_public(multiply_each(vector_cast<double>(point), scale));
    }
    [[nodiscard]] bool is_uniform() const { return size.x == size.y && size.y == size.z; }

    Geometry operator()(const Plane& plane) const { return plane; }
    Geometry operator()(const Box& box) const { return Box{Stretch{size}.of(box.half_extents)}; }
    Geometry operator()(const Sphere& s) const {
        return is_uniform() ? Geometry{Sphere{s.radius * size.x}} : as_hull(s);
    }

    Geometry operator()(const Capsule& c) const {
        return is_uniform() ? Geometry{Capsule{c.radius * size.x, c.half_height * size.y}} : as_hull(c);
    }

    Geometry operator()(const Cylinder& c) const {
        return size.x == size.z ? Geometry{Cylinder{c.radius * size.x, c.half_height * size.y}} : as_hull(c);
    }

    Geometry operator()(Hull hull) const {
        for (Vec3& point : hull.points) point = of(point);
        return hull;
    }

    Geometry operator()(Mesh mesh) const {
        for (Vec3& vertex : mesh.vertices) vertex = of(vertex);
        if (scale.x * scale.y * scale.z > 0) return mesh;
        for (auto& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
        return mesh;
    }

    Geometry operator()(HeightField field) const {
        if (least_of(scale) < 0) return (*this)(cooking::mesh_of(field));
        for (double& height : field.heights) height *= scale.y;
        field.spacing_x *= scale.x;
        field.spacing_z *= scale.z;
        return field;
    }

    Geometry operator()(Compound compound) const {
        for (Child& child : compound.children) {
            const Quaternion<double> rotation = check::rotation("rotation", child.rotation);
            // A non-uniform scale shears a rotated child, so its rotation is first baked into its points.
            const bool keeps_angles = length_squared(rotation.xyz()) == 0 || (scale.x == scale.y && scale.y == scale.z);
            if (!keeps_angles) child.geometry = rotated(child.geometry, rotation);
            if (!keeps_angles) child.rotation = {};
            child.geometry = std::visit(*this, child.geometry);
            child.position = of(child.position);
        }
        return compound;
    }

private:
    [[nodiscard]] Geometry as_hull(const Geometry& geometry) const {
        return (*this)(Hull{triangulate(geometry).vertices});
    }

    static Geometry rotated(Geometry geometry, const Quaternion<double>& rotation) {
        const auto rotate_point = [&](Vec3& point) { point = to_public(rotate(rotation, vector_cast<double>(point))); };
        if (auto* compound = std::get_if<Compound>(&geometry)) {
            for (Child& child : compound->children) {
                rotate_point(child.position);
                child.rotation = to_public(rotation * check::rotation("rotation", child.rotation));
            }
            return geometry;
        }
        Hull hull{triangulate(geometry).vertices};
        for (Vec3& point : hull.points) rotate_point(point);
        return hull;
    }
};

}  // namespace

Geometry scaled(const Geometry& geometry, const Vec3& scale) {
    const Stretch stretch{check::vector("scale", scale)};
    if (least_of(stretch.size) == 0) check::refuse("scale", "must not be zero along any axis");
    cooking::check_nesting(geometry);
    return std::visit(stretch, geometry);
}

}  // namespace cairn
