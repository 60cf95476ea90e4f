#pragma once

#include "lcp/row_step.hpp"

namespace cairn {

/// What sweeps need to know of substeps. With zeros, and `soft` set, they solve the rows just as they were assembled.
template <class Real>
struct SweepSetting {
    bool soft;
    bool ends_step;
    int only;  // unless 0, a BlockFlag that a block needs to take part
    Real substep, inverse_substep;
    Real elapsed;  // the time that bodies' `travel` covers
    Real max_push;
    Softness<Real> contact, ground, joint;
    int first_turn = 0;  // or 1, if the sweep starts while other work on its bodies has turn 0

    [[nodiscard]] CAIRN_KERNEL bool includes(const Block& block) const { return only == 0 || block.has(only); }

    template <class T>
    [[nodiscard]] CAIRN_KERNEL Aim<T> joint_aim() const {
        return {soft, T(inverse_substep), T(kHuge<Real>), {T(joint.rate), T(joint.compliance)}};
    }

    template <class T, class Mask>
    [[nodiscard]] CAIRN_KERNEL Aim<T> contact_aim(const Block& block, Mask on_ground) const {
        const Softness<T> softness{select(on_ground, T(ground.rate), T(contact.rate)),
                                   select(on_ground, T(ground.compliance), T(contact.compliance))};
        return {soft, T(inverse_substep), T(max_push), softness.for_contact(block)};
    }
};

}  // namespace cairn
