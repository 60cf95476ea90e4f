#include "compute/launch.hpp"
#include "world/stages.hpp"

namespace cairn {
namespace {

template <class Real>
struct CommitBody {
    StepView<Real> view;

    CAIRN_KERNEL void operator()(int body) const {
        const Bodies<Real>& bodies = view.bodies;
        if (body == 0) *view.old_counts = view.counts->lists;
        const int island = view.islands.island_of[body];
        if (bodies.is(body, kBoxMoved)) bodies.box[body] = bodies.new_box[body];
        view.islands.last_island[body] = island;
        if (view.uses(kLoads) && clear_load(body) == Real(kSpoilt)) return freeze(body);
        if (view.problem.graph.group_of[body] != kNoGroup) return commit_solved(body);
        if (bodies.is(body, kStill)) return;
        Placement<Real> place = bodies.placement[body];
        if (place.is_dynamic()) {
            bodies.velocity[body] = {};
            if (bodies.rest[body].sleep == kNotAsleep) report(body, place, kReportsSleep, kFellAsleep);
            bodies.rest[body].sleep = kAsleep;
            return;
        }
        const Spatial<Real> velocity = unpack(bodies.velocity[body]);
        if (length_squared(velocity.linear) + length_squared(velocity.angular) == 0) return;
        place.position += vector_cast<double>(velocity.linear) * double(view.time_step());
        place.rotation = spun(place.rotation, velocity.angular, view.time_step());
        move(body, place, velocity);
    }

private:
    CAIRN_KERNEL void report(int body, const Placement<Real>& place, Wish wish, Activity event) const {
        if ((place.wishes & wish) != 0) view.bodies.activity[body] |= event;
    }

    CAIRN_KERNEL Real clear_load(int body) const {
        const Real tag = view.bodies.load[body].linear.w;
        view.bodies.load[body] = {{0, 0, 0, Real(tag == Real(kOnErrand) ? kErrandDone : kPlainLoad)}, {}};
        return tag;
    }

    // A NaN fails each of these comparisons.
    CAIRN_KERNEL void move(int body, const Placement<Real>& place, const Spatial<Real>& velocity) const {
        const Vector3<double> far = abs_each(place.position);
        if (far.x <= kWorldRange && far.y <= kWorldRange && far.z <= kWorldRange && abs(place.rotation.w) < 2 &&
            length_squared(velocity.linear) + length_squared(velocity.angular) <= square(Real(kMaxSpeed))) {
            view.bodies.placement[body] = place;
            view.bodies.velocity[body] = pack(velocity);
            return report(body, place, kReportsMoves, kMoved);
        }
        freeze(body);
    }

    // The host does the rest.
    CAIRN_KERNEL void freeze(int body) const {
        view.bodies.velocity[body] = {};
        view.bodies.activity[body] |= kFrozen;
        accumulate(view.counts->reports.frozen, 1);
    }

    CAIRN_KERNEL void commit_solved(int body) const {
        const SolverBodies<Real>& solver = view.problem.bodies;
        const BodyMass<Real> mass = solver.mass[body];
        const Spatial<Real> velocity = mass.unwhiten(solver.unlocked(body, unpack(solver.velocity[body])));
        const Spatial<Real> travel = mass.unwhiten(unpack(solver.travel[body]));
        Placement<Real> place = view.bodies.placement[body];
        place.position += vector_cast<double>(solver.unlocked(body, {view.bodies.clear_travel[body].xyz(), {}}).linear);
        place.rotation = mass.frame;
        move(body, place, velocity);

        // Travel counts too, since a body that is being pushed out of another has no velocity.
        const Real dt = view.time_step();
        const Real radius = view.shapes[place.shape].collider.outer_radius;
        const auto fastest_point = [&](const Spatial<Real>& t) {
            return fma(length(t.angular), radius, length(t.linear));
        };
        const Real speed = greater(fastest_point(velocity), fastest_point(travel) / dt);
        const bool still = speed < lesser(Real(kSleepSpeed), Real(kSleepRadiiPerSecond) * radius) &&
                           view.setting->sleep && !view.setting->wake_all && (place.wishes & kStaysAwake) == 0;
        const Rest rest = view.bodies.rest[body];
        if (rest.sleep != kNotAsleep) report(body, place, kReportsSleep, kWoke);
        const float still_time = still ? lesser(rest.still_time + float(dt), float(kSleepTime)) : 0;
        const Island& island = view.islands.islands[view.islands.island_of[body]];
        view.bodies.rest[body] = {still_time, island.demand, island.tier, kNotAsleep};
    }
};

}  // namespace

template <class Real>
void commit(Device& device, const StepView<Real>& view) {
    for_each(device, {&view.counts->lists.bodies, view.room.bodies}, CommitBody<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(commit);

}  // namespace cairn
