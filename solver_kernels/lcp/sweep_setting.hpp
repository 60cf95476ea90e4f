#pragma once

#include "lcp/row_step.hpp"

namespace cairn {

/// Numbers the turns at a body's velocity. In a lap, the body may first be moved, and then each of its blocks has a
/// turn. Laps that follow each other with no barrier count on, and the last hands back to 0.
struct Lap {
    int number = 0;
    bool moves_first = false;
    bool is_last = true;
    int travel_turn = -1;  // unless negative, the bodies' travel comes by relay too

    [[nodiscard]] CAIRN_KERNEL int start(int blocks) const { return number * (blocks + 1); }
    [[nodiscard]] CAIRN_KERNEL int of(Turn turn) const { return start(turn.count) + int(moves_first) + turn.own; }
    [[nodiscard]] CAIRN_KERNEL int after(Turn turn) const {
        return is_last && turn.own + 1 == turn.count ? 0 : of(turn) + 1;
    }
};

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
    Lap lap{};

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
