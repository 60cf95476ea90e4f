// A block is all the rows of one constraint. One thread solves them, with the velocities of both bodies in registers.
#pragma once

#include <cstddef>
#include <cstdint>

#include "math/kernel.hpp"

namespace cairn {

/// The rows of this many neighbouring blocks are interleaved as a bundle, so that a warp's loads coalesce.
inline constexpr int kBundle = 32;

/// What a constraint is, which decides how its rows are laid out and solved.
enum class ConstraintKind : std::uint8_t {
    /// Wide rows that each have bounds of their own, or none. LcpSolver's rows are all of this kind.
    Rows,
    /// A normal row for each point, then two rows of sliding friction, then perhaps one of torsional friction, then
    /// perhaps two of rolling resistance. The sum of the normal impulses bounds all the others.
    Contact,
    /// The same, of a link of an articulation with the ground.
    LinkOnGround,
};

enum BlockFlag : std::uint8_t {
    kSplitA = 1,    // body a is a hub, and this block works on a share of its mass
    kSplitB = 2,    // the same of body b
    kSelected = 8,  // takes part in a sweep that is only for some islands
    kWide = 16,     // the linear parts of its rows are not opposite, so both are stored
    kPressed = 32,  // a contact that has had a normal impulse in this step
    kOnLink = 64,   // a contact on a link that has a share of its articulation's mass
    kHitReported = 128,
};

/// The rows of a ConstraintKind::Contact. A lone point needs no torsional friction, unless it resists rolling.
CAIRN_KERNEL constexpr int contact_rows(int points, bool resists_rolling) {
    return points + (resists_rolling ? 5 : points > 1 ? 3 : 2);
}

struct alignas(16) Block {
    int a, b;  // bodies, or kFixed
    int first_row;
    std::uint16_t rows;
    std::uint8_t leading_rows : 4;  // a contact's normal rows, or other rows that have no bounds; they come first
    ConstraintKind kind : 4;
    std::uint8_t flags;

    /// Where the kth row is stored.
    CAIRN_KERNEL std::ptrdiff_t row(int k) const { return first_row + std::ptrdiff_t{kBundle} * k; }
    CAIRN_KERNEL bool has(int flag) const { return (flags & flag) != 0; }
    CAIRN_KERNEL bool is_contact() const { return kind != ConstraintKind::Rows; }
    /// Of a contact.
    CAIRN_KERNEL int points() const { return leading_rows; }

    /// The factor on a contact's compliance. A hub's velocity takes in the impulses of its split blocks only after all
    /// of them are solved, so the points of a split block are softened until together they are no stiffer than one. A
    /// link's tree takes in its impulses late too, and a spring with that lag is stable only up to 1.4 radians a
    /// substep, which the ground is past. An unsplit contact with a single point has no other points to share its load,
    /// so it is made a little stiffer.
    CAIRN_KERNEL float softening() const {
        if (kind == ConstraintKind::LinkOnGround) return has(kSplitA) ? 2.25F * float(points()) : 2.25F;
        return has(kSplitA | kSplitB) ? float(points()) : points() == 1 ? 0.8F : 1;
    }
};

/// A block's place in the queue at one of its bodies. In a sweep, `count` blocks change that body's velocity, one after
/// another in the order of their colours, and this one is number `index`.
struct Ticket {
    std::uint8_t index, count;
};

struct alignas(4) BlockTickets {
    Ticket a, b;
};

/// A partial is one block's term of a body's M⁻¹Jᵀλ. These are where a block writes its two, for the reductions to sum.
struct alignas(8) BlockPartials {
    int a, b;
};

}  // namespace cairn
