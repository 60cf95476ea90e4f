#include "stages/commit/commit.hpp"

#include "compute/launch.hpp"
#include "state/part_search.hpp"

namespace cairn {
namespace {

template <class Real>
struct CommitBody {
    CommitView<Real> view;

    CAIRN_KERNEL void operator()(int i) const {
        if (view.will_retry()) return;
        const int body = view.active.list[i];
        if (i == 0) *view.old_list_counts = *view.list_counts;
        if (i == 0) view.event_counts->active_bodies = view.active.listed();
        if (may_go_idle(body)) make_idle(body);
        if (view.box_moved[body]) take_new_box(body);
        // A wall searches in every step, since that is how the bodies near it come to be guarded.
        if (view.near_wall[body] && !view.motion.is(body, kStill)) view.part_slack[body] = 0;
        view.last_island[body] = view.islands.root_of[body];
        if (view.uses(kBodyInputs)) use_up_input(body);
        view.events[i].motion = view.motion.is(body, kInputNotFinite) ? freeze(body)
                                : view.was_solved(body)               ? commit_solved(body)
                                                                      : commit_unsolved(body);
    }

private:
    // Whether another step would write nothing new for it.
    [[nodiscard]] CAIRN_KERNEL bool may_go_idle(int body) const {
        if (!view.motion.is(body, kStill) || !view.lets_bodies_idle) return false;
        return (!view.bodies.placement[body].is_dynamic() || view.set_aside.holds(body)) &&
               view.pairs.first_of[body] == view.pairs.first_of[body + 1] && view.graph.degree[body].all == 0 &&
               !(view.uses(kBodyInputs) && view.input[body].is(InputKind::Target));
    }

    CAIRN_KERNEL void take_new_box(int body) const {
        const Placement<Real>& place = view.bodies.placement[body];
        view.box[body] = view.new_box[body];
        view.part_slack[body] = place.role == Role::Absent ? 0 : float(part_padding(place, view.shapes[place.shape]));
    }

    CAIRN_KERNEL void make_idle(int body) const {
        view.still_active.erase(body);
        view.motion_flags[body] |= kWasIdle;
        atomic_store(view.event_counts->any_went_idle, 1);
    }

    // A force lasts for one step. A kinematic body keeps the velocity that took it to its target until the next step,
    // and then stops.
    CAIRN_KERNEL void use_up_input(int body) const {
        const BodyInput<Real> input = view.input[body];
        if (!input.is(InputKind::Force)) view.velocity[body] = view.motion.velocity[body];
        view.input[body] =
            BodyInput<Real>::of(input.is(InputKind::Target) ? InputKind::TargetReached : InputKind::Force);
    }

    [[nodiscard]] CAIRN_KERNEL MotionEvent commit_solved(int body) const {
        const BodyMass<Real> mass = view.solved.mass[body];
        const Spatial<Real> velocity = mass.unwhiten(view.solved.with_locks(body, unpack(view.solved.velocity[body])));
        const BodyPose<Real> pose = view.safe_pose[body];
        const Vector3<Real> displacement = view.solved.with_locks(body, {pose.displacement, {}}).linear;
        const Island& island = view.islands.of_body(body);
        view.substeps[body] = {island.demand, island.tier};
        view.turning_time[body] = view.islands.turns[body] ? view.turning_time[body] + float(view.time_step()) : 0;
        view.swerve[body] = swerve_of(body, velocity.linear);
        return move(body, {pose.rotation, vector_cast<double>(displacement)}, velocity);
    }

    [[nodiscard]] CAIRN_KERNEL float swerve_of(int body, const Vector3<Real>& velocity) const {
        const Vector3<Real> before = view.motion.speed[body].linear;
        if (!(dot(before, velocity) > 0)) return 0;
        const Real aside = length(cross(before, velocity)) / length(before) * view.time_step();
        return aside > view.shapes[view.bodies.placement[body].shape].collider.outer_radius ? float(aside) : 0;
    }

    [[nodiscard]] CAIRN_KERNEL MotionEvent commit_unsolved(int body) const {
        if (view.motion.is(body, kStill)) return MotionEvent::None;
        const Placement<Real>& place = view.bodies.placement[body];
        if (place.is_dynamic()) view.velocity[body] = {};  // it is falling asleep
        const Spatial<Real> velocity = unpack(view.motion.velocity[body]);
        if (place.is_dynamic() || !is_moving(velocity)) return MotionEvent::None;
        return move(body,
                    {spun(place.rotation, velocity.angular, view.time_step()),
                     vector_cast<double>(velocity.linear) * double(view.time_step())},
                    velocity);
    }

    struct Move {
        Quaternion<Real> new_rotation;
        Vector3<double> displacement;
    };

    [[nodiscard]] CAIRN_KERNEL MotionEvent move(int body, const Move& move, const Spatial<Real>& velocity) const {
        Placement<Real>& place = view.placement[body];
        const Vector3<double> position = place.position + move.displacement;
        const Vector3<double> far = abs_each(position);
        // A NaN fails each of these comparisons.
        const bool in_range =
            far.x <= kWorldRange && far.y <= kWorldRange && far.z <= kWorldRange && abs(move.new_rotation.w) < 2 &&
            length_squared(velocity.linear) + length_squared(velocity.angular) <= square(Real(kMaxSpeed));
        if (!in_range) return freeze(body);
        view.moved.insert(body);
        if (const float slack = view.part_slack[body]; slack > 0) {
            const Real turn = 2 * length((move.new_rotation * inverse(place.rotation)).xyz());
            const Real moved =
                fma(turn, view.shapes[place.shape].collider.outer_radius, Real(length(move.displacement)));
            view.part_slack[body] = greater(slack - float(moved), 0.0F);
        }
        place.position = position;
        place.rotation = move.new_rotation;
        view.velocity[body] = pack(velocity);
        return (place.flags & kReportsMoves) != 0 ? MotionEvent::Moved : MotionEvent::None;
    }

    [[nodiscard]] CAIRN_KERNEL MotionEvent freeze(int body) const {
        view.velocity[body] = {};
        accumulate(view.event_counts->frozen_bodies, 1);
        return MotionEvent::Frozen;
    }
};

}  // namespace

template <class Real>
void commit(Device& device, const CommitView<Real>& view) {
    for_each(device, {&view.active.counts->listed, view.capacities.bodies}, CommitBody<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(commit, CommitView);

}  // namespace cairn
