#pragma once

#include <optional>

#include "stages/sleep/set_aside.hpp"
#include "world/columns.hpp"

namespace cairn {

/// The pairs and their manifolds. A step reads the old list and writes a new one, and the two are then swapped. The
/// pairs of sleeping bodies may be set aside in a third list, which no step reads.
template <class Real>
class ContactStore final : public Store {
public:
    /// Pairs are set aside once at least `least_sleepers` more bodies are asleep than when that was last tried.
    ContactStore(const WorldContext<Real>& world, int least_sleepers);

    /// Makes the list of the step that has just ended the old one, and sets pairs aside if that is worthwhile.
    void take_new_list(const StepCounts& counts);
    /// Merges the pairs of the clusters that a step has disturbed back into the old list.
    void put_back_disturbed();
    /// Call this once the old list holds every pair, with these lengths. It forgets what was set aside, so every body
    /// and joint must be made active.
    void replaced_by(const ListCounts& counts);

    /// While it lives, the old list holds every pair, as a snapshot does. That list's memory keeps its contents until
    /// the next step or restore. What is set aside stays so.
    class WholeList {
    public:
        explicit WholeList(ContactStore& store);
        WholeList(const WholeList&) = delete;
        WholeList& operator=(const WholeList&) = delete;
        ~WholeList();

    private:
        void swap_in_or_out() noexcept;

        ContactStore& store_;
        bool is_merged_;
    };

    /// The lengths of the lists, with the pairs that are set aside counted in.
    [[nodiscard]] ListCounts counts() const {
        return {active_.bodies, active_.pairs + sleeping_counts_.pairs, active_.manifolds + sleeping_counts_.manifolds};
    }
    [[nodiscard]] int sleeping_manifolds() const { return sleeping_counts_.manifolds; }
    [[nodiscard]] std::optional<ConstPairList<Real>> sleeping_list() const {
        return any_set_aside() ? std::optional(read_only(static_cast<const PairList<Real>&>(sleeping_))) : std::nullopt;
    }
    /// How often the two lists have been swapped.
    [[nodiscard]] unsigned swaps() const { return swaps_; }

private:
    [[nodiscard]] bool any_set_aside() const { return sleeping_counts_.pairs > 0; }
    [[nodiscard]] PairList<Real> spare_list() const;
    void swap_lists();
    [[nodiscard]] bool is_worth_setting_aside(int awake);
    void set_aside_sleeping_pairs();
    [[nodiscard]] bool reserve_sleeping_list(const ListCounts& counts);
    [[nodiscard]] MergeView<Real> prepare_to_merge();

    WorldContext<Real> world_;
    ListCounts active_{};
    unsigned swaps_ = 0;

    // The sleeping list's tables are outside the Storage, since failing to allocate them only makes steps slower.
    SleepingList<Real> sleeping_{};
    ListCounts* put_back_ = nullptr;      // a single value, as in PutBackView
    ListCounts* whole_counts_ = nullptr;  // a single value, for a WholeList
    Table sleeping_single_{world_.device}, sleeping_bodies_{world_.device}, sleeping_members_{world_.device};
    Table sleeping_pairs_{world_.device}, sleeping_words_{world_.device}, sleeping_manifolds_{world_.device};
    ListCounts sleeping_counts_{};  // less what has been put back
    bool any_marked_ = false;

    // When to set pairs aside.
    int least_sleepers_;
    int calm_steps_ = 0, sleepers_tried_ = 0, last_awake_ = 0;
    long long needless_visits_ = 0;  // to sleepers, since the last try
};

extern template class ContactStore<float>;
extern template class ContactStore<double>;

}  // namespace cairn
