// A world's hash is the sum of a digest for each body, joint and manifold. Bodies are named by Identity::local, so the
// hash does not depend on the world's place in a batch, or on the order of its joints and manifolds.
#pragma once

#include <span>
#include <string_view>

#include "reports/state_view.hpp"

namespace cairn {

/// Adds the digests of the core state to each world's sum. Recordings and baselines hold these hashes, so what goes
/// into them changes only with the simulation version.
template <class Real>
void hash_state(Device& device, const StateView<Real>& view, Bits64* sums);

/// What each row of a table belongs to.
enum class RowOwner { Body, Joint, FirstWorld };

struct HashedColumn {
    std::string_view name;
    RowOwner owner;
    int rows;
    const std::byte* data;               // on the device
    std::span<const std::byte> initial;  // one item
};

/// Adds a digest for each row of a column that is not its initial value, unless its owner has been removed.
template <class Real>
void hash_column(Device& device, const StateView<Real>& view, const HashedColumn& column, Bits64* sums);

}  // namespace cairn
