#pragma once

#include "stages/contacts/contact_filter.hpp"
#include "stages/contacts/solved_contact.hpp"
#include "state/events.hpp"

namespace cairn {

/// At the end of an interval, notes whether a solved contact touches, and reports it if it was a hit.
template <class Real>
struct NoteTouch {
    const ManifoldInputs<Real>& view;
    Interval<Real> interval;
    ConstRows<Real> rows;
    const PackedSpatial<Real>* delta_poses;

    // Written.
    ManifoldHeader* headers;  // their `touch`
    HitList hits;

    /// Returns whether it reported a hit. It reports none for a block with kHitReported.
    CAIRN_KERNEL bool operator()(const Block& block, int manifold) const {
        ManifoldHeader& header = headers[manifold];
        const PairKey key = view.pairs.keys[header.pair];
        const int flags = view.bodies.placement[key.a].flags | view.bodies.placement[key.b].flags;
        if ((flags & (kReportsContacts | kReportsHits)) == 0) return false;

        const MovingPair<Real> pair = interval.pair(key);
        const SolvedContact<Real> solved(interval, delta_poses, block);
        Real least_gap = kHuge<Real>;
        Impact hardest;
        for (int k = 0; k < header.count; ++k) {
            const auto point = solved.of(rows.load(block.row(k)));
            least_gap = lesser(least_gap, point.last_gap);
            const Real speed =
                point.first_speed > 0
                    ? sqrt(greater(fma(2 * point.acceleration, point.closed, square(point.first_speed)), Real(0)))
                    : 0;
            hardest.offer({k, speed, greater(point.last_gap, pair.slop())});
        }
        // A contact that has begun is allowed a wider gap, so that a rattle does not end it.
        const bool is_near = least_gap <= (header.touch == Touch::None ? 1 : 2) * pair.slop();
        // One that was pressed and is no longer near has bounced or glanced off, unless something stood in its way.
        const auto was_reached = [&] {
            if (!interval.is_whole_step()) return interval.begin > 0 && header.touch != Touch::None;
            return !OccludedContacts<Real>{view}.is_occluded(key, view.manifolds.points[manifold].time_of_impact());
        };
        const bool pressed = block.has(kPressed) && (is_near || was_reached());
        header.touch = (pressed || is_near) && (flags & kReportsContacts) != 0 ? Touch::Contact : Touch::None;
        const bool is_hit = (flags & kReportsHits) != 0 && pressed && header.count > 0 &&
                            hardest.speed >= view.settings->hit_speed && !block.has(kHitReported);
        if (is_hit) report_hit(pair, manifold, hardest);
        return is_hit;
    }

private:
    struct Impact {
        int point = 0;
        Real speed = 0;
        Real gap = kHuge<Real>;

        // Keeps the fastest of the points that have closed their gaps, or else the nearest.
        CAIRN_KERNEL void offer(const Impact& other) {
            if (other.gap < gap || (other.gap == gap && other.speed > speed)) *this = other;
        }
    };

    CAIRN_OUTLINED void report_hit(const MovingPair<Real>& pair, int manifold, const Impact& impact) const {
        const WorldManifold<Real> contact(view, pair, manifold);
        const ContactPoint<Real> point = contact.points[impact.point];
        // The point moves with body a until the time at which its gap closed.
        const Real time = abs(contact.time) +
                          (impact.speed > 0 ? lesser(greater(point.gap, Real(0)) / impact.speed, pair.duration) : 0);
        const Vector3<Real> from_a = add_scaled(point.position, pair.path_a.speed.linear, time);
        const PairMaterial<Real> material = pair.material();
        hits.reports[claim(*hits.count, 1)] = {pair.key.a,
                                               pair.key.b,
                                               pair.a().position + vector_cast<double>(from_a),
                                               vector_cast<float>(contact.normal),
                                               float(impact.speed),
                                               material.id_a,
                                               material.id_b};
    }
};

}  // namespace cairn
