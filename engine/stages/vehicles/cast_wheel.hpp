// A wheel is a cylinder, cast down its suspension. What it meets is then taken as a plane, on which its middle stands.
#pragma once

#include "stages/vehicles/chassis.hpp"
#include "state/shape_cast.hpp"

namespace cairn {

template <class Real>
class CastWheel {
public:
    CAIRN_KERNEL CastWheel(const Chassis<Real>& chassis, int wheel)
        : chassis_(chassis),
          view_(chassis.view),
          wheel_(wheel),
          spec_(chassis.spec.wheels[wheel]),
          most_(fma(kOvertravel, spec_.radius, spec_.travel)),
          down_(vector_cast<double>(-chassis.up)),
          nearest_{-1, 0, {}, {}, double(most_)} {
        const Real radius = spec_.radius;
        const Real half = spec_.half_width;
        const Real outer = sqrt(square(radius) + square(half));
        const Quaternion<Real> axle_along_y = rotation_by(unit_axis<Real>(0) * (kPi<Real> / 2));
        start_ = {{{{radius, half, radius}, ShapeKind::Cylinder, outer, lesser(radius, half), outer, 0}, nullptr},
                  {normalised(quaternion_cast<double>(chassis.axes_of(wheel) * axle_along_y)),
                   chassis.place.position + vector_cast<double>(chassis.centre_of(wheel, most_))}};
    }

    CAIRN_KERNEL void against_all() {
        Bounds path = start_.bounds(0);
        path.include(
            QueryPart<Real>{start_.part, {start_.pose.rotation, add_scaled(start_.pose.position, down_, most_)}}.bounds(
                0));
        path.low.w = path.high.w = float(view_.bodies.identity[chassis_.body].world);
        for (int kind = 0; kind < kTreeKinds; ++kind) {
            view_.trees.tree(kind).for_each_overlap(path,
                                                    [&](int leaf) { against_another(view_.trees.bodies[kind][leaf]); });
        }
    }

    // Each body is searched afresh, since the search passes over what is only just nearer, and the trees' order must
    // not matter.
    CAIRN_KERNEL void against_another(int body) {
        const QueryHit before = nearest_;
        const int part = part_;
        nearest_ = {-1, 0, {}, {}, double(most_)};
        against(body);
        if (nearest_.body >= 0 && nearest_.precedes(before)) return;
        nearest_ = before;
        part_ = part;
    }

    CAIRN_OUTLINED void against(int body) {
        const Placement<Real>& place = view_.bodies.placement[body];
        if (body == chassis_.body || place.role != Role::Solid || !view_.may_pair(view_.joined, chassis_.body, body))
            return;
        const Shape<Real>& shape = view_.shapes[place.shape];
        if (shape.parts == 0) return against_part(body, 0);
        const Transform<double> into =
            inverse(Transform<double>{quaternion_cast<double>(place.rotation), place.position});
        const Bounds box =
            QueryPart<Real>{start_.part, into * start_.pose}.bounds(8 * kEpsilon<float> * shape.collider.outer_radius);
        const bool is_mesh = shape.collider.kind == ShapeKind::Mesh;
        const auto in_frame = [&](const Vector3<double>& v) { return vector_cast<Real>(rotate(into.rotation, v)); };
        const InMesh mesh{body, into * start_.pose.position, in_frame(down_),
                          in_frame(rotate(start_.pose.rotation, unit_axis<double>(1)))};
        // On a mesh, the face that it lands on is found first. Few other triangles then need the search.
        for (int pass = is_mesh ? 0 : 1; pass < 2; ++pass) {
            view_.shapes.tree_of(shape).for_each_nearest(
                SweptBox::of(box, mesh.down), [&] { return float(nearest_.distance); },
                [&](int part) {
                    if (!is_mesh || needs_search(mesh, part, pass == 0)) against_part(body, part);
                });
        }
    }

    [[nodiscard]] CAIRN_KERNEL WheelCast<Real> result() const {
        if (nearest_.body < 0) return {-1, 0, 0, {}, 0, 0};
        const Vector3<Real> normal = normalised(vector_cast<Real>(nearest_.normal));
        const Vector3<Real> axle = rotate(chassis_.axes_of(wheel_), unit_axis<Real>(2));
        const Real of_rim = spec_.half_width * abs(dot(normal, axle)) / dot(normal, chassis_.up);
        const Real compression = most_ - Real(nearest_.distance) - of_rim;
        if (compression < 0) return {-1, 0, 0, {}, 0, 0};
        const ShapePart<Real> part = view_.shapes.part(view_.bodies.placement[nearest_.body].shape, part_);
        const PairMaterial<Real> material(PartMaterial<Real>::plain(spec_.friction, 0, 0),
                                          view_.material_of(nearest_.body, part));
        return {nearest_.body, material.id_b, compression, normal, material.friction, material.rolling_resistance};
    }

private:
    static constexpr Real kOvertravel = Real(0.5);   // the cast starts this many radii above the bump stop
    static constexpr Real kLeastCosine = Real(0.3);  // of a normal with the suspension; anything steeper is a wall

    // What another triangle must be nearer by to count, in radii.
    static constexpr Real kTolerance = Real(1e-4);

    /// The wheel's path, in the frame of a mesh.
    struct InMesh {
        int body;
        Vector3<double> start;
        Vector3<Real> down, axle;
    };

    // From its centre to a plane that it touches.
    [[nodiscard]] CAIRN_KERNEL Real height_over(const InMesh& mesh, const Vector3<Real>& normal) const {
        return fma(spec_.radius, length(cross(normal, mesh.axle)), spec_.half_width * abs(dot(normal, mesh.axle)));
    }

    // Not if the triangle's plane is further than the nearest hit, or its corners are behind that hit's plane.
    [[nodiscard]] CAIRN_KERNEL bool needs_search(const InMesh& mesh, int triangle, bool takes_face) {
        const Placement<Real>& place = view_.bodies.placement[mesh.body];
        const std::array<Vector3<double>, 3> exact =
            view_.shapes.meshes[view_.shapes[place.shape].collider.data_index].corners(triangle);
        std::array<Vector3<Real>, 3> corners{};
        for (int k = 0; k < 3; ++k) corners[k] = vector_cast<Real>(exact[k] - mesh.start);
        const Vector3<Real> normal = normalised(vector_cast<Real>(cross(exact[1] - exact[0], exact[2] - exact[0])));
        const Real cosine = -dot(normal, mesh.down);
        const Real gap = -dot(normal, corners[0]) - height_over(mesh, normal);
        if (takes_face) {
            if (cosine >= kLeastCosine && gap >= 0) land_on(mesh, triangle, corners, normal, gap / cosine);
            return false;
        }
        const Real tolerance = kTolerance * spec_.radius;
        if (gap > fma(Real(nearest_.distance), greater(cosine, Real(0)), -tolerance)) return false;
        if (nearest_.body < 0) return true;
        const Vector3<Real> of_hit = unrotate(place.rotation, vector_cast<Real>(nearest_.normal));
        const Real level = fma(Real(nearest_.distance), dot(of_hit, mesh.down), tolerance - height_over(mesh, of_hit));
        return greater(dot(of_hit, corners[0]), greater(dot(of_hit, corners[1]), dot(of_hit, corners[2]))) > level;
    }

    // It is a hit if the wheel's middle meets the plane within the triangle.
    CAIRN_KERNEL void land_on(const InMesh& mesh, int triangle, const std::array<Vector3<Real>, 3>& corners,
                              const Vector3<Real>& normal, Real distance) {
        const Vector3<Real> spoke = normalised(add_scaled(normal, mesh.axle, -dot(normal, mesh.axle))) * -spec_.radius;
        const Vector3<Real> point = add_scaled(spoke, mesh.down, distance);
        for (int k = 0; k < 3; ++k) {
            if (dot(normal, cross(corners[(k + 1) % 3] - corners[k], point - corners[k])) < 0) return;
        }
        const Placement<Real>& place = view_.bodies.placement[mesh.body];
        const int number = view_.shapes.number_of(view_.shapes.part(place.shape, triangle));
        offer({mesh.body, number, {}, vector_cast<double>(rotate(place.rotation, normal)), double(distance)}, triangle);
    }

    CAIRN_KERNEL void against_part(int body, int part) {
        offer(cast_part<Real>({view_.shapes, view_.bodies.placement}, start_, body, part, down_, most_), part);
    }

    CAIRN_KERNEL void offer(const QueryHit& hit, int part) {
        if (hit.body < 0 || !hit.precedes(nearest_) || -dot(hit.normal, down_) < kLeastCosine) return;
        const Identity own = view_.bodies.identity[chassis_.body];
        if (view_.uses(kChildFilters) && !view_.filter_of(hit.body, part).meets({own.layers, own.mask})) return;
        if (view_.lets_through(chassis_.body, hit.body, vector_cast<Real>(hit.normal))) return;
        nearest_ = hit;
        part_ = part;
    }

    const Chassis<Real>& chassis_;
    const VehicleView<Real>& view_;
    int wheel_;
    const WheelSpec<Real>& spec_;
    Real most_;  // the compression at which it starts
    Vector3<double> down_;
    QueryPart<Real> start_{};
    QueryHit nearest_;
    int part_ = 0;
};

}  // namespace cairn
