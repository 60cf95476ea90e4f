#include "stages/continuous/continuous.hpp"

#include "compute/launch.hpp"
#include "geometry/collision/collide.hpp"
#include "state/part_search.hpp"

namespace cairn {
namespace {

template <class Real>
struct StopDeflected {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 8 : 4;

    ContinuousView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        if (view.will_retry()) return;
        const int body = view.islands.awake[i];
        const Vector3<Real> displacement = view.displacement_of(body);
        const Vector3<Real> expected = view.motion.speed[body].linear * view.time_step();
        const Real along =
            clamp(dot(displacement, expected) / (length_squared(expected) + kTiny<Real>), Real(0), Real(1));
        const Collider<Real>& collider = view.shapes[view.bodies.placement[body].shape].collider;
        const Real radius = collider.inner_radius;
        const bool deflected =
            length_squared(add_scaled(displacement, expected, -along)) > square(radius / 2 + view.fall_in_step(body));
        const bool spins_fast = view.graph.degree[body].all > 0 &&
                                view.motion.speed[body].of_spin * view.time_step() > kFastSpin * collider.outer_radius;
        view.safe_displacement[body] = pack((deflected || spins_fast) && can_be_cast(body, displacement)
                                                ? stopped_short(body, displacement, radius)
                                                : displacement);
    }

private:
    // The ball's radius is this share of the largest that fits, so that it misses what the body is sliding along.
    static constexpr Real kBallShare = Real(0.75);
    // A body whose spin advances its surface by more than this many bounding radii in a step leaves its contact points
    // behind, so they may not hold it.
    static constexpr Real kFastSpin = 1;

    [[nodiscard]] CAIRN_KERNEL bool can_be_cast(int body, const Vector3<Real>& displacement) const {
        return view.bodies.placement[body].role == Role::Solid && length(displacement) < Real(kWorldRange);
    }

    [[nodiscard]] CAIRN_OUTLINED Vector3<Real> stopped_short(int body, const Vector3<Real>& displacement,
                                                             Real radius) const {
        const Vector3<Real> half = displacement * Real(0.5);
        const Bounds path =
            Bounds::around(view.bodies.placement[body].position + vector_cast<double>(half),
                           vector_cast<float>(abs_each(half) + splat(radius)), view.bodies.identity[body].world);
        Real share = 1;
        int first = kFixed;
        for (int kind = 0; kind < kTreeKinds; ++kind) {
            Tree(view.trees.nodes[kind], view.settings->leaves[kind]).for_each_overlap(path, [&](int leaf) {
                const int other = view.trees.bodies[kind][leaf];
                if (other == body || !view.may_pair(view.joined, body, other) ||
                    view.bodies.placement[other].role != Role::Solid)
                    return;
                const auto meet = [&](int child) {
                    const Real touch = cast_ball(body, radius, other, child);
                    if (touch > share || (touch == share && other > first)) return;
                    share = touch;
                    first = other;
                };
                for_each_part(view, other, path, meet);
            });
        }
        // A kinematic body does not stop, so it carries this one along for the rest of the step.
        const bool carried = first != kFixed && !view.bodies.placement[first].is_dynamic();
        return add_scaled(displacement * share, carried ? view.displacement_of(first) : Vector3<Real>{}, 1 - share);
    }

    // The share of the step at which the ball touches a part, or 1, by conservative advancement. Distances are measured
    // from a tiny sphere at the body's centre, since the ball must shrink to fit if the part is already near.
    [[nodiscard]] CAIRN_OUTLINED Real cast_ball(int body, Real radius, int other, int child) const {
        const Placement<Real> place = view.bodies.placement[other];
        const ShapePart<Real> part = view.shapes.part(place.shape, child);
        const Transform<Real> on = part.on(place.rotation);
        const Vector3<Real> start = unrotate(
            on.rotation, vector_cast<Real>(view.bodies.placement[body].position - place.position) - on.position);
        const Vector3<Real> displacement =
            unrotate(on.rotation, view.displacement_of(body) - view.displacement_of(other));
        const Real core = radius / 16;
        const Part<Real> centre{{splat(core), ShapeKind::Sphere, core, core, 0, 0}, 0};
        Real share = 0;
        Real ball = 0;
        for (int advances = 0; advances < kMaxAdvances; ++advances) {
            const Transform<Real> pose{Quaternion<Real>::identity(), add_scaled(start, displacement, share)};
            const ContactPatch<Real> patch =
                collide(view.shapes.colliders, centre, part.convex(), pose, length(displacement) + radius, {});
            const Real distance = patch.gap + core;
            if (advances == 0) ball = greater(kBallShare * lesser(radius, distance), lesser(radius / 4, distance));
            const Real closing = -dot(displacement, patch.normal);
            if (ball <= 0 || !(closing * (1 - share) > distance - ball)) return 1;
            if (advances > 0 && distance - ball < core) break;
            share += (distance - ball) / closing;
        }
        return share;
    }
};

}  // namespace

template <class Real>
void stop_deflected_bodies(Device& device, const ContinuousView<Real>& view) {
    for_each(device, {&view.islands.counts->awake_bodies, view.capacities.bodies}, StopDeflected<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(stop_deflected_bodies, ContinuousView);

}  // namespace cairn
