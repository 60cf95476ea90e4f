#include "stages/continuous/continuous.hpp"

#include "compute/launch.hpp"
#include "stages/continuous/wall.hpp"
#include "state/firmness.hpp"

namespace cairn {
namespace {

/// Guards one body.
template <class Real>
struct Guard {
    const ContinuousView<Real>& view;
    int body;
    bool heeds_dynamic;  // walls
    Placement<Real> place = view.bodies.placement[body];
    const Shape<Real>& shape = view.shapes[place.shape];

    /// Whether a hit has sent it off the path that was swept, or it spins so fast that it leaves its points behind.
    [[nodiscard]] CAIRN_KERNEL bool is_deflected() const {
        const Vector3<Real> displacement = view.displacement_of(body);
        const ClosingSpeed<Real> speed = view.motion.speed[body];
        const Vector3<Real> expected = speed.linear * view.time_step();
        const Real along =
            clamp(dot(displacement, expected) / (length_squared(expected) + kTiny<Real>), Real(0), Real(1));
        const Real astray = length(add_scaled(displacement, expected, -along));
        return astray > shape.collider.inner_radius / 2 + view.fall_in_step(body) ||
               (view.graph.degree[body].all > 0 && speed.of_spin * view.time_step() > shape.collider.outer_radius);
    }

    [[nodiscard]] CAIRN_KERNEL BodyPose<Real> operator()(const BodyPose<Real>& pose) const {
        if (place.role != Role::Solid || !(length(pose.displacement) < Real(kWorldRange))) return pose;
        const Obstacle first = first_obstacle(pose, {});
        return first.crossing.exists() ? avoid(pose, first) : pose;
    }

private:
    // A part's centre stays out by this share of its inner radius, which leaves room for any contact's give. A body
    // that was deflected is stopped sooner, so that it does not overlap deeply.
    static constexpr double kLeastClearance = 0.25;
    static constexpr double kDeflectedClearance = 0.75;
    static constexpr int kMostSlides = 6;

    struct Obstacle {
        Crossing crossing;
        int wall = kFixed;
    };

    // It slides along one wall after another. If they leave it no way, it keeps its place on the firmest. If even that
    // crosses another it is being crushed, and it starts again without the least firm.
    [[nodiscard]] CAIRN_OUTLINED BodyPose<Real> avoid(const BodyPose<Real> solved, Obstacle obstacle) const {
        Firmness<Real> ignored{};
        for (;;) {
            BodyPose<Real> pose = solved;
            int firmest = obstacle.wall;
            Firmness<Real> least = firmness(firmest);
            for (int slides = 0; obstacle.crossing.exists(); ++slides) {
                if (firmness(firmest) < firmness(obstacle.wall)) firmest = obstacle.wall;
                if (firmness(obstacle.wall) < least) least = firmness(obstacle.wall);
                if (slides > kMostSlides) break;
                if (obstacle.crossing.presses) stop_at(obstacle);
                pose.displacement += vector_cast<Real>(obstacle.crossing.normal * obstacle.crossing.depth);
                if (slides == kMostSlides) pose = Wall<Real>{view, firmest}.carried(place);
                obstacle = first_obstacle(pose, ignored);
            }
            if (!obstacle.crossing.exists() || !(least < firmness(firmest))) return pose;
            ignored = least;
            obstacle = first_obstacle(solved, ignored);
            if (!obstacle.crossing.exists()) return solved;
        }
    }

    [[nodiscard]] CAIRN_KERNEL Firmness<Real> firmness(int wall) const { return Firmness<Real>::of(view, wall); }

    CAIRN_KERNEL void stop_at(const Obstacle& obstacle) const {
        const Placement<Real>& wall = view.bodies.placement[obstacle.wall];
        if (wall.is_dynamic()) return;
        const Vector3<Real> normal = vector_cast<Real>(obstacle.crossing.normal);
        const Spatial<Real> of_wall = unpack(view.motion.velocity[obstacle.wall]);
        const Vector3<Real> own = view.velocity[body].linear.xyz();
        const Vector3<Real> arm = vector_cast<Real>(place.position - wall.position);
        const Real approach = dot(normal, of_wall.linear + cross(of_wall.angular, arm) - own);
        if (approach > 0) view.velocity[body].linear = pack(add_scaled(own, normal, approach));
    }

    // Among the walls that are firmer than `ignored`.
    [[nodiscard]] CAIRN_OUTLINED Obstacle first_obstacle(const BodyPose<Real> pose, Firmness<Real> ignored) const {
        const double wanted = is_deflected() ? kDeflectedClearance : kLeastClearance;
        Obstacle first;
        for (int index = 0; index < greater(shape.parts, 1); ++index) {
            const ShapePart<Real> part = view.shapes.part(place.shape, index);
            const Vector3<double> start = vector_cast<double>(part.on(place.rotation).position);
            const Vector3<double> end =
                vector_cast<double>(pose.displacement) + vector_cast<double>(part.on(pose.rotation).position);
            const double radius = part.shape->collider.inner_radius;
            const Clearance clearance{kLeastClearance * radius, wanted * radius};
            const Bounds path =
                Bounds::around(place.position + (start + end) * 0.5,
                               vector_cast<float>(abs_each(end - start) * 0.5001 + splat(clearance.wanted)),
                               view.bodies.identity[body].world);
            for_each_wall(path, [&](const Wall<Real>& wall) {
                if (ignored.rank > 0 && !(ignored < firmness(wall.body))) return;
                const Vector3<double> centre = place.position - wall.place.position;
                const Crossing crossing = wall.crossed_by({body, index}, centre + start, centre + end, clearance);
                if (!crossing.exists() || lets_through(wall, crossing)) return;
                if (crossing.share < first.crossing.share ||
                    (crossing.share == first.crossing.share && wall.body < first.wall))
                    first = {crossing, wall.body};
            });
        }
        return first;
    }

    [[nodiscard]] CAIRN_KERNEL bool lets_through(const Wall<Real>& wall, const Crossing& crossing) const {
        const bool is_one_way = ((place.flags | wall.place.flags) & kOneWay) != 0;
        if (is_one_way && view.lets_through(body, wall.body, vector_cast<Real>(crossing.normal))) return true;
        if (wall.place.motion != Motion::Kinematic && !is_one_way) return false;
        for (int i = view.pairs.first_of[body]; i < view.pairs.first_of[body + 1]; ++i) {
            const int manifold = view.pairs.manifold[i];
            if (view.pairs.keys[i].b == wall.body && manifold != kNoManifold &&
                view.manifolds.header[manifold].jam == Jam::LetGo)
                return true;
        }
        return false;
    }

    // Of two dynamic bodies, the larger is the wall.
    template <class Visit>
    CAIRN_KERNEL void for_each_wall(const Bounds& path, const Visit& visit) const {
        for (int kind = heeds_dynamic ? kDynamicTree : kFixedTree; kind < kTreeKinds; ++kind) {
            view.trees.tree(kind).for_each_overlap(path, [&](int leaf) {
                const int other = view.trees.bodies[kind][leaf];
                const Placement<Real>& of_other = view.bodies.placement[other];
                if (other == body || of_other.role != Role::Solid || !view.may_pair(view.joined, body, other)) return;
                if (kind == kDynamicTree &&
                    view.shapes[of_other.shape].collider.outer_radius < shape.collider.outer_radius)
                    return;
                visit(Wall<Real>{view, other});
            });
        }
    }
};

/// Fixed walls come first, so that a dynamic one has its own safe pose by the time that it is a wall to others.
template <class Real>
struct KeepWithinWalls {
    static constexpr int kResidentThreadBlocks = sizeof(Real) == 4 ? 8 : 4;

    ContinuousView<Real> view;
    bool heeds_dynamic;

    CAIRN_KERNEL void operator()(int i) const {
        if (view.will_retry()) return;
        const int body = view.islands.awake[i];
        if (!view.was_solved(body)) return;
        const Guard<Real> guard{view, body, heeds_dynamic};
        if (!heeds_dynamic) {
            view.first_safe_pose[body] = guard({view.solved.mass[body].frame, view.displacement_of(body)});
        } else {
            const BodyPose<Real> pose = view.first_safe_pose[body];
            view.safe_pose[body] = view.near_wall[body] || guard.is_deflected() ? guard(pose) : pose;
        }
    }
};

}  // namespace

template <class Real>
void keep_within_walls(Device& device, const ContinuousView<Real>& view) {
    for (const bool heeds_dynamic : {false, true})
        for_each(device, {&view.islands.counts->solved_bodies, view.capacities.bodies},
                 KeepWithinWalls<Real>{view, heeds_dynamic});
}

CAIRN_INSTANTIATE_STAGE(keep_within_walls, ContinuousView);

}  // namespace cairn
