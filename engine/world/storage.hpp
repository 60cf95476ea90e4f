// The one registry of a world's memory. A Store declares its tables and columns here, once. From that follow their
// growth, their place in snapshots and in the hash, and the calls that keep or undo the store's edits.
#pragma once

#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "compute/table.hpp"
#include "reports/state_hash.hpp"
#include "state/step.hpp"

namespace cairn {

/// How many there are of each thing, or how many there is room for.
struct Sizes : Capacities {
    int features;
    int worlds;
    std::array<int, kTreeKinds> leaves;

    /// For the rows of a table that takes no memory until the world uses one of these features.
    [[nodiscard]] std::size_t if_used(int feature, std::size_t count) const {
        return (features & feature) != 0 ? count : 0;
    }

    friend bool operator==(const Sizes&, const Sizes&) = default;
};

/// How many rows a table has, for these sizes.
using RowCount = std::size_t (*)(const Sizes& sizes);

/// One column of a snapshot, in any memory.
struct SavedColumn {
    std::string_view name;
    bool is_cache = false;
    std::uint64_t item_bytes = 0, rows = 0;
    const std::byte* data = nullptr;

    [[nodiscard]] std::size_t bytes() const { return item_bytes * rows; }
};

class Storage;

/// One kind of thing that a world holds, with its edits that wait on the host and its copies of what the device has.
/// Each store is a member of its Simulation, and adds itself to the Storage.
class Store {
public:
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    virtual ~Store() = default;

    /// A Transaction ends with one of these two.
    virtual void keep_edits() noexcept {}
    virtual void undo_edits() noexcept {}
    /// Slots at the end, which were never sent to the device, have been dropped from the counts of bodies or joints.
    virtual void truncated() noexcept {}

    /// Grows any memory that the store keeps outside its tables. Returns whether any pointer changed.
    virtual bool reserve(const Sizes& /*capacities*/) { return false; }
    /// Writes the queued edits to the device. The tables have already grown to hold them.
    virtual void send_edits() {}

    /// Called after a step, and after a restore, which must also drop the queued edits. Neither may allocate.
    virtual void stepped() {}
    virtual void restored() {}

protected:
    explicit Store(Storage& storage);
};

class Storage {
public:
    /// Binds pointers to the columns of one table. They must outlive the Storage, which repoints them as it grows.
    ///
    /// A snapshot finds a column by its name, so a name is never used again for another meaning or another layout.
    class TableColumns {
    public:
        TableColumns(Device& device, RowCount rows) : table_(device), rows_(rows) {}

        /// Written before they are read, within a step.
        template <class... T>
        TableColumns& scratch(T*&... columns) {
            table_.bind(Lifetime::Step, columns...);
            return *this;
        }

        /// Not saved. They start as zeros and survive growth. A restore leaves them alone, so their owner must rebuild
        /// them.
        template <class... T>
        TableColumns& derived(T*&... columns) {
            table_.bind(Lifetime::Kept, columns...);
            return *this;
        }

        /// Physical state. It is `initial` in new rows, and after the restore of a snapshot that lacks the column. Rows
        /// that differ from that go into the hash, so that to add a column changes no hash of a world that does not use
        /// it. `owner` says which world of a batch each row is hashed into. `T` has no padding.
        template <class T>
        TableColumns& state(std::string_view name, RowOwner owner, T*& column, const T& initial = {}) {
            saved(name, Kind::State, {}, Lifetime::Kept, column, initial);
            saved_.back().owner = owner;
            return *this;
        }

        /// Physical state that every snapshot has, and for which hash_state has a digest of its own.
        template <class T>
        TableColumns& core_state(std::string_view name, T*& column) {
            return saved(name, Kind::CoreState, {}, Lifetime::Kept, column, T{});
        }

        /// Part of a cache: state that affects later results, but that a world can go on without. If a snapshot lacks
        /// any column of a cache, the whole cache is dropped, and its columns are `initial`.
        template <class T>
        TableColumns& cache(std::string_view cache, std::string_view name, T*& column, const T& initial = {}) {
            return saved(name, Kind::Cache, cache, Lifetime::Kept, column, initial);
        }

        /// The same, for a list whose rows past its length are never read.
        template <class T>
        TableColumns& cached_list(std::string_view cache, std::string_view name, T*& column) {
            return saved(name, Kind::Cache, cache, Lifetime::List, column, T{});
        }

    private:
        friend class Storage;
        enum class Kind { CoreState, State, Cache };

        struct Saved {
            std::string_view name;
            Kind kind;
            std::string_view cache;
            const void* pointer;  // the address of the bound pointer
            std::vector<std::byte> initial;
            RowOwner owner{};  // only for Kind::State
            std::size_t initialised_rows = 0;

            [[nodiscard]] std::byte* memory() const;
            [[nodiscard]] bool starts_as_zeros() const;
        };

        template <class T>
        TableColumns& saved(std::string_view name, Kind kind, std::string_view cache, Lifetime lifetime, T*& column,
                            const T& initial) {
            table_.bind(lifetime, column);
            const auto bytes = std::as_bytes(std::span(&initial, 1));
            saved_.push_back({name, kind, cache, &column, {bytes.begin(), bytes.end()}});
            return *this;
        }

        Table table_;
        RowCount rows_;
        std::vector<Saved> saved_;
    };

    /// With `tight`, lists get no more room than they have asked for.
    Storage(Device& device, bool tight) : device_(device), tight_(tight) {}

    TableColumns& add_table(RowCount rows);

    [[nodiscard]] std::span<Store* const> stores() const { return stores_; }

    // Growth. If it throws, the capacities stay as they were, and nothing may be launched until it has succeeded.

    /// Makes room for these counts, and for a guess at the lists that they will need.
    void reserve(const Sizes& needed);
    /// Makes room for these lists, with some to spare if `may_grow_on`.
    void reserve_lists(const ListSizes& needed, bool may_grow_on);

    [[nodiscard]] bool is_allocated() const { return is_allocated_; }
    [[nodiscard]] const Sizes& capacities() const { return capacities_; }
    /// It changes whenever a pointer, a capacity or the features do, and so outdates any recorded launch.
    [[nodiscard]] unsigned layout_version() const { return layout_version_; }

    // Snapshots and the hash. `counts` are the sizes of the state that is saved, restored or hashed, not the
    // capacities.

    /// The columns of the present state, where they are on the device.
    [[nodiscard]] std::vector<SavedColumn> columns_to_save(const Sizes& counts) const;
    /// Refuses columns that could not be restored whole. Returns the caches that must be dropped.
    [[nodiscard]] std::vector<std::string_view> check(std::span<const SavedColumn> columns, const Sizes& counts) const;
    /// Starts asynchronous copies, and allocates nothing. Call check() and reserve() first.
    void restore(std::span<const SavedColumn> columns, std::span<const std::string_view> dropped, const Sizes& counts);
    /// The columns that are declared with `state`.
    [[nodiscard]] std::vector<HashedColumn> columns_to_hash(const Sizes& counts) const;

private:
    friend class Store;
    using Saved = TableColumns::Saved;
    using Kind = TableColumns::Kind;

    void grow_to(const Sizes& capacities);
    void initialise(const Saved& column, std::size_t first_row, std::size_t end_row) const;

    Device& device_;
    bool tight_;
    std::vector<Store*> stores_;
    std::deque<TableColumns> tables_;
    Sizes capacities_{};
    bool is_allocated_ = false;
    unsigned layout_version_ = 0;
};

inline Store::Store(Storage& storage) {
    storage.stores_.push_back(this);
}

}  // namespace cairn
