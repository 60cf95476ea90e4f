#pragma once

#include "world/columns.hpp"

namespace cairn {

/// The memory that the stages work in. None of it is state.
template <class Real>
class Workspace final : public Store {
public:
    explicit Workspace(const WorldContext<Real>& world)
        : Store(world.storage),
          columns_(world.columns),
          singles_(world.device),
          problem_(world.device, columns_.problem) {
        Storage& storage = world.storage;
        WorldColumns<Real>& c = columns_;
        singles_.bind(Lifetime::Kept, c.settings, c.counts);
        singles_.reserve(1);
        c.problem.graph.counts = &c.counts->graph;
        c.islands.counts = &c.counts->islands;

        storage.add_table(kRowForEachBody)
            .scratch(c.motion.velocity, c.motion.speed, c.motion.gravity, c.motion.flags)
            .scratch(c.box_moved, c.new_box, c.lost_contact, c.broad_phase.searchers, c.broad_phase.found_before)
            .scratch(c.broad_phase.sort_space.first, c.broad_phase.sort_space.second)
            .scratch(c.islands.root_of, c.islands.at_root, c.islands.awake, c.island_scratch.parent,
                     c.island_scratch.rank)
            .scratch(c.external_acceleration, c.unconstrained_velocity, c.safe_displacement, c.events.of_body)
            .derived(c.last_island);

        add_tree<kDynamicTree>(storage);
        add_tree<kFixedTree>(storage);
        storage.add_table([](const Sizes&) -> std::size_t { return kTreeKinds; })
            .derived(c.broad_phase.moves_since_ordering);
        storage.add_table(kRowForEachPair)
            .scratch(c.broad_phase.found, c.broad_phase.kept_before, c.narrow_phase.action);
        storage.add_table([](const Sizes& s) { return 2 * std::size_t(s.pairs); }).scratch(c.broad_phase.overlaps);
        storage.add_table(kRowForEachManifold).scratch(c.narrow_phase.near);

        storage.add_table([](const Sizes& s) -> std::size_t { return s.constraints(); }).scratch(c.island_edges);
        storage.add_table([](const Sizes& s) -> std::size_t { return most_groups(s.bodies); }).scratch(c.islands.plans);
        JointBlocks<Real>& j = c.joint_blocks;
        storage.add_table([](const Sizes& s) -> std::size_t { return s.joints > 0 ? s.constraints() : 0; })
            .scratch(j.header, j.anchors, j.axes, j.between_centres, j.progress);

        storage.add_table([](const Sizes& s) { return s.if_used(kBreakable, s.joints); })
            .scratch(c.summed_impulses, c.events.broken_joints);
        storage.add_table([](const Sizes& s) { return s.if_used(kTouchEvents, s.manifolds); }).scratch(c.events.hits);
        storage.add_table([](const Sizes& s) { return s.if_used(kTouchEvents, 2 * std::size_t(s.manifolds)); })
            .scratch(c.events.touch_changes);
    }

    bool reserve(const Sizes& s) override {
        columns_.problem.bodies.locked_translation =
            (s.features & kLockedTranslation) != 0 ? columns_.bodies.locked_translation : nullptr;
        return problem_.reserve({.bodies = std::size_t(s.bodies),
                                 .constraints = std::size_t(s.constraints()),
                                 .groups = std::size_t(most_groups(s.bodies)),
                                 .rows = std::size_t(s.rows),
                                 .wide_rows = s.if_used(kWideRows, s.rows)});
    }

private:
    template <TreeKind kKind>
    void add_tree(Storage& storage) {
        storage.add_table([](const Sizes& s) -> std::size_t { return s.leaves[kKind]; })
            .derived(columns_.trees.bodies[kKind]);
        storage.add_table([](const Sizes& s) -> std::size_t { return Tree::node_count(s.leaves[kKind]); })
            .derived(columns_.trees.nodes[kKind]);
    }

    WorldColumns<Real>& columns_;
    Table singles_;  // it never grows, so pointers into it stay good
    ProblemTables<Real> problem_;
};

}  // namespace cairn
