// What a step lists for the host's events. The lists are in no order, and have room for the most that there can be.
#pragma once

#include "narrow_phase/manifolds.hpp"

namespace cairn {

/// For a visit, a is the sensor.
struct alignas(16) TouchChange {
    int a, b;
    int is_visit;
    int began;
};

struct HitReport {
    int a, b;
    Vector3<double> point;
    Vector4<float> normal;  // w: the speed
};

struct ReportCounts {
    int changes, hits, broken, frozen;
};

struct ReportLists {
    TouchChange* changes;
    HitReport* hits;
    int* broken;  // joints
};

}  // namespace cairn
