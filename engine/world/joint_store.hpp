#pragma once

#include "world/edit_queue.hpp"
#include "world/rounding.hpp"

namespace cairn {

/// The edits of joints that wait for the next step.
template <class Real>
class JointStore {
public:
    JointStore(Device& device, const StepView<Real>& view)
        : device_(device), view_(view), joints_(device), drives_(device), wide_(device) {}

    void edit(const JointEdit<double>& given) {
        JointEdit<Real>& edit = joints_.at(given.key);
        const int change = std::max(edit.change, given.change);
        edit = rounded<Real>(given);
        edit.change = change;
        pairs_changed_ |= change == kNewOrGone;
    }

    void edit(const DriveEdit<double>& given) {
        DriveEdit<Real>& edit = drives_.at(given.key);
        edit = {given.key, edit.sets_goal | given.sets_goal, rounded<Real>(given.drive)};
    }

    void edit(const WideEdit<double>& given) {
        WideEdit<Real>& edit = wide_.at(given.key);
        std::ranges::transform(given.equations, edit.equations.begin(), [](const auto& e) { return rounded<Real>(e); });
        edit.gearing = given.gearing;
    }

    void send(int count) {
        joints_.send(view_);
        drives_.send(view_);
        wide_.send(view_);
        if (std::exchange(pairs_changed_, false) && count > 0) list_joined_pairs(device_, view_, count);
    }

    void keep() noexcept {
        joints_.keep();
        drives_.keep();
        wide_.keep();
    }

    void undo() noexcept {
        joints_.undo();
        drives_.undo();
        wide_.undo();
    }

    void truncate(int joints, int bodies) noexcept {
        drives_.truncate(kCoordinates * joints);
        wide_.truncate(joints);
        // A removed joint's edit wakes its bodies, which may be among those forgotten.
        for (JointEdit<Real>& edit : joints_.truncate(joints)) {
            if (edit.header.a >= bodies) edit.header.a = kFixed;
            if (edit.header.b >= bodies) edit.header.b = kFixed;
        }
    }

    void restored() {
        joints_.clear();
        drives_.clear();
        wide_.clear();
        pairs_changed_ = true;
    }

private:
    Device& device_;
    const StepView<Real>& view_;
    EditQueue<JointEdit<Real>> joints_;
    EditQueue<DriveEdit<Real>> drives_;
    EditQueue<WideEdit<Real>> wide_;
    bool pairs_changed_ = false;
};

}  // namespace cairn
