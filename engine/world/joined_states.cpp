#include "world/joined_states.hpp"

#include <algorithm>
#include <stdexcept>

#include "checks/checks.hpp"
#include "compute/table.hpp"
#include "stages/sleep/rules.hpp"

namespace cairn {
namespace {

/// The items of a column, or null if the state has none.
template <class T>
T* items_of(const HostState& state, std::string_view name) {
    const std::vector<SavedColumn>& columns = state.saved.columns;
    const auto found = std::ranges::find(columns, name, &SavedColumn::name);
    return found == columns.end() ? nullptr : reinterpret_cast<T*>(state.memory[found - columns.begin()].get());
}

/// Adds a column like `column`, filled with zeros.
std::byte* add_column(HostState& state, SavedColumn column, std::size_t rows) {
    column.rows = rows;
    std::byte* const memory = state.memory.emplace_back(std::make_unique<std::byte[]>(column.bytes())).get();
    column.data = memory;
    state.saved.columns.push_back(column);
    return memory;
}

/// The rows that make up one table of the joined state, in order.
struct RowSources {
    std::vector<std::pair<const HostState*, Range>> runs;
    std::size_t rows = 0;

    void add(const HostState* state, int first, int count) {
        runs.emplace_back(state, Range{first, first + count});
        rows += count;
    }

    /// A state lacks the columns of features that it has never used. Its rows then stay zeros.
    void copy(const SavedColumn& column, std::byte* to) const {
        const HostState* source = nullptr;
        const std::byte* from = nullptr;
        for (const auto& [state, range] : runs) {
            if (std::exchange(source, state) != state) from = items_of<std::byte>(*state, column.name);
            const std::size_t bytes = (range.end - range.begin) * column.item_bytes;
            if (from != nullptr) std::copy_n(from + range.begin * column.item_bytes, bytes, to);
            to += bytes;
        }
    }
};

/// Copies every column row by row, and then corrects those that hold indices.
class StateJoiner {
public:
    StateJoiner(std::span<const SavedWorld> worlds, const SlotCounts& slots) : worlds_(worlds), slots_(slots) {}

    HostState join() {
        for (const SavedWorld& world : worlds_) list_rows(world);
        check::within("the count of pairs in all worlds", double(pairs_.rows), 0, double(Table::kMaxRows));
        make_header();
        for (const HostState* state : states_) {
            for (const SavedColumn& column : state->saved.columns) {
                if (items_of<std::byte>(joined_, column.name) == nullptr) copy_column(column);
            }
        }
        for (int world = 0; world < std::ssize(worlds_); ++world) {
            renumber_bodies(world);
            renumber_joints(world);
        }
        renumber_contacts();
        return std::move(joined_);
    }

private:
    void list_rows(const SavedWorld& from) {
        const HostState& state = *from.state;
        if (std::ranges::count(states_, &state) == 0) states_.push_back(&state);
        const int first_body = from.world * slots_.bodies;
        bodies_.add(&state, first_body, slots_.bodies);
        joints_.add(&state, from.world * slots_.joints, slots_.joints);

        const std::span<const PairKey> keys(items_of<PairKey>(state, "pair.key"), state.saved.header.lists.pairs);
        const auto first_of = [&](int body) {
            return int(std::ranges::lower_bound(keys, body, {}, &PairKey::a) - keys.begin());
        };
        const int first_pair = first_of(first_body);
        const int end_pair = first_of(first_body + slots_.bodies);
        pairs_.add(&state, first_pair, end_pair - first_pair);
        const int* const manifold_of = items_of<int>(state, "pair.manifold");
        for (int pair = first_pair; pair < end_pair; ++pair) {
            if (manifold_of[pair] != kNoManifold) manifolds_.add(&state, manifold_of[pair], 1);
        }
    }

    void make_header() {
        StateHeader& header = joined_.saved.header;
        header = states_.front()->saved.header;
        for (const HostState* state : states_) {
            header.features |= state->saved.header.features;
            header.wakes_all &= state->saved.header.wakes_all;
        }
        header.worlds = int(worlds_.size());
        header.bodies = int(bodies_.rows);
        header.joints = int(joints_.rows);
        header.lists = {header.bodies, int(pairs_.rows), int(manifolds_.rows)};
    }

    void copy_column(const SavedColumn& column) {
        if (column.name == "pair.counts") {
            add_column(joined_, column, 1);
            return;
        }
        const RowSources& sources = sources_of(column.name);
        sources.copy(column, add_column(joined_, column, sources.rows));
    }

    [[nodiscard]] const RowSources& sources_of(std::string_view column) const {
        if (column.starts_with("body.")) return bodies_;
        if (column.starts_with("joint.")) return joints_;
        if (column.starts_with("pair.")) return pairs_;
        if (column.starts_with("manifold.")) return manifolds_;
        throw std::logic_error("join_states does not know the table of the column " + std::string(column));
    }

    /// By how many places a world has moved.
    [[nodiscard]] int shift_of(int world) const { return world - worlds_[world].world; }

    void renumber_bodies(int world) {
        auto* const identities = items_of<Identity>(joined_, "body.identity");
        auto* const boxes = items_of<Bounds>(joined_, "body.box");
        auto* const sleep_states = items_of<SleepState>(joined_, "body.sleep");
        // `wakes_all` is for all worlds or none, so a world that is alone in needing it is woken now.
        const bool wakes = worlds_[world].state->saved.header.wakes_all > joined_.saved.header.wakes_all;
        for (int body = world * slots_.bodies; body < (world + 1) * slots_.bodies; ++body) {
            identities[body].world = world;
            if (!boxes[body].is_empty()) boxes[body].low.w = boxes[body].high.w = float(world);
            if (wakes) sleep::wake(sleep_states[body]);
        }
    }

    void renumber_joints(int world) {
        auto* const headers = items_of<JointHeader>(joined_, "joint.header");
        auto* const gearings = items_of<Gearing>(joined_, "joint.gearing");
        for (int joint = world * slots_.joints; joint < (world + 1) * slots_.joints; ++joint) {
            JointHeader& header = headers[joint];
            if (header.a != kFixed) header.a += shift_of(world) * slots_.bodies;
            if (header.b != kFixed) header.b += shift_of(world) * slots_.bodies;
            if (header.kind != JointKind::Gear) continue;
            for (int& geared : gearings[joint].joints) geared += shift_of(world) * slots_.joints;
        }
    }

    /// The manifolds were copied in the order of their pairs.
    void renumber_contacts() {
        auto* const keys = items_of<PairKey>(joined_, "pair.key");
        auto* const manifold_of = items_of<int>(joined_, "pair.manifold");
        auto* const headers = items_of<ManifoldHeader>(joined_, "manifold.header");
        int pair = 0;
        int manifold = 0;
        for (int world = 0; world < std::ssize(worlds_); ++world) {
            const Range run = pairs_.runs[world].second;
            for (const int end = pair + run.end - run.begin; pair < end; ++pair) {
                keys[pair].a += shift_of(world) * slots_.bodies;
                keys[pair].b += shift_of(world) * slots_.bodies;
                if (manifold_of[pair] == kNoManifold) continue;
                headers[manifold].pair = pair;
                manifold_of[pair] = manifold++;
            }
        }
        *items_of<ListCounts>(joined_, "pair.counts") = joined_.saved.header.lists;
    }

    std::span<const SavedWorld> worlds_;
    SlotCounts slots_;
    std::vector<const HostState*> states_;  // each once
    RowSources bodies_, joints_, pairs_, manifolds_;
    HostState joined_;
};

}  // namespace

HostState copy_to_host(const Device& device, const SavedState& state) {
    HostState copy{{state.header, {}}, {}};
    for (const SavedColumn& column : state.columns)
        device.copy(add_column(copy, column, column.rows), column.data, column.bytes());
    return copy;
}

HostState join_states(std::span<const SavedWorld> worlds, const SlotCounts& slots) {
    return StateJoiner(worlds, slots).join();
}

}  // namespace cairn
