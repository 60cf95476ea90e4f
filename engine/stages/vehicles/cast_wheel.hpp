// A wheel is a cylinder, cast down its suspension. What it meets is then taken as a plane, on which its middle stands.
#pragma once

#include "stages/vehicles/chassis.hpp"
#include "stages/vehicles/wheel_on_triangle.hpp"
#include "state/shape_cast.hpp"

namespace cairn {

template <class Real>
class CastWheel {
public:
    CAIRN_KERNEL CastWheel(const Chassis<Real>& chassis, int wheel)
        : chassis_(chassis),
          view_(chassis.view),
          axes_(chassis.axes_of(wheel)),
          spec_(chassis.spec.wheels[wheel]),
          most_(fma(kOvertravel, spec_.radius, spec_.travel)),
          down_(vector_cast<double>(-chassis.up)),
          nearest_{-1, 0, {}, {}, double(most_)} {
        const Real radius = spec_.radius;
        const Real half = spec_.half_width;
        const Real outer = sqrt(square(radius) + square(half));
        const Quaternion<Real> axle_along_y = rotation_by(unit_axis<Real>(0) * (kPi<Real> / 2));
        start_ = {{{{radius, half, radius}, ShapeKind::Cylinder, outer, lesser(radius, half), outer, 0}, nullptr},
                  {normalised(quaternion_cast<double>(axes_ * axle_along_y)),
                   chassis.place.position + vector_cast<double>(chassis.centre_of(wheel, most_))}};
    }

    CAIRN_KERNEL void against_all() {
        Bounds path = start_.bounds(0);
        path.include(
            QueryPart<Real>{start_.part, {start_.pose.rotation, add_scaled(start_.pose.position, down_, most_)}}.bounds(
                0));
        path.low.w = path.high.w = float(view_.bodies.identity[chassis_.body].world);
        for (int kind = 0; kind < kTreeKinds; ++kind) {
            view_.trees.tree(kind).for_each_overlap(path, [&](int leaf) { against(view_.trees.bodies[kind][leaf]); });
        }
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
        const Transform<double> wheel{into.rotation * normalised(quaternion_cast<double>(axes_)),
                                      into * start_.pose.position};
        view_.shapes.tree_of(shape).for_each_nearest(
            SweptBox::of(box, rotate(into.rotation, down_)), [&] { return float(nearest_.distance); },
            [&](int part) {
                shape.collider.kind == ShapeKind::Mesh ? against_triangle(body, shape, wheel, part)
                                                       : against_part(body, part);
            });
    }

    [[nodiscard]] CAIRN_KERNEL WheelCast<Real> result() const {
        if (nearest_.body < 0) return {-1, 0, 0, {}, 0, 0, 0};
        const Vector3<Real> normal = normalised(vector_cast<Real>(nearest_.normal));
        const Real of_rim = -across_ * dot(normal, rotate(axes_, unit_axis<Real>(2))) / dot(normal, chassis_.up);
        const Real compression = most_ - Real(nearest_.distance) - of_rim;
        if (compression < 0) return {-1, 0, 0, {}, 0, 0, 0};
        const ShapePart<Real> part = view_.shapes.part(view_.bodies.placement[nearest_.body].shape, part_);
        const PairMaterial<Real> material(PartMaterial<Real>::plain(spec_.friction, 0, 0),
                                          view_.material_of(nearest_.body, part));
        return {nearest_.body,
                material.id_b,
                compression,
                normal,
                material.static_friction,
                material.friction,
                material.rolling_resistance};
    }

private:
    static constexpr Real kOvertravel = Real(0.5);   // the cast starts this many radii above the bump stop
    static constexpr Real kLeastCosine = Real(0.3);  // of a normal with the suspension; anything steeper is a wall

    // `wheel` is its start, in the mesh's frame.
    CAIRN_KERNEL void against_triangle(int body, const Shape<Real>& shape, const Transform<double>& wheel,
                                       int triangle) {
        const MeshView& mesh = view_.shapes.meshes[shape.collider.data_index];
        const std::array<Vector3<double>, 3> exact = mesh.corners(triangle);
        const auto seen = [&](const Vector3<double>& v) { return vector_cast<Real>(unrotate(wheel.rotation, v)); };
        const Vector3<Real> normal = normalised(seen(cross(exact[1] - exact[0], exact[2] - exact[0])));
        if (!(normal.y >= kLeastCosine)) return;
        const WheelTouch<Real> touch = WheelOnTriangle<Real>{
            spec_.radius,
            spec_.half_width,
            {{seen(exact[0] - wheel.position), seen(exact[1] - wheel.position), seen(exact[2] - wheel.position)}},
            normal}();
        offer({body,
               mesh.source_index(triangle),
               {},
               vector_cast<double>(rotate(axes_, touch.normal)),
               double(touch.distance)},
              triangle, touch.across);
    }

    CAIRN_OUTLINED void against_part(int body, int part) {
        const QueryHit hit = cast_part<Real>({view_.shapes, view_.bodies.placement}, start_, body, part, down_, most_);
        const Real lean = dot(vector_cast<Real>(hit.normal), rotate(axes_, unit_axis<Real>(2)));
        offer(hit, part, lean > 0 ? -spec_.half_width : spec_.half_width);
    }

    CAIRN_KERNEL void offer(const QueryHit& hit, int part, Real across) {
        if (hit.body < 0 || !hit.precedes(nearest_) || -dot(hit.normal, down_) < kLeastCosine) return;
        const Identity own = view_.bodies.identity[chassis_.body];
        if (view_.uses(kChildFilters) && !view_.filter_of(hit.body, part).meets({own.layers, own.mask})) return;
        if (view_.lets_through(chassis_.body, hit.body, vector_cast<Real>(hit.normal))) return;
        if (hit.distance == 0 && (view_.bodies.placement[hit.body].flags & kOneWay) != 0)
            return;  // it is not through yet
        nearest_ = hit;
        part_ = part;
        across_ = across;
    }

    const Chassis<Real>& chassis_;
    const VehicleView<Real>& view_;
    Quaternion<Real> axes_;
    const WheelSpec<Real>& spec_;
    Real most_;  // the compression at which it starts
    Vector3<double> down_;
    QueryPart<Real> start_{};
    QueryHit nearest_;
    int part_ = 0;
    Real across_ = 0;  // as in WheelTouch
};

}  // namespace cairn
