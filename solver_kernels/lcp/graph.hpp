// The graph whose nodes are bodies and whose edges are constraints, and the schedule that is made from it. None of
// this depends on precision.
#pragma once

#include <array>
#include <cstdint>

#include "compute/range.hpp"
#include "compute/sort.hpp"
#include "compute/table.hpp"
#include "lcp/block.hpp"
#include "lcp/bodies.hpp"

namespace cairn {

inline constexpr int kColours = 64;
/// A body with more constraints than this is a hub. Any other constraint then finds a colour below 2·24.
inline constexpr int kHubDegree = 24;
/// A hub with no more than this many firm constraints keeps them unsplit. They take colours from kHubDegree up, of
/// which their other body can hold 23, so 16 always fit.
inline constexpr int kMaxFirmDegree = 16;
/// The group of a body that is not solved: a fixed one, or a sleeper.
inline constexpr int kNoGroup = -1;
/// The ways to sort blocks within a colour, so that a warp's blocks are alike.
inline constexpr int kFormBits = 3;
/// The first forms of the second and third runs of a Wave.
inline constexpr unsigned kFirstJointForm = 4, kFirstLargeJointForm = 5;

/// What will become a block.
struct alignas(16) Constraint {
    int a, b;                 // bodies, or kFixed
    std::uint32_t hash;       // of ids that are local to the world; breaks ties
    std::uint32_t rows : 16;  // 0 if it is not in use
    std::uint32_t leading : 8;
    std::uint32_t form : kFormBits;
    std::uint32_t contact : 1;
    std::uint32_t wide : 1 = 0;

    CAIRN_KERNEL int some_body() const { return a == kFixed ? b : a; }
    CAIRN_KERNEL bool on_ground() const { return contact && (a == kFixed || b == kFixed); }
    /// A hub settles only if its joints and its contacts with the ground act on all of its mass.
    CAIRN_KERNEL bool firm() const { return !contact || on_ground(); }
};

/// Which colours a constraint may have.
enum class ColourRule : std::uint8_t { None, Lowest, Highest, AfterHubs, SplitA, SplitB, SplitBoth };

/// A colour holds from step to step for as long as its rule does. Zeros mean no colour.
struct alignas(4) ColourTag {
    std::uint16_t colour;
    ColourRule rule;
    std::uint8_t unused;

    CAIRN_KERNEL bool splits_a() const { return rule == ColourRule::SplitA || rule == ColourRule::SplitBoth; }
    CAIRN_KERNEL bool splits_b() const { return rule == ColourRule::SplitB || rule == ColourRule::SplitBoth; }
};

struct alignas(16) Degree {
    int all, firm, joints, unused;

    CAIRN_KERNEL bool is_hub() const { return all > kHubDegree; }
};

/// A body's slots, apart from a hub's split ones.
struct alignas(8) SlotRun {
    int first;
    unsigned count : 30;
    unsigned resummed : 1;  // joints get new rows within a step, and a hub's velocity is a sum already
    unsigned is_hub : 1;
};

/// Whole islands that one team solves. How islands are grouped never affects a result.
struct Group {
    std::array<Wave, kColours> waves;  // the blocks of each colour that is in `colours`
    Bits64 colours;
    Range blocks;
    int has_wide_rows;
    int has_hubs;
};

struct GraphCounts {
    int bodies, constraints, groups;  // given
    int blocks, rows, hubs;
    int split_sides;       // how many slots belong to the split sides of blocks
    int first_split_slot;  // they follow the slots of the other sides
    int largest_hub;
    std::array<int, 3> pending;
    Bits64 colours;
};

struct Graph {
    GraphCounts* counts;
    // For each constraint.
    Constraint* constraints;
    ColourTag* tags;
    // For each body.
    int* group_of;
    Degree* degree;
    Bits64* colours_held;
    std::array<Bits64*, 2> bids;
    SlotRun* slot_runs;
    Range* split_slots;  // of a hub, counting from `first_split_slot`
    // For each block.
    Block* blocks;
    BlockTurns* turns;
    BlockSlots* slots_of;
    int* source;  // its constraint
    // For each bundle.
    int* bundle_rows;
    // For each side of each constraint.
    int* hub_of;  // by split slot
    SortSpace<unsigned> sort_space;
    // For each group.
    Group* groups;

    CAIRN_KERNEL bool is_solved(const Constraint& c) const { return c.rows > 0 && group_of[c.some_body()] != kNoGroup; }

    void bind(Table& each_body, Table& each_constraint, Table& each_bundle, Table& each_side, Table& each_group) {
        each_body.bind(Lifetime::Step, group_of, degree, colours_held, bids[0], bids[1], slot_runs, split_slots);
        each_constraint.bind(Lifetime::Step, constraints, tags, blocks, turns, slots_of, source);
        each_bundle.bind(Lifetime::Step, bundle_rows);
        each_side.bind(Lifetime::Step, hub_of, sort_space.first, sort_space.second);
        each_group.bind(Lifetime::Step, groups);
    }
};

}  // namespace cairn
