#pragma once

#include <cstdint>

#include "compute/table.hpp"
#include "world/step_view.hpp"

namespace cairn {

/// The sizes of a saved state, and the little of it that the host keeps.
struct StateHeader {
    double time_step;
    int features, wake_all;
    int worlds, bodies, joints;
    std::array<int, kTreeKinds> leaves;
    ListCounts lists;
};

/// The one registry of a world's device memory. It says which arrays are state, and grows them all.
template <class Real>
class Storage {
public:
    /// With `tight`, lists get no more room than they have asked for.
    Storage(Device& device, bool tight);

    /// Makes room for the counts in a setting, with a guess at the lists that they will need. Says whether `view`
    /// changed.
    bool reserve(const StepSetting<Real>& setting, const ListCounts& lists);
    /// Makes room for the lists that a step has asked for.
    void grow(const Room& needed);
    bool reserve(const ListCounts& lists);
    /// After a step, its lists become the old ones.
    void swap_lists();

    /// Calls visit(memory, bytes) for each array of the state.
    void visit_state(const StateHeader& header, const std::function<void(std::byte*, std::size_t)>& visit) const;
    /// Clears the state of the other features, as if they had never been used.
    void forget_features_but(int features);

    StepView<Real> view{};

private:
    void bind_bodies();
    void bind_lists();
    [[nodiscard]] std::size_t if_used(int features, std::size_t count) const {
        return (features_ & features) != 0 ? count : 0;
    }
    template <class Grow>
    bool all_or_none(const Grow& grow);
    bool reserve_tables(const StepSetting<Real>& setting, const ListCounts& lists);
    bool reserve_lists(std::size_t pairs, std::size_t manifolds, std::size_t rows, double spare);

    Device& device_;
    bool tight_;
    int features_ = 0;
    Table singles_{device_}, worlds_{device_}, bodies_{device_}, firsts_{device_}, joints_{device_}, joined_{device_};
    Table pairs_{device_}, overlaps_{device_}, manifolds_{device_}, constraints_{device_}, joint_blocks_{device_};
    Table drives_{device_}, wide_joints_{device_}, breakable_{device_}, changes_{device_}, hits_{device_};
    std::array<Table, kTreeKinds> nodes_{Table(device_), Table(device_)}, leaves_{Table(device_), Table(device_)};
    ProblemTables<Real> problem_{device_, view.problem};
};

extern template class Storage<float>;
extern template class Storage<double>;

}  // namespace cairn
