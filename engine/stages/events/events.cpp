#include "stages/events/events.hpp"

#include "compute/launch.hpp"
#include "stages/contacts/contact_filter.hpp"
#include "stages/contacts/solved_contact.hpp"

namespace cairn {
namespace {

/// Notes whether a solved contact touches, and reports it if it was a hit.
template <class Real>
struct NoteContact {
    EventView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const Block block = view.graph.blocks[i];
        const int manifold = view.graph.item_of[i];
        ManifoldHeader& header = view.headers[manifold];
        const PairKey key = view.pairs.keys[header.pair];
        const int flags = view.bodies.placement[key.a].flags | view.bodies.placement[key.b].flags;
        if ((flags & (kReportsContacts | kReportsHits)) == 0) return;

        const MovingPair<Real> pair{view, key};
        const SolvedContact<Real> solved(view, view.solved.delta_pose, block);
        Real least_gap = kHuge<Real>;
        Impact hardest;
        for (int k = 0; k < block.points(); ++k) {
            const auto [first_speed, closed, last_gap, acceleration] = solved.of(view.rows.load(block.row(k)));
            least_gap = lesser(least_gap, last_gap);
            const Real speed =
                first_speed > 0 ? sqrt(greater(fma(2 * acceleration, closed, square(first_speed)), Real(0))) : 0;
            hardest.offer({k, speed, greater(last_gap, pair.slop())});
        }
        // A contact that has begun is allowed a wider gap, so that a rattle does not end it.
        const Real near = header.touch == Touch::None ? pair.slop() : 2 * pair.slop();
        const bool pressed =
            block.has(kPressed) && (least_gap <= near || !OccludedContacts<Real>{view}.is_occluded(
                                                             key, view.manifolds.points[manifold].time_of_impact));
        const bool touches = pressed || least_gap <= near;
        header.touch = touches && (flags & kReportsContacts) != 0 ? Touch::Contact : Touch::None;
        if ((flags & kReportsHits) != 0 && pressed && hardest.speed >= view.settings->hit_speed)
            report_hit(pair, manifold, hardest);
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
        const Real time = contact.time_of_impact +
                          (impact.speed > 0 ? lesser(greater(point.gap, Real(0)) / impact.speed, view.time_step()) : 0);
        const Vector3<Real> from_a = add_scaled(point.position, view.motion.speed[pair.key.a].linear, time);
        view.hits[claim(view.counts->hits, 1)] = {pair.key.a, pair.key.b, pair.a.position + vector_cast<double>(from_a),
                                                  vector_cast<float>(contact.normal), float(impact.speed)};
    }
};

template <class Real>
struct NoteSensorOverlap {
    EventView<Real> view;

    CAIRN_KERNEL void operator()(int manifold) const {
        ManifoldHeader& header = view.headers[manifold];
        if (header.count == 0 || header.is_constraint() || view.will_retry()) return;
        const MovingPair<Real> pair{view, view.pairs.keys[header.pair]};
        if (!pair.has_sensor()) return;
        const WorldManifold<Real> contact(view, pair, manifold);
        Real gap = kHuge<Real>;
        for (int k = 0; k < header.count; ++k) gap = lesser(gap, contact.points[k].gap);
        // A fast body counts if it got as far as its first touch, even if it is out again by now.
        const Vector3<Real> moved = view.displacement_of(pair.key.a) - view.displacement_of(pair.key.b);
        const Real beyond = dot(add_scaled(moved, pair.velocity, -contact.time_of_impact), contact.normal);
        if (gap + lesser(beyond, contact.time_of_impact > 0 ? beyond : Real(0)) <= pair.slop())
            header.touch = pair.a.role == Role::Sensor ? Touch::SensorA : Touch::SensorB;
    }
};

/// What touched in one step.
template <class Real>
struct Touches {
    const ConstPairs<Real>& pairs;
    const ConstManifolds<Real>& manifolds;
    int bodies;

    /// The first manifold between a and b whose `touch` is this one, in the order of their pairs, or kNoManifold.
    [[nodiscard]] CAIRN_KERNEL int find_manifold(int a, int b, Touch touch) const {
        if (a >= bodies) return kNoManifold;
        const int end = pairs.first_of[a + 1];
        for (int i = pairs.place_of({a, b, 0, 0}, {pairs.first_of[a], end}); i < end && pairs.keys[i].b == b; ++i) {
            const int manifold = pairs.manifold[i];
            if (manifold != kNoManifold && manifolds.header[manifold].touch == touch) return manifold;
        }
        return kNoManifold;
    }
};

/// A touch began if the last step had none between the same bodies, and ended if this step has none.
template <class Real>
struct ListChanges {
    EventView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        if (view.will_retry()) return;
        const Touches<Real> now{view.pairs, view.manifolds, view.settings->bodies};
        const Touches<Real> before{view.old.pairs, view.old.manifolds, view.old.counts->bodies};
        if (i < view.list_counts->manifolds) list_if_missing(i, now, before, true);
        if (i < view.old.counts->manifolds) list_if_missing(i, before, now, false);
    }

private:
    CAIRN_KERNEL void list_if_missing(int manifold, const Touches<Real>& own, const Touches<Real>& other,
                                      bool began) const {
        const ManifoldHeader header = own.manifolds.header[manifold];
        if (header.touch == Touch::None) return;
        PairKey key = own.pairs.keys[header.pair];
        // An edit can change which of the bodies is a.
        const Touch mirrored = header.touch == Touch::Contact   ? Touch::Contact
                               : header.touch == Touch::SensorA ? Touch::SensorB
                                                                : Touch::SensorA;
        if (other.find_manifold(key.a, key.b, header.touch) != kNoManifold ||
            other.find_manifold(key.b, key.a, mirrored) != kNoManifold ||
            own.find_manifold(key.a, key.b, header.touch) != manifold) {
            return;
        }
        if (header.touch == Touch::SensorB) exchange(key.a, key.b);
        view.touch_changes[claim(view.counts->touch_changes, 1)] = {key.a, key.b, header.touch != Touch::Contact,
                                                                    began};
    }
};

}  // namespace

template <class Real>
void list_touch_events(Device& device, const EventView<Real>& view) {
    for_each(device, {&view.graph.counts->blocks, view.capacities.manifolds}, NoteContact<Real>{view});
    for_each(device, {&view.list_counts->manifolds, view.capacities.manifolds}, NoteSensorOverlap<Real>{view});
    for_each(device, view.capacities.manifolds, ListChanges<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(list_touch_events, EventView);

}  // namespace cairn
