#pragma once

#include "api/batch_records.hpp"
#include "compute/arrays.hpp"
#include "state/batch_layout.hpp"

namespace cairn {

/// The layout of a batch's arrays, and the tables on the device from which kernels read it. It follows from how the
/// worlds were built, and from the accelerometers.
class BatchTables {
public:
    BatchTables(Device& device, const BatchRecords& batch);

    /// For each world, on the device.
    [[nodiscard]] const WorldSlots* slots() const { return slots_.data(); }

    /// These two refuse a batch whose worlds are not alike.
    [[nodiscard]] const BatchLayout& layout() const;
    [[nodiscard]] const BatchView& view() const;

private:
    void require_alike() const;

    std::string difference_;  // between two of the worlds, if there is one
    BatchLayout layout_;
    BatchView view_{};
    DeviceArray<WorldSlots> slots_;
    DeviceArray<JointFreedoms> of_joint_;
    DeviceArray<int> coordinates_, root_bodies_;
    DeviceArray<Range> links_of_;
    DeviceArray<TreeLink> links_;
    DeviceArray<AccelerometerMount> mounts_;
    DeviceArray<ActuatedFreedom> actuated_;
    DeviceArray<ActuatorTerm> terms_;
};

}  // namespace cairn
