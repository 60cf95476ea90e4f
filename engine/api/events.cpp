// From what the device reports, in no order, to events and contacts.
#include <algorithm>
#include <cairn/vec3_math.hpp>
#include <tuple>

#include "api/implementation.hpp"

namespace cairn {
namespace {

void list_changes(const Records& records, std::vector<TouchChange> changes, Events& events) {
    for (TouchChange& change : changes) {
        if (!change.with_sensor && change.a > change.b) std::swap(change.a, change.b);
    }
    std::ranges::sort(changes, {}, [](const TouchChange& c) { return Bits64(c.a) << 32 | Bits64(c.b); });
    for (const TouchChange& change : changes) {
        const auto a = records.handle<BodyId>(change.a);
        const auto b = records.handle<BodyId>(change.b);
        if (change.with_sensor) {
            (change.began ? events.sensors_entered : events.sensors_left).push_back({a, b});
        } else {
            (change.began ? events.contacts_begun : events.contacts_ended).push_back({a, b});
        }
    }
}

void list_hits(const Records& records, const std::vector<HitReport>& reports, std::vector<HitEvent>& hits) {
    for (const HitReport& hit : reports) {
        const auto [a, b] = std::minmax(hit.a, hit.b);
        const Vec3 normal = to_public(hit.normal);
        hits.push_back({records.handle<BodyId>(a), records.handle<BodyId>(b), to_public(hit.point),
                        a == hit.a ? normal : -normal, hit.speed, a == hit.a ? hit.material_a : hit.material_b,
                        a == hit.a ? hit.material_b : hit.material_a});
    }
    std::ranges::sort(hits, {}, [](const HitEvent& h) {
        return std::tuple(h.a.index, h.b.index, -h.speed, h.point.x, h.point.y, h.point.z, h.normal.x, h.normal.y,
                          h.normal.z, h.material_a, h.material_b);
    });
    const auto same_pair = [](const HitEvent& x, const HitEvent& y) { return x.a == y.a && x.b == y.b; };
    hits.erase(std::unique(hits.begin(), hits.end(), same_pair), hits.end());
}

void list_breaks(const Records& records, std::vector<int> joints, std::vector<BreakEvent>& breaks) {
    std::ranges::sort(joints);
    for (const int joint : joints) {
        const JointRecord& record = records.joints[joint];
        breaks.push_back({records.handle<JointId>(joint), records.handle<BodyId>(record.header.a),
                          records.handle<BodyId>(record.header.b), record.user_data});
    }
}

void list_bodies(const Records& records, const StepReport& report, Events& events) {
    // Most bodies may have moved, so that list is written in place, over the last step's.
    events.moved.resize(std::ranges::count(report.of_body, MotionEvent::Moved, &BodyEvents::motion));
    auto moved = events.moved.begin();
    for (std::size_t i = 0; i < report.bodies.size(); ++i) {
        const int body = report.bodies[i];
        const auto [sleep, motion] = report.of_body[i];
        if (motion == MotionEvent::Moved) *moved++ = records.handle<BodyId>(body);
        if (motion == MotionEvent::Frozen) events.frozen.push_back(records.handle<BodyId>(body));
        if (sleep == SleepEvent::FellAsleep) events.fell_asleep.push_back(records.handle<BodyId>(body));
        if (sleep == SleepEvent::Woke) events.woke.push_back(records.handle<BodyId>(body));
    }
}

}  // namespace

void World::Implementation::read_step_report() {
    StepReport report = simulation->report();
    events = {.moved = std::move(events.moved)};
    list_changes(*this, std::move(report.touch_changes), events);
    list_hits(*this, report.hits, events.hits);
    list_breaks(*this, std::move(report.broken_joints), events.joints_broken);
    list_bodies(*this, report, events);
    act_on_events();
    deferred = nullptr;
    if (log_hook) log_step();
}

void World::Implementation::log_step() const {
    try {
        if (regrew)
            log(LogLevel::Note, "buffers grew, to a peak of " + std::to_string(device->peak_bytes()) + " bytes");
        for (const BodyId body : events.frozen) {
            log(LogLevel::Warning, "body " + std::to_string(body.index) +
                                       " left the world's range, or was pushed without limit, and has been frozen");
        }
    } catch (const std::bad_alloc&) {
        // The step has been taken, so a log message that finds no memory must not make it throw.
    }
}

void World::Implementation::act_on_events() {
    const Transaction transaction(*this);
    shapes.free_retired();
    if (!batch) {
        bodies.free_retired();
        joints.free_retired();
    }
    for (const BreakEvent& broken : events.joints_broken) {
        if (holds(broken.joint)) remove_joint(int(broken.joint.index));
    }
    for (const BodyId body : events.frozen) freeze(int(body.index));
}

void World::Implementation::freeze(int body) {
    while (!bodies[body].joints.empty()) remove_joint(bodies[body].joints.back());
    const Transform<double> pose = simulation->frozen_pose(body) * inverse(collider_of(body).frame);
    BodyDef def = bodies[body].def;
    def.position = to_public(lesser_each(greater_each(pose.position, splat(-kWorldRange)), splat(kWorldRange)));
    def.rotation = to_public(pose.rotation);
    def.velocity = def.angular_velocity = {};
    if (batch) {
        batch->failed.insert(bodies[body].world);
        batch->damaged.insert(bodies[body].world);
    }
    def.motion = Motion::Static;
    def.mask = 0;
    define_body(body, def, false);
}

const Events& World::events() const {
    return call([](Implementation& self) -> const Events& { return self.events; });
}

std::vector<Contact> World::contacts(BodyId body) const {
    return call([&](Implementation& self) {
        std::vector<Contact> contacts;
        for (const ContactReading& c : self.simulation->contacts(body ? self.slot("body", body) : kFixed)) {
            Contact contact{self.handle<BodyId>(c.a),
                            self.handle<BodyId>(c.b),
                            c.part_a,
                            c.part_b,
                            to_public(c.point),
                            to_public(c.normal),
                            c.gap,
                            c.force,
                            to_public(c.friction),
                            c.colour,
                            c.material_a,
                            c.material_b};
            if (c.a > c.b) {
                std::swap(contact.a, contact.b);
                std::swap(contact.part_a, contact.part_b);
                std::swap(contact.material_a, contact.material_b);
                contact.normal = -contact.normal;
                contact.friction_force = -contact.friction_force;
            }
            contacts.push_back(contact);
        }
        std::ranges::sort(contacts, {}, [](const Contact& c) {
            return std::tuple(c.a.index, c.b.index, c.part_a, c.part_b, c.colour, c.point.x, c.point.y, c.point.z);
        });
        return contacts;
    });
}

}  // namespace cairn
