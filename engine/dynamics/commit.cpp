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
        if (bodies.is(body, kBoxMoved)) bodies.box[body] = bodies.new_box[body];
        if (view.problem.graph.group_of[body] != kNoGroup) return commit_solved(body);
        if (bodies.is(body, kStill)) return;
        Placement<Real>& place = bodies.placement[body];
        if (place.is_dynamic()) {
            bodies.velocity[body] = {};
            bodies.rest[body].asleep = 1;
        } else {
            const Twist<Real> velocity = unpack(bodies.velocity[body]);
            place.position += vector_cast<double>(velocity.linear) * double(view.time_step());
            place.rotation = spun(place.rotation, velocity.angular, view.time_step());
        }
    }

private:
    CAIRN_KERNEL void commit_solved(int body) const {
        const SolverBodies<Real>& solver = view.problem.bodies;
        const BodyMass<Real> mass = solver.mass[body];
        const Twist<Real> velocity = mass.unwhiten(unpack(solver.velocity[body]));
        const Twist<Real> travel = mass.unwhiten(unpack(solver.travel[body]));
        Placement<Real> place = view.bodies.placement[body];
        place.position += vector_cast<double>(view.bodies.clear_travel[body]);
        place.rotation = mass.frame;
        view.bodies.placement[body] = place;
        view.bodies.velocity[body] = pack(velocity);

        // Travel counts too, since a body that is being pushed out of another has no velocity.
        const Real dt = view.time_step();
        const Real radius = view.shapes[place.shape].collider.outer_radius;
        const auto fastest_point = [&](const Twist<Real>& t) {
            return fma(length(t.angular), radius, length(t.linear));
        };
        const Real speed = greater(fastest_point(velocity), fastest_point(travel) / dt);
        const bool still =
            speed < lesser(Real(kSleepSpeed), Real(kSleepRadiiPerSecond) * radius) && !view.setting->wake_all;
        const float still_time = still ? lesser(view.bodies.rest[body].still_time + float(dt), float(kSleepTime)) : 0;
        const Island& island = view.islands.islands[view.islands.island_of[body]];
        view.bodies.rest[body] = {still_time, island.demand, island.tier, 0};
    }
};

}  // namespace

template <class Real>
void commit(Device& device, const StepView<Real>& view) {
    for_each(device, {&view.counts->lists.bodies, view.room.bodies}, CommitBody<Real>{view});
}

CAIRN_INSTANTIATE_STAGE(commit);

}  // namespace cairn
