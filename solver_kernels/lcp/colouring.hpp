// Colours constraints so that no two of a colour change the same body.
//
// A constraint keeps the colour of the step before, unless a better one has come free, which stops colours creeping
// upward. The rest bid in rounds: one whose hash is the highest at both its bodies takes the best colour that both
// have free (Jones and Plassmann 1993). No outcome depends on the timing of threads.
//
// A hub would need a colour for each of its constraints, so its mass is split among them instead (Tonge, Benevolenski
// and Voroshilov 2012). A split side only reads the hub, and needs no colour there. Split constraints take colours
// below kHubDegree, their changes are then summed into the hub, and its unsplit constraints follow.
#pragma once

#include "compute/team.hpp"
#include "lcp/graph.hpp"
#include "lcp/zero.hpp"
#include "math/hash.hpp"

namespace cairn {

/// Clears what the graph keeps for a body. It comes before any constraint is counted.
CAIRN_KERNEL void clear_body(const Graph& graph, int body) {
    Zero<Degree>{graph.degree}(body);
    Zero<Bits64>{graph.colours_held}(body);
    Zero<Bits64>{graph.bids[0]}(body);
    Zero<Bits64>{graph.bids[1]}(body);
    Zero<Range>{graph.split_partials}(body);
}

/// Adds a constraint to the degrees of its bodies, and notes any hub that this makes. Threads may do so at once.
CAIRN_KERNEL void count_degrees(Degree* degrees, GraphCounts& counts, const Constraint& c) {
    if (c.rows == 0) return;
    const auto count_at = [&](int body) {
        if (body == kFixed) return 0;
        Degree& degree = degrees[body];
        if (c.firm()) atomic_add(degree.firm, 1);
        return atomic_add(degree.all, 1) + 1;
    };
    const int of_a = count_at(c.a);
    const int of_b = count_at(c.b);
    if (greater(of_a, of_b) <= kHubDegree) return;
    atomic_max(counts.largest_hub, greater(of_a, of_b));
    if (const int new_hubs = int(of_a == kHubDegree + 1) + int(of_b == kHubDegree + 1); new_hubs > 0)
        atomic_add(counts.hubs, new_hubs);
}

/// Takes a graph whose degrees have been counted and whose bodies have groups, with the last step's colours in `tags`.
class Colouring {
public:
    CAIRN_KERNEL explicit Colouring(const Graph& graph) : graph_(graph) {}

    CAIRN_KERNEL void operator()(Team& team) const {
        const int count = graph_.counts->constraints;
        const bool any_hubs = graph_.counts->hubs > 0;
        team.for_each(count, [&](int i) { keep(i, any_hubs); });
        team.for_each(count, [&](int i) {
            if (can_improve(i)) bid(i, 0);
        });
        int round = 0;
        while (graph_.counts->bidders[round % 3] > kFewItems) hold_round(team, round++);
        // The last few rounds cost less on one thread block. The count of bidders only falls, so a thread that reads it
        // after those rounds have begun still leaves the loop above.
        team.alone([&](Team& few) {
            for (int next = round; graph_.counts->bidders[next % 3] > 0; ++next) hold_round(few, next);
        });
    }

private:
    // The bodies at which no other constraint may have the same colour. A split side counts as kFixed.
    struct Ends {
        int a, b;
    };

    CAIRN_KERNEL void hold_round(Team& team, int round) const {
        team.for_each(graph_.counts->bidders[round % 3], [&](int k) {
            if (k == 0) graph_.counts->bidders[(round + 2) % 3] = 0;
            const int i = bidders(round)[k].value;
            wins(i, round) ? take(i) : bid(i, round + 1);
        });
    }

    CAIRN_KERNEL Ends ends(int i) const {
        const Constraint c = graph_.constraints[i];
        const ColourTag tag = graph_.tags[i];
        return {tag.splits_a() ? kFixed : c.a, tag.splits_b() ? kFixed : c.b};
    }

    CAIRN_KERNEL ColourRule rule_for(const Constraint& c, bool any_hubs) const {
        const Degree a = any_hubs ? gather(graph_.degree, c.a) : Degree{};
        const Degree b = any_hubs ? gather(graph_.degree, c.b) : Degree{};
        const int most_firm = c.on_ground() ? kMaxGroundDegree : kMaxFirmDegree;
        const auto must_split = [&](const Degree& d) { return d.is_hub() && (!c.firm() || d.firm > most_firm); };
        if (must_split(a) || must_split(b)) {
            return !b.is_hub() ? ColourRule::SplitA : !a.is_hub() ? ColourRule::SplitB : ColourRule::SplitBoth;
        }
        // The ground is solved last, so that a sweep leaves nothing moving into it.
        if (c.on_ground()) return ColourRule::Highest;
        return a.is_hub() || b.is_hub() ? ColourRule::AfterHubs : ColourRule::Lowest;
    }

    CAIRN_KERNEL static Bits64 bit_of(ColourTag tag) { return tag.colour == kNoColour ? 0 : Bits64{1} << tag.colour; }

    CAIRN_KERNEL int best_colour(Ends e, ColourTag tag) const {
        const Bits64 free = ~(gather(graph_.colours_held, e.a) | gather(graph_.colours_held, e.b)) | bit_of(tag);
        if (tag.rule == ColourRule::Highest) return highest_bit(free);
        return lowest_bit(tag.rule == ColourRule::AfterHubs ? free >> kHubDegree << kHubDegree : free);
    }

    // Lets a constraint hold its last colour, unless its rule has changed.
    CAIRN_KERNEL void keep(int i, bool any_hubs) const {
        const Constraint c = graph_.constraints[i];
        if (c.rows == 0) graph_.tags[i] = {};
        if (!graph_.is_solved(c)) return;
        if (const ColourRule rule = rule_for(c, any_hubs); rule != graph_.tags[i].rule) {
            graph_.tags[i] = {kNoColour, rule, 0};
            return;
        }
        const Ends e = ends(i);
        if (e.a != kFixed) atomic_or(graph_.colours_held[e.a], bit_of(graph_.tags[i]));
        if (e.b != kFixed) atomic_or(graph_.colours_held[e.b], bit_of(graph_.tags[i]));
    }

    CAIRN_KERNEL bool can_improve(int i) const {
        return graph_.is_solved(graph_.constraints[i]) && best_colour(ends(i), graph_.tags[i]) != graph_.tags[i].colour;
    }

    CAIRN_KERNEL Keyed<unsigned>* bidders(int round) const {
        return round % 2 == 0 ? graph_.sort_space[0] : graph_.sort_space[1];
    }

    CAIRN_KERNEL Bits64* bids(int round) const { return round % 2 == 0 ? graph_.bids[0] : graph_.bids[1]; }

    // From the top bit down: the round, a hash, and the index. A later round outbids every earlier one, so bids need no
    // clearing.
    CAIRN_KERNEL Bits64 offer(int i, int round) const {
        return Bits64(round + 1) << 50 | Bits64(mix(graph_.constraints[i].hash, round) >> 12) << 30 | Bits64(i);
    }

    CAIRN_KERNEL void bid(int i, int round) const {
        const Ends e = ends(i);
        if (e.a != kFixed) atomic_max(bids(round)[e.a], offer(i, round));
        if (e.b != kFixed) atomic_max(bids(round)[e.b], offer(i, round));
        append(graph_.counts->bidders[round % 3], 1, [list = bidders(round), i](int k) { list[k] = {0, i}; });
    }

    CAIRN_KERNEL bool wins(int i, int round) const {
        const Ends e = ends(i);
        const Bits64 own = offer(i, round);
        return greater(gather(bids(round), e.a), gather(bids(round), e.b)) <= own;
    }

    CAIRN_KERNEL void take(int i) const {
        const Ends e = ends(i);
        ColourTag tag = graph_.tags[i];
        const Bits64 old_bit = bit_of(tag);
        tag.colour = static_cast<std::uint16_t>(best_colour(e, tag));
        if (e.a != kFixed) graph_.colours_held[e.a] ^= old_bit ^ bit_of(tag);
        if (e.b != kFixed) graph_.colours_held[e.b] ^= old_bit ^ bit_of(tag);
        graph_.tags[i] = tag;
    }

    const Graph& graph_;
};

}  // namespace cairn
