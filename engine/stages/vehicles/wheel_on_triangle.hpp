// A wheel drops within its own plane, so its cast against a triangle has a closed form. All is in the wheel's frame,
// from where its centre starts: x is forward, y is up, and z is along the axle.
#pragma once

#include <array>

#include "math/vector.hpp"

namespace cairn {

template <class Real>
struct WheelTouch {
    Real distance = kHuge<Real>;
    Vector3<Real> normal{};
    Real across = 0;  // the z at which it touches
};

template <class Real>
struct WheelOnTriangle {
    Real radius, half_width;
    std::array<Vector3<Real>, 3> corners;
    Vector3<Real> normal;  // it must point up

    /// It lands on the face with its uphill rim, or else on an edge.
    [[nodiscard]] CAIRN_KERNEL WheelTouch<Real> operator()() const {
        const Real in_plane = sqrt(square(normal.x) + square(normal.y));
        Vector3<Real> rim{-radius * normal.x / in_plane, 0, normal.z > 0 ? -half_width : half_width};
        rim.y = dot(normal, corners[0] - rim) / normal.y;
        bool is_on_face = true;
        for (int k = 0; k < 3; ++k) is_on_face &= cross(corners[(k + 1) % 3] - corners[k], rim - corners[k]).y >= 0;
        if (is_on_face) return touch_at(rim, in_plane);
        WheelTouch<Real> first;
        for (int k = 0; k < 3; ++k) {
            const WheelTouch<Real> touch = on_edge(corners[k], corners[(k + 1) % 3], in_plane);
            if (touch.distance < first.distance) first = touch;
        }
        return first;
    }

private:
    // The normal is along the spoke, and leans sideways as the face does.
    [[nodiscard]] CAIRN_KERNEL WheelTouch<Real> touch_at(const Vector3<Real>& point, Real in_plane) const {
        if (abs(point.x) >= radius || point.y >= 0) return {};
        const Real height = sqrt((radius - point.x) * (radius + point.x));
        const Real scale = in_plane / radius;
        return {greater(-point.y - height, Real(0)), {-point.x * scale, height * scale, normal.z}, point.z};
    }

    // Of the edge's part that is within the wheel's width, the point nearest to where the circle has its slope.
    [[nodiscard]] CAIRN_KERNEL WheelTouch<Real> on_edge(const Vector3<Real>& from, const Vector3<Real>& to,
                                                        Real in_plane) const {
        if (lesser(from.z, to.z) > half_width || greater(from.z, to.z) < -half_width) return {};
        const Vector3<Real> along = to - from;
        const auto share_at = [&](Real z) { return (clamp(z, -half_width, half_width) - from.z) / along.z; };
        const Real first = along.z == 0 ? 0 : share_at(from.z);
        const Real last = along.z == 0 ? 1 : share_at(to.z);
        if (abs(along.x) < kEpsilon<Real> * radius)
            return touch_at(add_scaled(from, along, along.y > 0 ? last : first), in_plane);
        const Real x = (along.x > 0 ? radius : -radius) * along.y / sqrt(square(along.x) + square(along.y));
        return touch_at(add_scaled(from, along, clamp((x - from.x) / along.x, first, last)), in_plane);
    }
};

}  // namespace cairn
