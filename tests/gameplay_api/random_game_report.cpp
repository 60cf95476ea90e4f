// What a random game reads, and what it holds the world to.
#include "random_game.hpp"

namespace cairn::test {
namespace {

/// Handles are written without their world, which differs from run to run.
struct Numbers {
    std::vector<double> values;

    void add_one(double value) { values.push_back(value); }
    void add_one(const Vec3& v) { add(v.x, v.y, v.z); }
    void add_one(const Hit& hit) { add(hit.body, hit.part, hit.point, hit.normal, hit.distance); }
    template <class Tag>
    void add_one(Handle<Tag> handle) {
        add(handle.index, handle.generation);
    }
    template <class... T>
    void add(const T&... items) {
        (add_one(items), ...);
    }
};

Numbers of_events(const Events& events) {
    Numbers n;
    for (const auto* list : {&events.contacts_begun, &events.contacts_ended}) {
        for (const ContactEvent& e : *list) n.add(list->size(), e.a, e.b);
    }
    for (const auto* list : {&events.sensors_entered, &events.sensors_left}) {
        for (const SensorEvent& e : *list) n.add(list->size(), e.sensor, e.visitor);
    }
    for (const auto* list : {&events.fell_asleep, &events.woke, &events.moved, &events.frozen}) {
        for (const BodyId body : *list) n.add(list->size(), body);
    }
    for (const HitEvent& e : events.hits) n.add(e.a, e.b, e.point, e.normal, e.speed);
    for (const BreakEvent& e : events.joints_broken) n.add(e.joint, e.body_a, e.body_b);
    return n;
}

Numbers of_bodies(const World& world) {
    Numbers n;
    REQUIRE(world.statistics().bodies == int(world.bodies().size()));
    for (const BodyId body : world.bodies()) {
        const BodyState state = world.state(body);
        const auto [position, rotation] = world.poses()[body.index];
        const Vec3 drawn{position[0], position[1], position[2]};
        REQUIRE(distance(drawn, state.position) < 1e-5 * (1 + length(drawn)));
        const BodyActivity activity = world.activity(body);
        n.add(body, state.position, state.velocity, state.angular_velocity, drawn, rotation[0], rotation[3],
              activity.asleep, activity.substeps, activity.island);
    }
    return n;
}

Numbers of_joints(const World& world) {
    Numbers n;
    for (const JointId joint : world.joints()) {
        const JointState s = world.joint_state(joint);
        REQUIRE(((!s.body_a || world.contains(s.body_a)) && (!s.body_b || world.contains(s.body_b))));
        n.add(joint, s.position, s.speed, s.drive_force, s.force, s.torque, s.anchor_a, s.anchor_b);
    }
    return n;
}

Numbers of_contacts(const World& world) {
    Numbers n;
    for (const Contact& c : world.contacts()) {
        REQUIRE((world.contains(c.a) && world.contains(c.b) && c.a.index < c.b.index && c.normal_force >= 0));
        n.add(c.a, c.b, c.part_a, c.part_b, c.point, c.normal, c.gap, c.normal_force, c.friction_force);
    }
    return n;
}

Numbers of_queries(const World& world, ShapeId probe, TestRandom random) {
    Numbers n;
    std::array<PackedRay, 4> rays;
    for (PackedRay& ray : rays) ray.origin = {float(random.between(-3, 3)), 9, float(random.between(-3, 3))};
    std::array<PackedHit, 4> hits;
    world.cast_rays(rays, hits);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const Vec3 origin{rays[i].origin[0], 9, rays[i].origin[2]};
        const Hit hit = world.cast_ray({origin}).value();
        REQUIRE(int(hit.body.index) == hits[i].body);
        n.add(hit, hits[i].distance, hits[i].normal[0]);
    }
    const Vec3 point = random.vector(2) + 2 * kY;
    n.add(world.closest_point(point, 9).value(), world.cast_shape({probe, {point}}).value_or(Hit{}));
    for (const Hit& hit : world.overlap(probe, {point}, {}, 0.5)) n.add(hit);
    return n;
}

}  // namespace

void RandomGame::follow_events(const World& world) {
    const Events& events = world.events();
    for (const ContactEvent& e : events.contacts_ended) REQUIRE(contacts_.erase({e.a, e.b}) == 1);
    for (const ContactEvent& e : events.contacts_begun) REQUIRE(contacts_.insert({e.a, e.b}).second);
    for (const SensorEvent& e : events.sensors_left) REQUIRE(visits_.erase({e.sensor, e.visitor}) == 1);
    for (const SensorEvent& e : events.sensors_entered) REQUIRE(visits_.insert({e.sensor, e.visitor}).second);
    for (const std::set<Pair>* pairs : {&contacts_, &visits_}) {
        for (const auto& [a, b] : *pairs) REQUIRE((world.contains(a) && world.contains(b)));
    }
    for (const BreakEvent& e : events.joints_broken) REQUIRE(!world.contains(e.joint));
    REQUIRE(events.frozen.empty());
}

RandomGame::Report RandomGame::report(const World& world) const {
    const std::uint64_t hash = world.hash();
    Report report{{"bodies", of_bodies(world).values},
                  {"joints", of_joints(world).values},
                  {"contacts", of_contacts(world).values},
                  {"events", of_events(world.events()).values},
                  {"queries", of_queries(world, shapes_[0], random_).values},
                  {"hash", {double(hash >> 32), double(hash & 0xFFFFFFFF)}}};
    for (const auto& [subject, values] : report) {
        CAPTURE(subject);
        REQUIRE(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }));
    }
    return report;
}

}  // namespace cairn::test
