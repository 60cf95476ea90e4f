#pragma once

#include <cstdint>

#include "compute/table.hpp"
#include "world/step_view.hpp"

namespace cairn {

/// The one registry of a world's device memory. It says which arrays are state, and grows them all.
template <class Real>
class Storage {
public:
    /// With `tight`, lists get no more room than they have asked for.
    Storage(Device& device, bool tight);

    /// Makes room for the counts in a setting, with a guess at the lists that they will need. Says whether `view`
    /// changed.
    bool reserve(const StepSetting<Real>& setting, bool bounded_rows);
    /// Makes room for the lists that a step has asked for.
    void grow(const Room& needed);
    /// After a step, its lists become the old ones.
    void swap_lists();

    [[nodiscard]] std::uint64_t hash(const StepSetting<Real>& setting, const ListCounts& lists) const;

    StepView<Real> view{};

private:
    void bind_bodies();
    void bind_lists();
    bool reserve_lists(std::size_t pairs, std::size_t manifolds, std::size_t rows, double spare);

    Device& device_;
    bool tight_;
    bool bounded_rows_ = false;
    Table singles_, worlds_, bodies_, joints_, joined_, pairs_, manifolds_, constraints_;
    std::array<Table, kTreeKinds> nodes_, leaves_;
    ProblemTables<Real> problem_;
};

extern template class Storage<float>;
extern template class Storage<double>;

}  // namespace cairn
