// What a change between steps must tell the next step, whether it comes from the host or from a batch's arrays.
#pragma once

#include "stages/sleep/rules.hpp"
#include "world/edits.hpp"

namespace cairn {

template <class Real>
CAIRN_KERNEL void wake(const EditView<Real>& view, int body) {
    sleep::wake(view.bodies.sleep[body]);
    view.active.insert(body);
}

template <class Real>
CAIRN_KERNEL void wake_bodies(const EditView<Real>& view, const JointHeader& header) {
    if (header.a != kFixed) wake(view, header.a);
    if (header.b != kFixed) wake(view, header.b);
}

template <class Real>
CAIRN_KERNEL void outdate_figures(const EditView<Real>& view) {
    atomic_store(view.figure_counts->is_stale, 1);
}

/// Clears what a body remembers of earlier steps, for a new body or a reset.
template <class Real>
CAIRN_KERNEL void forget_past(const EditView<Real>& view, int body) {
    view.bodies.sleep[body] = {};
    view.bodies.rest[body] = {};
    view.bodies.substeps[body] = {};
    view.bodies.turning_time[body] = view.bodies.swerve[body] = view.bodies.part_slack[body] = 0;
    if (view.settings->uses(kAccelerations)) view.acceleration[body] = {};
    if (view.settings->uses(kFluids)) view.bodies.immersion[body] = {};
}

}  // namespace cairn
