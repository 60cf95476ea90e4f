// The narrow phase sweeps a body along the path that it was on. One that a hit has sent off that path is swept again
// here, as a ball inside it, and is stopped short of whatever that meets. It keeps its velocity for the next step.
#include "broad_phase/part_search.hpp"
#include "compute/launch.hpp"
#include "geometry/collision/collide.hpp"
#include "world/stages.hpp"

namespace cairn {
namespace {

template <class Real>
struct SweepDeflected {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 8 : 4;

    StepView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        if (view.counts->overflowed) return;
        const int body = view.islands.awake[i];
        const Vector3<Real> travel = view.travel_of(body);
        const Vector3<Real> expected = view.bodies.sweep[body].xyz() * view.time_step();
        const Real along = clamp(dot(travel, expected) / (length_squared(expected) + kTiny<Real>), Real(0), Real(1));
        const Collider<Real>& collider = view.shapes[view.bodies.placement[body].shape].collider;
        const Real radius = collider.inner_radius;
        const bool deflected =
            length_squared(add_scaled(travel, expected, -along)) > square(radius / 2 + view.fall_in_step(body));
        const bool whirls = view.problem.graph.degree[body].all > 0 &&
                            view.bodies.sweep[body].w * view.time_step() > kWhirl * collider.outer_radius;
        view.bodies.clear_travel[body] =
            pack((deflected || whirls) && is_sound(body, travel) ? clear_travel(body, travel, radius) : travel);
    }

private:
    // The ball is this share of what fits, so that it does not catch on what the body is sliding along.
    static constexpr Real kBallShare = Real(0.75);
    // Radians a step. A body that turns further leaves its contacts behind, so they may not hold it.
    static constexpr Real kWhirl = 1;

    [[nodiscard]] CAIRN_KERNEL bool is_sound(int body, const Vector3<Real>& travel) const {
        return view.bodies.placement[body].role == Role::Solid && length(travel) < Real(kWorldRange);
    }

    [[nodiscard]] CAIRN_OUTLINED Vector3<Real> clear_travel(int body, const Vector3<Real>& travel, Real radius) const {
        const Vector3<Real> half = travel * Real(0.5);
        const Bounds path =
            Bounds::around(view.bodies.placement[body].position + vector_cast<double>(half),
                           vector_cast<float>(abs_each(half) + splat(radius)), view.bodies.identity[body].world);
        Real share = 1;
        int first = kFixed;
        for (int kind = 0; kind < kTreeKinds; ++kind) {
            const BodyTree& tree = view.broad_phase.trees[kind];
            Tree(tree.nodes, view.setting->leaves[kind]).for_each_overlap(path, [&](int leaf) {
                const int other = tree.bodies[leaf];
                if (other == body || !view.may_pair(body, other) || view.bodies.placement[other].role != Role::Solid)
                    return;
                const auto meet = [&](int child) {
                    const Real touch = first_touch(body, radius, other, child);
                    if (touch > share || (touch == share && other > first)) return;
                    share = touch;
                    first = other;
                };
                for_each_part(view, other, path, meet);
            });
        }
        // A kinematic body goes on whatever it meets, and takes this one with it.
        const bool carried = first != kFixed && !view.bodies.placement[first].is_dynamic();
        return add_scaled(travel * share, carried ? view.travel_of(first) : Vector3<Real>{}, 1 - share);
    }

    // The share of the step at which the ball touches a part, or 1.
    [[nodiscard]] CAIRN_OUTLINED Real first_touch(int body, Real radius, int other, int child) const {
        const Placement<Real> place = view.bodies.placement[other];
        const Piece<Real> piece = view.shapes.piece(place.shape, child);
        const Transform<Real> on = piece.on(place.rotation);
        const Vector3<Real> start = unrotate(
            on.rotation, vector_cast<Real>(view.bodies.placement[body].position - place.position) - on.position);
        const Vector3<Real> travel = unrotate(on.rotation, view.travel_of(body) - view.travel_of(other));
        const Real core = radius / 16;
        const Part<Real> centre{{splat(core), ShapeKind::Sphere, core, core, 0, 0}, 0};
        Real share = 0;
        Real ball = 0;
        for (int advances = 0; advances < kMaxAdvances; ++advances) {
            const Transform<Real> pose{Quaternion<Real>::identity(), add_scaled(start, travel, share)};
            const ContactPatch<Real> patch =
                collide(view.shapes.colliders, centre, piece.part(), pose, length(travel) + radius, {});
            const Real distance = patch.gap + core;
            if (advances == 0) ball = greater(kBallShare * lesser(radius, distance), lesser(radius / 4, distance));
            const Real closing = -dot(travel, patch.normal);
            if (ball <= 0 || !(closing * (1 - share) > distance - ball)) return 1;
            if (advances > 0 && distance - ball < core) break;
            share += (distance - ball) / closing;
        }
        return share;
    }
};

}  // namespace

template <class Real>
void sweep_deflected_bodies(Device& device, const StepView<Real>& view) {
    for_each(device, {&view.counts->islands.awake_bodies, view.room.bodies}, SweepDeflected<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(sweep_deflected_bodies);

}  // namespace cairn
