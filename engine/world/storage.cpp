#include "world/storage.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "checks/checks.hpp"

namespace cairn {
namespace {

// A first guess at the lists, for each dynamic body. A heap needs more, and grows a few times as it settles.
constexpr double kPairsPerBody = 6;
constexpr double kManifoldsPerBody = 3;
constexpr double kSolverRowsPerBody = 12;
// A list that overflows gets this share more than it asked for.
constexpr double kListSpare = 0.3;

int grown(int capacity, double needed, double spare) {
    if (needed <= capacity) return capacity;
    return int(std::max(needed, std::min(needed + needed * spare, double(Table::kMaxRows))));
}

// The first capacity is exactly what is needed, which suits a world that is built once. Later ones have 50% to spare.
int grown(int capacity, int needed) {
    return grown(capacity, needed, capacity > 0 ? 0.5 : 0);
}

const SavedColumn* find(std::span<const SavedColumn> columns, std::string_view name) {
    const auto found = std::ranges::find(columns, name, &SavedColumn::name);
    return found == columns.end() ? nullptr : &*found;
}

[[noreturn]] void refuse_column(std::string_view name, const char* fault) {
    check::refuse("snapshot", "its column \"" + std::string(name) + "\" " + fault);
}

}  // namespace

std::byte* Storage::TableColumns::Saved::memory() const {
    std::byte* memory = nullptr;
    std::memcpy(&memory, pointer, sizeof memory);
    return memory;
}

bool Storage::TableColumns::Saved::starts_as_zeros() const {
    return std::ranges::all_of(initial, [](std::byte each) { return each == std::byte{0}; });
}

Storage::TableColumns& Storage::add_table(RowCount rows) {
    return tables_.emplace_back(device_, rows);
}

void Storage::reserve(const Sizes& needed) {
    Sizes next = capacities_;
    next.features = needed.features;
    next.worlds = grown(next.worlds, needed.worlds);
    next.bodies = grown(next.bodies, needed.bodies);
    next.joints = grown(next.joints, needed.joints);
    for (int kind = 0; kind < kTreeKinds; ++kind) next.leaves[kind] = grown(next.leaves[kind], needed.leaves[kind]);

    const auto guess = [&](double for_each_body) { return tight_ ? 0 : for_each_body * next.leaves[kDynamicTree]; };
    next.pairs = grown(next.pairs, std::max<double>(guess(kPairsPerBody), needed.pairs), 0);
    next.manifolds = grown(next.manifolds, std::max<double>(guess(kManifoldsPerBody), needed.manifolds), 0);
    next.rows = grown(next.rows, guess(kSolverRowsPerBody), 0);
    grow_to(next);
}

void Storage::reserve_lists(const ListSizes& needed, bool may_grow_on) {
    Sizes next = capacities_;
    for (const auto list : {&ListSizes::pairs, &ListSizes::manifolds, &ListSizes::rows, &ListSizes::links,
                            &ListSizes::loop_rows, &ListSizes::soft_joints})
        next.*list = grown(next.*list, needed.*list, may_grow_on && !tight_ ? kListSpare : 0);
    grow_to(next);
}

// A table that has grown keeps its memory even if a later one fails, so a call with the old capacities can still
// succeed.
void Storage::grow_to(const Sizes& capacities) {
    bool changed = !std::exchange(is_allocated_, false) || capacities != capacities_;
    for (TableColumns& table : tables_) {
        changed |= table.table_.reserve(table.rows_(capacities));
        for (Saved& column : table.saved_) {
            const std::size_t rows = table.table_.capacity();
            const std::size_t first = std::exchange(column.initialised_rows, rows);
            if (first < rows && !column.starts_as_zeros()) initialise(column, first, rows);
        }
    }
    for (Store* store : stores_) changed |= store->reserve(capacities);
    capacities_ = capacities;
    layout_version_ += changed;
    is_allocated_ = true;
}

// A value that is not zeros is sent once, and then copied on the device in runs that double.
void Storage::initialise(const Saved& column, std::size_t first_row, std::size_t end_row) const {
    if (first_row >= end_row) return;
    const std::size_t item = column.initial.size();
    const std::size_t bytes = (end_row - first_row) * item;
    std::byte* const first = column.memory() + first_row * item;
    if (column.starts_as_zeros()) return device_.backend().fill(first, 0, bytes);
    device_.start_copy(first, column.initial.data(), item);
    for (std::size_t done = item; done < bytes; done *= 2)
        device_.start_copy(first + done, first, std::min(done, bytes - done));
}

std::vector<SavedColumn> Storage::columns_to_save(const Sizes& counts) const {
    std::vector<SavedColumn> columns;
    for (const TableColumns& table : tables_) {
        const std::size_t rows = table.rows_(counts);
        for (const Saved& column : table.saved_) {
            if (rows > 0)
                columns.push_back(
                    {column.name, column.kind == Kind::Cache, column.initial.size(), rows, column.memory()});
        }
    }
    return columns;
}

std::vector<std::string_view> Storage::check(std::span<const SavedColumn> columns, const Sizes& counts) const {
    std::vector<std::string_view> known, dropped;
    for (const TableColumns& table : tables_) {
        const std::size_t rows = table.rows_(counts);
        for (const Saved& column : table.saved_) {
            known.push_back(column.name);
            const SavedColumn* saved = find(columns, column.name);
            if (saved != nullptr && saved->rows != rows) refuse_column(column.name, "has the wrong count of rows");
            if (rows == 0 || (saved != nullptr && saved->item_bytes == column.initial.size())) continue;
            if (column.kind == Kind::Cache) {
                dropped.push_back(column.cache);
            } else if (saved != nullptr) {
                refuse_column(column.name, "has items of the wrong size");
            } else if (column.kind == Kind::CoreState) {
                refuse_column(column.name, "is missing");
            }
        }
    }
    for (const SavedColumn& saved : columns) {
        if (!saved.is_cache && std::ranges::find(known, saved.name) == known.end())
            refuse_column(saved.name, "holds state that this Cairn does not know; upgrade it");
    }
    return dropped;
}

void Storage::restore(std::span<const SavedColumn> columns, std::span<const std::string_view> dropped,
                      const Sizes& counts) {
    // The world may use features that the snapshot did not, and their columns must not keep what they held.
    Sizes own = counts;
    own.features = capacities_.features;
    for (const TableColumns& table : tables_) {
        for (const Saved& column : table.saved_) {
            const bool is_dropped = std::ranges::find(dropped, column.cache) != dropped.end();
            const SavedColumn* saved = is_dropped ? nullptr : find(columns, column.name);
            if (saved != nullptr) device_.start_copy(column.memory(), saved->data, saved->bytes());
            // A `state` column is reset up to its capacity, since rows past the snapshot's must be initial when they
            // are next used.
            const std::size_t end = column.kind == Kind::State ? column.initialised_rows : table.rows_(own);
            initialise(column, saved != nullptr ? saved->rows : 0, end);
        }
    }
}

std::vector<HashedColumn> Storage::columns_to_hash(const Sizes& counts) const {
    std::vector<HashedColumn> columns;
    for (const TableColumns& table : tables_) {
        for (const Saved& column : table.saved_) {
            if (column.kind == Kind::State)
                columns.push_back(
                    {column.name, column.owner, int(table.rows_(counts)), column.memory(), column.initial});
        }
    }
    return columns;
}

}  // namespace cairn
