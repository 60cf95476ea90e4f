// A standby is a pair that is near but has no points, or none that count. In an island that refreshes its contacts it
// may come to have some within the step, so there it joins the graph too, unless that would split a body's mass.
#pragma once

#include "lcp/colouring.hpp"
#include "stages/islands/islands.hpp"

namespace cairn {

template <class Real>
struct Standbys {
    const IslandView<Real>& view;

    /// For a constraint with no rows, once its bodies have their roots.
    CAIRN_KERNEL void count(const Constraint& c, const IslandEdge& edge) const {
        if (!may_refresh(c, edge)) return;
        set_flags(view.islands.of_body(c.a).flags, edge.flags);
        Degree* degree = view.islands.refreshed_degree;
        atomic_add(degree[c.a].all, 1);
        atomic_add(c.b == kFixed ? degree[c.a].firm : degree[c.b].all, 1);
    }

    /// Gives a contact or a standby room for any count of points, if its island refreshes.
    CAIRN_KERNEL void make_room(int i) const {
        Constraint c = view.graph.constraints[i];
        const IslandEdge edge = view.edges[i];
        if (!may_refresh(c, edge) || view.is_left_out(c.a) || (view.islands.of_body(c.a).flags & kRefreshes) == 0)
            return;
        if ((view.islands.of_body(c.a).flags & kRestsInPart) != 0 && !is_in_solved_part(c)) return;
        const bool is_standby = c.rows == 0;
        if (is_standby && (view.islands.lacks_standbys(c.a) || view.islands.lacks_standbys(c.b))) return;
        c.rows = contact_rows(kMaxPoints, edge.rolls);
        c.leading_rows = kMaxPoints;
        c.form = kMaxPoints - 1;
        view.graph.constraints[i] = c;
        if (is_standby) count_degrees(view.graph.degree, *view.graph.counts, c);
    }

private:
    [[nodiscard]] CAIRN_KERNEL bool is_in_solved_part(const Constraint& c) const {
        const int of_a = view.islands.activity[c.a];
        const int of_b = c.b == kFixed ? kHeld : view.islands.activity[c.b];
        return lesser(of_a, of_b) >= kHeld && greater(of_a, of_b) > kHeld;
    }

    [[nodiscard]] CAIRN_KERNEL bool may_refresh(const Constraint& c, const IslandEdge& edge) const {
        return edge.may_refresh && (c.b == kFixed || view.islands.root_of[c.a] == view.islands.root_of[c.b]);
    }
};

}  // namespace cairn
