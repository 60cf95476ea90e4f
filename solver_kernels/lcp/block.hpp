#pragma once

#include <cstddef>
#include <cstdint>

#include "math/kernel.hpp"

namespace cairn {

/// The rows of this many neighbouring blocks are interleaved, so that a warp's loads coalesce.
inline constexpr int kBundle = 32;

/// What a block is, and how it is treated. A contact's rows are its normals, then a disc of two friction rows, then
/// perhaps a twist row, then perhaps a disc of two rolling rows. Any other block has rows with bounds of their own.
enum BlockFlag : std::uint8_t {
    kContact = 1,
    kSplitA = 2,    // body a is a hub, and this block works on a share of its mass
    kSplitB = 4,    // the same of body b
    kResummed = 8,  // one of its bodies sums its slots again at each substep
    kActive = 16,   // takes part in a sweep that is only for some islands
    kWide = 32,     // the linear parts of its rows are not opposite
    kPressed = 64,  // a contact that has had an impulse in this step
};

/// All the rows of one manifold or one joint. One thread solves them.
struct alignas(16) Block {
    int a, b;  // bodies, or kFixed
    int first_row;
    std::uint16_t rows;
    std::uint8_t leading;  // how many are a contact's normals, or how many at the front have no bounds
    std::uint8_t flags;

    CAIRN_KERNEL std::ptrdiff_t row(int k) const { return first_row + std::ptrdiff_t{kBundle} * k; }
    CAIRN_KERNEL bool has(int flag) const { return (flags & flag) != 0; }
    /// What multiplies a contact's compliance. A split block's impulse lags behind its need, and a lagging spring is
    /// stable only while its compliance is over half of its ERP. So its points together are no stiffer than one.
    /// A lone point has no others to share its load, and is as stiff as that rule allows.
    CAIRN_KERNEL float softening() const { return has(kSplitA | kSplitB) ? float(leading) : leading == 1 ? 0.8F : 1; }
};

/// A block's place among those that change one of its bodies in a sweep, and how many they are.
struct Turn {
    std::uint8_t own, count;
};

struct alignas(4) BlockTurns {
    Turn a, b;
};

/// Where a block leaves M⁻¹Jᵀλ for each of its bodies, for the reductions to sum.
struct alignas(8) BlockSlots {
    int a, b;
};

}  // namespace cairn
