#include "description.hpp"

#include <array>
#include <cairn/error.hpp>
#include <cairn/vec3_math.hpp>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdlib>
#include <set>
#include <sstream>

#include "samples.hpp"

namespace cairn::test {
namespace {

/// Words with a space between them. An empty optional is "-", and a list has its length in front.
class Line {
public:
    template <class... Values>
    Line& operator()(const Values&... values) {
        (put(values), ...);
        return *this;
    }

    std::string text;

private:
    void put(const char* word) { text.append(text.empty() ? "" : " ").append(word); }
    void put(const std::string& word) { put(word.c_str()); }
    void put(std::integral auto whole) { put(std::to_string(whole)); }

    /// It reads back to the same bits, and never looks like a whole number.
    void put(double number) {
        std::array<char, 32> digits{};
        std::string word(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
        if (word.find_first_not_of("-0123456789") == std::string::npos) word += '.';
        put(word);
    }

    template <class Tag>
    void put(const Handle<Tag>& handle) {
        put(handle ? std::to_string(handle.index) + '#' + std::to_string(handle.generation) : "none");
    }
    template <class Value>
    void put(const std::optional<Value>& value) {
        value ? put(*value) : put("-");
    }
    template <class Value>
    void put(const std::vector<Value>& values) {
        put(values.size());
        for (const Value& value : values) put(value);
    }

    void put(const Vec3& v) { (*this)(v.x, v.y, v.z); }
    void put(const Quat& q) { (*this)(q.x, q.y, q.z, q.w); }
    void put(const Pose& pose) { (*this)(pose.position, pose.rotation); }
    void put(const Inertia& inertia) { (*this)(inertia.moments, inertia.axes); }
    void put(const AxisSet& axes) { (*this)(axes.x, axes.y, axes.z); }
    void put(const Reports& r) { (*this)(r.contacts, r.hits, r.sleep, r.moves); }
    void put(const Limits& limits) { (*this)(limits.lower, limits.upper); }
    void put(const Motor& motor) { (*this)(motor.speed, motor.target, motor.max_force); }
    void put(const Spring& s) { (*this)(s.stiffness, s.damping, s.target, s.speed, s.max_force); }
    void put(const Freedom& f) { (*this)("limits", f.limits, "motor", f.motor, "spring", f.spring); }
    void put(const ContactEvent& event) { (*this)(event.a, event.b); }
    void put(const HitEvent& event) { (*this)(event.a, event.b); }
    void put(const SensorEvent& event) { (*this)(event.sensor, event.visitor); }
    void put(const BreakEvent& event) { (*this)(event.joint, event.body_a, event.body_b, event.user_data); }

    void put(const Material& m) { (*this)(m.friction, m.restitution, m.rolling_resistance); }
    void put(const std::array<std::uint32_t, 3>& triangle) { (*this)(triangle[0], triangle[1], triangle[2]); }
    void put(const Box& box) { (*this)("box", box.half_extents); }
    void put(const Sphere& sphere) { (*this)("sphere", sphere.radius); }
    void put(const Capsule& capsule) { (*this)("capsule", capsule.radius, capsule.half_height); }
    void put(const Cylinder& cylinder) { (*this)("cylinder", cylinder.radius, cylinder.half_height); }
    void put(const Hull& hull) { (*this)("hull", hull.points); }
    void put(const Mesh& mesh) { (*this)("mesh", mesh.vertices, mesh.triangles); }
    void put(const HeightField& f) { (*this)("height_field", f.columns, f.heights, f.spacing_x, f.spacing_z); }
    void put(const Plane& /*plane*/) { put("plane"); }
    void put(const Compound& compound) { (*this)("compound", compound.children); }
    void put(const Child& c) {
        (*this)("(", c.geometry, "at", c.position, c.rotation, c.material, c.relative_density, ")");
    }
    void put(const Geometry& geometry) {
        std::visit([this](const auto& typed) { this->put(typed); }, geometry);
    }
};

template <class... Values>
void say(Lines& lines, const Values&... values) {
    lines.push_back(Line()(values...).text);
}

/// The handles that the world takes, out of all that a sample can have given out. So a stale one that works shows here.
template <class Id>
std::vector<Id> working_handles(const World& world) {
    std::vector<Id> handles;
    const std::vector<BodyId> bodies = world.bodies();
    if (bodies.empty()) return handles;
    for (std::uint32_t index = 0; index < 256; ++index) {
        for (std::uint32_t generation = 1; generation < 8; ++generation) {
            const Id handle{index, generation, bodies[0].world};
            if (world.contains(handle)) handles.push_back(handle);
        }
    }
    return handles;
}

/// Removed shapes that still have users.
std::set<ShapeId> lingering_shapes(const World& world) {
    std::set<ShapeId> shapes;
    for (const BodyId body : world.bodies()) {
        if (const ShapeId shape = world.definition(body).shape; !world.contains(shape)) shapes.insert(shape);
    }
    return shapes;
}

void say_shape(Lines& lines, const World& world, ShapeId shape) {
    try {
        say(lines, "shape", shape, "material", world.material(shape), world.geometry(shape));
    } catch (const Error&) {
        say(lines, "shape", shape, "is gone");
    }
}

void say_handles(Lines& lines, const World& world) {
    say(lines, "shapes", working_handles<ShapeId>(world));
    say(lines, "bodies", working_handles<BodyId>(world));
    say(lines, "joints", working_handles<JointId>(world));
}

const char* name_of(Motion motion) {
    return motion == Motion::Static ? "static" : motion == Motion::Kinematic ? "kinematic" : "dynamic";
}

void say_body(Lines& lines, const World& world, BodyId body) {
    const BodyDef d = world.definition(body);
    say(lines, "body", body, name_of(d.motion), "shape", d.shape, "density", d.density, "mass", d.mass, "centre",
        d.centre, "inertia", d.inertia, "user_data", d.user_data);
    say(lines, "body", body, "damping", d.linear_damping, d.angular_damping, "surface", d.surface_velocity, "gravity",
        d.gravity_scale, "locks", d.locked_travel, d.locked_turn, "can_sleep", d.can_sleep, "layers", d.layers, d.mask,
        "sensor", d.sensor, "reports", d.reports);
    const BodyActivity activity = world.activity(body);
    say(lines, "body", body, activity.asleep ? "asleep" : "awake", "substeps", activity.substeps, "pose", d.position,
        d.rotation, "velocity", d.velocity, d.angular_velocity, "target", world.target(body));

    const MassProperties mass = world.mass_properties(body);
    std::vector<BodyId> spared;
    for (const BodyId other : world.bodies()) {
        if (other < body && !world.may_collide(body, other)) spared.push_back(other);
    }
    say(lines, "body", body, "weighs", mass.mass, mass.centre, mass.inertia, mass.axes, "spares", spared);
}

void say_joint(Lines& lines, const World& world, JointId joint) {
    const JointState state = world.joint_state(joint);
    say(lines, "joint", joint, "of", state.body_a, state.body_b, "user_data", state.user_data, "anchors",
        state.anchor_a, state.anchor_b, "force", state.force, state.torque);
    for (const Axis axis : {Axis::AlongX, Axis::AlongY, Axis::AlongZ, Axis::AboutX, Axis::AboutY, Axis::AboutZ}) {
        const std::optional<Freedom> freedom = world.freedom(joint, axis);
        if (!freedom) continue;
        const JointState of_axis = world.joint_state(joint, axis);
        say(lines, "joint", joint, "axis", int(axis), *freedom, "at", of_axis.position, of_axis.speed,
            of_axis.drive_force);
    }
    try {
        say(lines, "joint", joint, "rows", world.row_forces(joint));
    } catch (const Error&) {
        // Only a custom joint has rows.
    }
}

/// To a millimetre.
void say_places(Lines& lines, const World& world) {
    const auto rounded = [](double metres) { return std::round(1000 * metres) / 1000; };
    for (const BodyId body : world.bodies()) {
        const Vec3 at = world.position(body);
        say(lines, "body", body, "at", rounded(at.x), rounded(at.y), rounded(at.z));
    }
}

}  // namespace

Lines describe_contents(World& world) {
    Lines lines;
    const Settings& s = world.settings();
    say(lines, "gravity", s.gravity, "substeps", s.substeps, "sleep", s.sleep, "hit_speed", s.hit_speed);
    const std::vector<BodyId> bodies = world.bodies();
    const Statistics statistics = world.statistics();
    say(lines, "counts", statistics.bodies, statistics.joints, "slots", world.poses().size(), "world",
        bodies.empty() ? 0 : bodies[0].world);
    say_handles(lines, world);
    for (const ShapeId shape : working_handles<ShapeId>(world)) say_shape(lines, world, shape);
    for (const ShapeId shape : lingering_shapes(world)) say_shape(lines, world, shape);
    for (const BodyId body : bodies) say_body(lines, world, body);
    for (const JointId joint : world.joints()) say_joint(lines, world, joint);
    for (const Contact& c : world.contacts()) {
        say(lines, "contact", c.a, c.b, "parts", c.part_a, c.part_b, "at", c.point, "normal", c.normal, "gap", c.gap,
            "force", c.normal_force, c.friction_force);
    }
    return lines;
}

Lines describe_new_handles(World& world) {
    Lines lines;
    for (int round = 0; round < 2; ++round) {
        for (int i = 0; i < 4; ++i) {
            const Vec3 at{2.0 * i, 50, 2.0 * round};
            const ShapeId shape = world.add_shape(Sphere{});
            const BodyId body = world.add_body({.shape = shape, .position = at});
            say(lines, "shape", shape, "body", body, "joint", world.add_joint(BallJoint{.body_b = body, .anchor = at}));
        }
        take_steps(world, 1);
    }
    say_handles(lines, world);
    return lines;
}

Lines describe_next_events(World& world) {
    take_steps(world, 1);
    const Events& e = world.events();
    Lines lines;
    say(lines, "begun", e.contacts_begun, "ended", e.contacts_ended, "hits", e.hits);
    say(lines, "entered", e.sensors_entered, "left", e.sensors_left, "broken", e.joints_broken, "frozen", e.frozen);
    say(lines, "fell_asleep", e.fell_asleep, "woke", e.woke, "moved", e.moved);
    std::vector<BodyId> sleepers = world.bodies();
    std::erase_if(sleepers, [&](BodyId body) { return !world.activity(body).asleep; });
    say(lines, "asleep", sleepers);
    return lines;
}

Lines describe_sequel(World& world) {
    take_steps(world, 30);
    Lines lines;
    say(lines, "joints", world.joints());
    say_places(lines, world);
    return lines;
}

Lines describe_edits(World& world) {
    // A new centre of mass has the body's joints placed again.
    for (const BodyId body : world.bodies()) {
        BodyDef def = world.definition(body);
        if (def.motion != Motion::Dynamic) continue;
        def.centre = world.mass_properties(body).centre + Vec3{0, 0.002, 0};
        world.redefine(body, def);
    }
    for (const JointId joint : world.joints()) {
        if (const std::optional<Freedom> freedom = world.freedom(joint)) world.set_motor(joint, freedom->motor);
    }
    take_steps(world, 15);
    Lines lines;
    say_places(lines, world);

    // A gear goes with its hinge, a joint with its body, and a removed shape with its last user.
    const std::set<ShapeId> lingering = lingering_shapes(world);
    for (const JointId joint : world.joints()) {
        if (world.contains(joint) && world.joint_state(joint).user_data == kCrank) world.remove_joint(joint);
    }
    for (const BodyId body : world.bodies()) {
        if (body.index % 3 == 2 || world.definition(body).motion == Motion::Kinematic) world.remove_body(body);
    }
    say_handles(lines, world);
    for (const ShapeId shape : lingering) say_shape(lines, world, shape);
    take_steps(world, 1);
    return lines;
}

Lines describe_hashes(World& world) {
    Lines lines;
    const auto say_hash = [&](const char* moment) {
        std::ostringstream line;
        line << moment << " #" << std::hex << world.hash();
        lines.push_back(line.str());
    };
    say_hash("saved");
    take_steps(world, 1);
    say_hash("after_1_step");
    take_steps(world, 59);
    say_hash("after_60_steps");
    describe_edits(world);
    say_hash("after_edits");
    return lines;
}

bool agree(const std::string& line, const std::string& expected, double tolerance, double relative) {
    const auto number_in = [](const std::string& word) {
        char* end = nullptr;
        const double number = std::strtod(word.c_str(), &end);
        return *end == 0 && word.find_first_of(".e") != std::string::npos ? number : std::nan("");
    };
    std::istringstream words(line), expected_words(expected);
    std::string word, expected_word;
    while (expected_words >> expected_word) {
        if (!(words >> word)) return false;
        const double number = number_in(expected_word);
        const bool close = std::abs(number_in(word) - number) <= tolerance + relative * std::abs(number);
        if (word != expected_word && !close) return false;
    }
    return !(words >> word);
}

}  // namespace cairn::test
