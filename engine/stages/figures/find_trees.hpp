// Gives each joint its role, and each body its place in a tree. Ties go by the order of the indices, which a batch
// keeps, so nothing depends on the timing of threads or on the other figures.
//
// A small figure gets a spanning forest (Borůvka), and its other joints close loops. Trees are then found by peeling:
// a body that has just one joint left hangs by it. That roots a tree at the world, or else at its middle, where it is
// shallowest. In a large figure, or one with too many loops, what can't be peeled is soft.
#pragma once

#include "stages/figures/figures.hpp"
#include "state/union_find.hpp"

namespace cairn {

template <class Real>
struct FindTrees {
    const FigureView<Real>& view;
    int bodies = view.settings->bodies;
    int joints = view.settings->joints;

    CAIRN_KERNEL void operator()(Team& team) const {
        find_figures(team);
        span_small_figures(team);
        peel(team);
        team.for_each(bodies, [&](int body) { climb(body); });
        team.for_each(joints, [&](int joint) { settle_role(joint); });
    }

    /// The dynamic bodies of a joint, with kFixed for the others.
    [[nodiscard]] CAIRN_KERNEL Sides sides_of(int joint) const {
        Sides sides = bodies_of(view.joints, joint, view.joints.header[joint]);
        for (int& body : sides) body = body != kFixed && view.bodies.placement[body].is_dynamic() ? body : kFixed;
        return sides;
    }

    [[nodiscard]] CAIRN_KERNEL int some_body(int joint) const {
        const Sides sides = sides_of(joint);
        return greater(greater(sides[0], sides[1]), greater(sides[2], sides[3]));
    }

    [[nodiscard]] CAIRN_KERNEL int figure_of(int body) const { return view.figures.of_body[body].figure_from_one - 1; }

    /// The body that stands for this one's articulation, or kNone if it is in none.
    [[nodiscard]] CAIRN_KERNEL int articulation_of(int body) const {
        if (!view.figures.of_body[body].has_joints()) return kNone;
        const FigureNode& top = node(node(body).top);
        const bool has_tree = top.tree_links > 1 || top.joint_up != kNone;
        if (is_whole(body)) return has_tree || node(figure_of(body)).loop_rows > 0 ? figure_of(body) : kNone;
        const bool is_cut_short = top.degree == 1;
        return has_tree && !is_cut_short && top.tree_links <= kMaxLinks ? node(body).top : kNone;
    }

    /// kFixed for a body that hangs from nothing, or from something fixed.
    [[nodiscard]] CAIRN_KERNEL int parent_of(int body) const {
        return node(body).joint_up == kNone ? kFixed : across(node(body).joint_up, body);
    }

    [[nodiscard]] CAIRN_KERNEL FigureNode& node(int body) const { return view.scratch.nodes[body]; }

private:
    [[nodiscard]] CAIRN_KERNEL JointRole& role(int joint) const { return view.figures.role[joint]; }
    [[nodiscard]] CAIRN_KERNEL UnionFind sets() const { return UnionFind{view.scratch.parent}; }
    [[nodiscard]] CAIRN_KERNEL bool is_small(int body) const {
        return node(figure_of(body)).bodies <= kMaxLinksWithLoops;
    }

    // Whether its whole figure is one articulation.
    [[nodiscard]] CAIRN_KERNEL bool is_whole(int body) const {
        return is_small(body) && node(figure_of(body)).loop_rows <= kMaxLoopRows;
    }

    [[nodiscard]] CAIRN_KERNEL int across(int joint, int body) const {
        const Sides sides = sides_of(joint);
        return sides[0] == body ? sides[1] : sides[0];
    }

    template <class Test>
    CAIRN_KERNEL bool any_body(Team& team, const Test& test) const {
        return team.scan(
                   bodies, [&](int body) { return int(test(body)); }, [](int, int) {}) > 0;
    }

    // Until more is known, a joint that is not idle counts as closing a loop.
    CAIRN_KERNEL void find_figures(Team& team) const {
        team.for_each(view.capacities.bodies, [&](int body) {
            view.figures.of_body[body] = {};
            view.scratch.parent[body] = body;
            node(body) = {};
            node(body).joint_up = kNone;
        });
        team.for_each(joints, [&](int joint) {
            const JointHeader header = view.joints.header[joint];
            const int first = some_body(joint);
            const Sides sides = bodies_of(view.joints, joint, header);
            bool acts = header.used() != 0;
            for (const int body : sides) acts &= body == kFixed || view.bodies.placement[body].role != Role::Absent;
            role(joint) = !acts || first == kFixed ? JointRole::Idle : JointRole::Loop;
            for (const int body : sides) {
                if (body == kFixed || !acts) continue;
                atomic_store(view.figures.of_body[body].figure_from_one, 1);
                if (view.bodies.placement[body].is_dynamic()) sets().join(first, body);
            }
        });
        team.for_each(bodies, [&](int body) {
            if (!view.figures.of_body[body].has_joints()) return;
            view.figures.of_body[body].figure_from_one = sets().root(body) + 1;
            accumulate(node(figure_of(body)).bodies, 1);
        });
    }

    // The forest prefers the joints that would make the most loop rows.
    [[nodiscard]] CAIRN_KERNEL Bits64 preference_for(int joint) const {
        const JointHeader header = view.joints.header[joint];
        return Bits64(2 * count_bits(header.used()) + int(header.has_drives())) << 32 | ~unsigned(joint);
    }

    // In each round, every part but the world's takes the best joint that leaves it.
    CAIRN_KERNEL void span_small_figures(Team& team) const {
        const int world = bodies;
        const auto or_world = [&](int body) { return body == kFixed ? world : body; };
        team.for_each(bodies + 1, [&](int i) { view.scratch.parent[i] = i; });
        do {
            team.for_each(bodies + 1, [&](int i) {
                node(i).part = sets().root(i);
                node(i).best_joint = 0;
            });
            team.for_each(joints, [&](int joint) {
                if (role(joint) != JointRole::Loop || view.joints.header[joint].is_wide()) return;
                const Sides sides = sides_of(joint);
                const std::array<int, 2> parts{node(or_world(sides[0])).part, node(or_world(sides[1])).part};
                if (parts[0] == parts[1] || !is_small(some_body(joint))) return;
                for (const int part : parts) {
                    if (part != node(world).part) atomic_max(node(part).best_joint, preference_for(joint));
                }
            });
            team.for_each(bodies, [&](int part) {
                if (node(part).best_joint == 0) return;
                const auto joint = int(~unsigned(node(part).best_joint));
                const Sides sides = sides_of(joint);
                sets().join(or_world(sides[0]), or_world(sides[1]));
                // Of two parts that take the same joint, only one writes.
                const int other = node(or_world(sides[0])).part + node(or_world(sides[1])).part - part;
                if (other < part || node(other).best_joint != node(part).best_joint) role(joint) = JointRole::Tree;
            });
        } while (any_body(team, [&](int part) { return node(part).best_joint != 0; }));
        team.for_each(joints, [&](int joint) {
            if (role(joint) != JointRole::Loop) return;
            accumulate(node(figure_of(some_body(joint))).loop_rows, count_bits(view.joints.header[joint].used()));
        });
    }

    CAIRN_KERNEL void peel(Team& team) const {
        team.for_each(joints, [&](int joint) {
            if (role(joint) == JointRole::Idle || view.joints.header[joint].is_wide()) return;
            if (role(joint) == JointRole::Loop && is_whole(some_body(joint))) return;
            for (const int body : sides_of(joint)) count_joint(body, joint, 1);
        });
        const auto is_leaf = [&](int body) { return node(body).degree == 1; };
        for (int round = 0; round < kMaxDepth && any_body(team, is_leaf); ++round) {
            team.for_each(bodies, [&](int body) {
                if (!is_leaf(body)) return;
                const int other = across(int(node(body).joint_sum), body);
                if (other < body || !is_leaf(other)) node(body).joint_up = int(node(body).joint_sum);
            });
            team.for_each(bodies, [&](int body) {
                if (node(body).joint_up == kNone || atomic_load(node(body).degree) == 0) return;
                for (const int side : sides_of(node(body).joint_up)) count_joint(side, node(body).joint_up, -1);
            });
        }
    }

    CAIRN_KERNEL void count_joint(int body, int joint, int change) const {
        if (body == kFixed) return;
        atomic_add(node(body).degree, change);
        atomic_add(node(body).joint_sum, unsigned(change * joint));
    }

    CAIRN_KERNEL void climb(int body) const {
        int top = body;
        int depth = 0;
        for (; parent_of(top) != kFixed; ++depth) top = parent_of(top);
        node(body).top = top;
        node(body).depth = depth;
        accumulate(node(top).tree_links, 1);
    }

    CAIRN_KERNEL void settle_role(int joint) const {
        if (role(joint) == JointRole::Idle || is_whole(some_body(joint))) return;
        role(joint) = JointRole::Soft;
        for (const int body : sides_of(joint)) {
            if (body != kFixed && node(body).joint_up == joint && articulation_of(body) != kNone)
                role(joint) = JointRole::Tree;
        }
    }
};

}  // namespace cairn
