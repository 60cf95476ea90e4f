#include "compute/launch.hpp"
#include "contacts/contact_history.hpp"
#include "contacts/placed_manifold.hpp"
#include "contacts/shadows.hpp"
#include "world/stages.hpp"

namespace cairn {
namespace {

template <class Real>
struct NoteContact {
    StepView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        const Block block = view.problem.graph.blocks[i];
        if (!block.has(kContact)) return;
        const int manifold = view.problem.graph.source[i] - view.setting->joints;
        ManifoldHeader& header = view.manifolds.header[manifold];
        const PairKey key = view.pairs.keys[header.pair];
        const int wishes = view.bodies.placement[key.a].wishes | view.bodies.placement[key.b].wishes;
        if ((wishes & (kReportsContacts | kReportsHits)) == 0) return;

        const MovingPair<Real> pair{view, key};
        const ContactHistory<Real> history(view, block);
        Real least_gap = kHuge<Real>;
        Blow hardest;
        for (int k = 0; k < block.leading; ++k) {
            const auto [first_speed, closed, last_gap, fall] = history.of(view.problem.rows.load(block.row(k)));
            least_gap = lesser(least_gap, last_gap);
            const Real speed = first_speed > 0 ? sqrt(greater(fma(2 * fall, closed, square(first_speed)), Real(0))) : 0;
            hardest.offer({k, speed, greater(last_gap, pair.slop())});
        }
        // A contact that has begun is allowed a wider gap, so that a rattle does not end it.
        const Real near = header.touch == Touch::None ? pair.slop() : 2 * pair.slop();
        const bool pressed =
            block.has(kPressed) &&
            (least_gap <= near || !Shadows<Real>{view}.is_in_shadow(key, view.manifolds.points[manifold].lead));
        const bool touches = pressed || least_gap <= near;
        header.touch = touches && (wishes & kReportsContacts) != 0 ? Touch::Contact : Touch::None;
        if ((wishes & kReportsHits) != 0 && pressed && hardest.speed >= view.setting->hit_speed)
            report_hit(pair, manifold, hardest);
    }

private:
    struct Blow {
        int point = 0;
        Real speed = 0;
        Real gap = kHuge<Real>;

        // The fastest of the points that arrived.
        CAIRN_KERNEL void offer(const Blow& other) {
            if (other.gap < gap || (other.gap == gap && other.speed > speed)) *this = other;
        }
    };

    CAIRN_OUTLINED void report_hit(const MovingPair<Real>& pair, int manifold, const Blow& blow) const {
        const PlacedManifold<Real> placed(pair, manifold);
        const ContactPoint<Real> point = placed.points[blow.point];
        // The point is brought to where the gap closed.
        const Real time =
            placed.lead + (blow.speed > 0 ? lesser(greater(point.gap, Real(0)) / blow.speed, view.time_step()) : 0);
        const Vector3<Real> from_a = add_scaled(point.position, view.bodies.sweep[pair.key.a].xyz(), time);
        view.reports.hits[claim(view.counts->reports.hits, 1)] = {
            pair.key.a, pair.key.b, pair.a.position + vector_cast<double>(from_a),
            pack(vector_cast<float>(placed.normal), float(blow.speed))};
    }
};

template <class Real>
struct NoteVisit {
    StepView<Real> view;

    CAIRN_KERNEL void operator()(int manifold) const {
        ManifoldHeader& header = view.manifolds.header[manifold];
        if (header.count == 0 || header.tag.rule != ColourRule::None || view.counts->overflowed) return;
        const MovingPair<Real> pair{view, view.pairs.keys[header.pair]};
        if (!pair.has_sensor()) return;
        const PlacedManifold<Real> placed(pair, manifold);
        Real gap = kHuge<Real>;
        for (int k = 0; k < header.count; ++k) gap = lesser(gap, placed.points[k].gap);
        // A fast body counts if it got as far as its first touch, even if it is out again by now.
        const Vector3<Real> travel = view.travel_of(pair.key.a) - view.travel_of(pair.key.b);
        const Real beyond = dot(add_scaled(travel, pair.velocity, -placed.lead), placed.normal);
        if (gap + lesser(beyond, placed.lead > 0 ? beyond : Real(0)) <= pair.slop())
            header.touch = pair.a.role == Role::Sensor ? Touch::SensorA : Touch::SensorB;
    }
};

/// One step's pairs and manifolds.
template <class Real>
struct Lists {
    const Pairs<Real>& pairs;
    const Manifolds<Real>& manifolds;
    int bodies;

    /// The first manifold in which a touches b in that way, by the order of their pairs.
    [[nodiscard]] CAIRN_KERNEL int first_touch(int a, int b, Touch touch) const {
        if (a >= bodies) return kNoManifold;
        const int end = pairs.first_of[a + 1];
        for (int i = pairs.place_of({a, b, 0, 0}, {pairs.first_of[a], end}); i < end && pairs.keys[i].b == b; ++i) {
            const int manifold = pairs.manifold[i];
            if (manifold != kNoManifold && manifolds.header[manifold].touch == touch) return manifold;
        }
        return kNoManifold;
    }
};

template <class Real>
struct ListChanges {
    StepView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        if (view.counts->overflowed) return;
        const Lists<Real> now{view.pairs, view.manifolds, view.setting->bodies};
        const Lists<Real> before{view.old_pairs, view.old_manifolds, view.old_counts->bodies};
        if (i < view.counts->lists.manifolds) list_if_missing(i, now, before, true);
        if (i < view.old_counts->manifolds) list_if_missing(i, before, now, false);
    }

private:
    CAIRN_KERNEL void list_if_missing(int manifold, const Lists<Real>& own, const Lists<Real>& other,
                                      bool began) const {
        const ManifoldHeader header = own.manifolds.header[manifold];
        if (header.touch == Touch::None) return;
        PairKey key = own.pairs.keys[header.pair];
        // An edit can change which of the bodies is a.
        const Touch mirrored = header.touch == Touch::Contact   ? Touch::Contact
                               : header.touch == Touch::SensorA ? Touch::SensorB
                                                                : Touch::SensorA;
        if (other.first_touch(key.a, key.b, header.touch) != kNoManifold ||
            other.first_touch(key.b, key.a, mirrored) != kNoManifold ||
            own.first_touch(key.a, key.b, header.touch) != manifold) {
            return;
        }
        if (header.touch == Touch::SensorB) exchange(key.a, key.b);
        view.reports.changes[claim(view.counts->reports.changes, 1)] = {key.a, key.b, header.touch != Touch::Contact,
                                                                        began};
    }
};

}  // namespace

template <class Real>
void report_touches(Device& device, const StepView<Real>& view) {
    for_each(device, {&view.counts->graph.blocks, view.room.joints + view.room.manifolds}, NoteContact<Real>{view});
    for_each(device, {&view.counts->lists.manifolds, view.room.manifolds}, NoteVisit<Real>{view});
    for_each(device, view.room.manifolds, ListChanges<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(report_touches);

}  // namespace cairn
