#pragma once

namespace cairn {

struct Vec3 {
    double x = 0, y = 0, z = 0;

    friend bool operator==(const Vec3&, const Vec3&) = default;
};

/// A rotation. Cairn normalises the quaternions that it is given.
struct Quat {
    double x = 0, y = 0, z = 0, w = 1;

    friend bool operator==(const Quat&, const Quat&) = default;
};

}  // namespace cairn
