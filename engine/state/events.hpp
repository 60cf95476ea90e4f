// What a step lists for the host's events. The lists are in no order, and have room for the most that there can be.
#pragma once

#include <cstdint>

#include "math/vector.hpp"

namespace cairn {

/// Two bodies began to touch, or stopped.
struct alignas(16) TouchChange {
    int a, b;
    int with_sensor;  // if so, a is the sensor
    int began;
};

struct alignas(16) HitReport {
    int a, b;
    Vector3<double> point;
    Vector3<float> normal;
    float speed;
    std::uint32_t material_a, material_b;
};

/// It has room for one from each manifold.
struct HitList {
    HitReport* reports;
    int* count;
};

enum class SleepEvent : std::uint8_t { None, FellAsleep, Woke };
enum class MotionEvent : std::uint8_t { None, Moved, Frozen };

/// What happened to one body. The sleep stage writes `sleep` and the commit writes `motion`, and they may run at once.
struct BodyEvents {
    SleepEvent sleep;
    MotionEvent motion;
};

struct EventCounts {
    int touch_changes, hits, broken_joints, frozen_bodies;
    int active_bodies, any_went_idle;
};

struct EventLists {
    TouchChange* touch_changes;
    HitReport* hits;
    int* broken_joints;
    BodyEvents* of_active_body;
};

}  // namespace cairn
